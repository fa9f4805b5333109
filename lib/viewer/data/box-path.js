// SPDX-License-Identifier: GPL-2.0-only
// Names a box in a way that outlasts its graph, for the state and for links.
import { lineageOf } from './boxes.js';
import { pickChild } from './children.js';
import { hashName } from './colours.js';

/** @typedef {import('./boxes.js').Box} Box */
/** @typedef {import('./boxes.js').Graph} Graph */

/** @param {Graph} graph @param {Box} box @returns A hash for each frame. */
export function pathOfBox(graph, box) {
	const { name } = graph.fold.symbols;
	return lineageOf(box)
		.slice(1)
		.map(({ symbol }) => hashName(name[symbol]).toString(36))
		.join('.');
}

/** @param {Graph} graph @param {string} path Frames that are no longer there are passed over. */
export function boxOfPath(graph, path) {
	const { name, whole } = graph.fold.symbols;
	let box = graph.root;
	for (const word of path ? path.split('.') : []) {
		const hash = parseInt(word, 36);
		/** @param {Box[]} children @param {string[]} names */
		const find = (children, names) =>
			children.find(({ symbol }) => hashName(names[symbol]) === hash);
		box =
			pickChild(graph, box, (children) => find(children, name) ?? find(children, whole)) ??
			box;
	}
	return box;
}
