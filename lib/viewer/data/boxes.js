// SPDX-License-Identifier: GPL-2.0-only
// A graph is a tree of boxes, which merge nodes of the call tree, towards either its leaves or its
// root. It starts as its root alone: see childrenOf().
import { outermostNodes, sumUp } from './tree.js';

/** @typedef {import('./tree.js').Sum} Sum */

/**
 * @typedef {object} Box
 * @property {number} symbol
 * @property {Box | null} parent
 * @property {number} depth
 * @property {Int32Array} nodes Shared with other boxes: its own are those from `from` up to `to`.
 * @property {Int32Array} weightNodes The node that gives the weight of each of `nodes`.
 * @property {number} from
 * @property {number} to
 * @property {number} size What its width is proportional to.
 * @property {number} frame That of its heaviest node; see describeBox().
 * @property {number} traits Those of all its nodes.
 * @property {Box[]} children As childrenOf() last gave them.
 * @property {number} least The `least` that childrenOf() was then given.
 * @property {number} fanOut How many they are, thin ones counted singly.
 * @property {number[] | null} amounts See totalOf().
 */

/**
 * A call tree with its weights.
 *
 * @typedef {object} Fold
 * @property {import('./tree.js').Tree} tree
 * @property {import('./symbols.js').Symbols} symbols
 * @property {Sum[]} sums By WEIGHT and COUNT; in a difference, OLD_WEIGHT and OLD_COUNT too.
 * @property {Sum} size
 */

/**
 * @typedef {object} Graph
 * @property {Fold} fold
 * @property {boolean} upward The children of a box are its callers.
 * @property {'self' | 'total'} part Which sum of its `weightNodes` a box weighs.
 * @property {boolean} byWeight
 * @property {Box} root
 * @property {Map<string, Box>} paths The answers of boxOfPath().
 */

export const WEIGHT = 0;
export const COUNT = 1;
export const OLD_WEIGHT = 2;
export const OLD_COUNT = 3;

/**
 * @param {number} symbol @param {Box | null} parent
 * @param {Int32Array} nodes @param {Int32Array} weightNodes @param {number} from @returns {Box}
 */
export function newBox(symbol, parent, nodes, weightNodes, from) {
	return {
		symbol,
		parent,
		depth: parent ? parent.depth + 1 : 0,
		nodes,
		weightNodes,
		from,
		to: from,
		size: 0,
		frame: 0,
		traits: 0,
		children: [],
		least: Infinity,
		fanOut: 0,
		amounts: null,
	};
}

/** @param {Float64Array} values By node. @param {Box} box */
export function sumAt(values, { weightNodes, from, to }) {
	let sum = 0;
	for (let at = from; at < to; at++) sum += values[weightNodes[at]];
	return sum;
}

/**
 * The callees or callers of `symbol`. Of symbol 0, that is the top-down or bottom-up graph.
 *
 * @param {Fold} fold @param {number} symbol @param {boolean} upward @param {boolean} byWeight
 * @returns {Graph}
 */
export function createGraph(fold, symbol, upward, byWeight) {
	const { tree, size, symbols } = fold;
	const part = upward && !symbol ? 'self' : 'total';
	const nodes = new Int32Array(symbol || upward ? tree.length : 1);
	let length = 0;
	if (symbol) {
		const outermost = outermostNodes(tree, symbols.name.length);
		for (let node = 1; node < tree.length; node++)
			if (tree.symbol[node] === symbol && outermost[node] && size.total[node])
				nodes[length++] = node;
	} else if (upward) {
		for (let node = 0; node < tree.length; node++) if (size.self[node]) nodes[length++] = node;
	} else {
		nodes[length++] = 0;
	}
	const own = nodes.slice(0, length);
	const root = newBox(symbol, null, own, own, 0);
	root.to = length;
	root.size = sumAt(size[part], root);
	return { fold, upward, part, byWeight, root, paths: new Map() };
}

/**
 * The samples of one box alone.
 *
 * @param {Graph} graph A top-down or bottom-up graph. @param {Box} box @returns {Fold}
 */
export function foldOfBox({ fold, upward }, { weightNodes, from, to }) {
	const { tree } = fold;
	const inside = new Uint8Array(tree.length);
	for (let at = from; at < to; at++) inside[weightNodes[at]] = 1;
	for (let node = 1; !upward && node < tree.length; node++)
		inside[node] |= inside[tree.parent[node]];
	/** @param {Sum} sum */
	const limit = ({ self }) =>
		sumUp(
			tree,
			self.map((value, node) => value * inside[node]),
		);
	const sums = fold.sums.map(limit);
	return { ...fold, sums, size: sums[fold.sums.indexOf(fold.size)] ?? limit(fold.size) };
}

/** @param {Graph} graph @param {Box} box @returns {number[]} An amount for each of the sums. */
export function totalOf(graph, box) {
	return (box.amounts ??= graph.fold.sums.map((sum) => sumAt(sum[graph.part], box)));
}

/** @param {Graph} graph @param {Box} box Seen from its callee, a caller has no self weight. */
export function selfOf(graph, box) {
	const isCaller = graph.upward && !!box.parent?.symbol;
	return graph.fold.sums.map(({ self }) =>
		isCaller ? 0 : box.symbol ? sumAt(self, box) : self[0],
	);
}

/** @param {Graph} graph @param {Box} box @returns {Box} With its frame and traits. */
export function describeBox(graph, box) {
	const { tree, size } = graph.fold;
	const sizes = size[graph.part];
	if (box.traits) return box;
	if (!box.symbol) return Object.assign(box, { traits: tree.traits[0] });
	const { nodes, weightNodes, from, to } = box;
	let best = from;
	for (let at = from; at < to; at++) {
		if (sizes[weightNodes[at]] > sizes[weightNodes[best]]) best = at;
		box.traits |= tree.traits[nodes[at]];
	}
	box.frame = tree.frame[nodes[best]];
	return box;
}

/** @param {Box} box @returns {Box[]} From the root to `box`. */
export function lineageOf(box) {
	const lineage = [box];
	while (box.parent) lineage.push((box = box.parent));
	return lineage.reverse();
}
