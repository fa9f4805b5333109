// SPDX-License-Identifier: GPL-2.0-only
// What a search finds. Shares come from the call tree, so frames too thin to draw count too.
import { sumAt } from './boxes.js';
import { childrenOf } from './children.js';
import { withoutArguments } from './label.js';
import { shortName } from './short-name.js';

/** @typedef {import('./boxes.js').Box} Box */
/** @typedef {import('./boxes.js').Graph} Graph */

/** @param {string} text @returns {string} A regular expression that matches just that. */
export function escapePattern(text) {
	return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** @param {string} name @returns {string[]} As it is, as a table shortens it, and as a label does. */
export function shownSpellings(name) {
	return /[<(]/.test(name) ? [name, shortName(name), withoutArguments(name)] : [name];
}

/**
 * A name matches if a spelling of it does, or holds the pattern as plain text, as when it was pasted.
 *
 * @param {string[][]} names The spellings of each; that at 0 never matches.
 * @param {string} pattern @param {boolean} ignoreCase
 * @returns {{flags: Uint8Array, error: string}} And why `pattern` is no regular expression.
 */
export function matchNames(names, pattern, ignoreCase) {
	const flags = new Uint8Array(names.length);
	try {
		for (const source of new Set([escapePattern(pattern), pattern])) {
			const expression = new RegExp(source, ignoreCase ? 'i' : '');
			const test = (/** @type {string} */ text) => expression.test(text);
			for (let at = 1; at < names.length; at++) flags[at] ||= +names[at].some(test);
		}
	} catch (error) {
		return { flags, error: `${error}`.replace(/^.*: /s, '') };
	}
	return { flags, error: '' };
}

/**
 * Flags the nodes that match, or have a caller that does.
 *
 * @param {import('./tree.js').Tree} tree @param {Uint8Array} matches By symbol.
 */
function nodesUnder({ length, parent, symbol }, matches) {
	const under = new Uint8Array(length);
	for (let node = 1; node < length; node++)
		under[node] = matches[symbol[node]] | under[parent[node]];
	return under;
}

/** The same by total. @param {import('./tree.js').Tree} tree @param {Uint8Array} matches */
export function totalsUnder(tree, matches) {
	const { nodeOfTotal } = tree;
	const under = nodesUnder(tree, matches);
	const flags = new Uint8Array(nodeOfTotal.length);
	for (let total = 0; total < flags.length; total++)
		if (nodeOfTotal[total] > 0) flags[total] = under[nodeOfTotal[total]];
	return flags;
}

/** @param {Uint8Array} under @param {Float64Array} values @param {Box} box Of an upward graph. */
function matchedAbove(under, values, { nodes, weightNodes, from, to }) {
	let matched = 0;
	for (let at = from; at < to; at++) if (under[nodes[at]]) matched += values[weightNodes[at]];
	return matched;
}

/**
 * @param {import('./tree.js').Tree} tree @param {Uint8Array} matches @param {Float64Array} totals
 * @param {Float64Array} within All zeros, by node.
 */
function matchedWithin({ length, parent, symbol }, matches, totals, within) {
	for (let node = length; --node;) {
		const matched = matches[symbol[node]] ? (within[node] = totals[node]) : within[node];
		within[parent[node]] += matched;
	}
	return within;
}

/**
 * @param {Graph} graph @param {Uint8Array} matches @param {import('./tree.js').Sum} sum
 * @param {(length: number) => Float64Array} zeros Gives the memory for it.
 * @returns {(box: Box) => number} How much of a box is in a match, itself or one of its descendants.
 */
export function matchMeter(graph, matches, sum, zeros = (length) => new Float64Array(length)) {
	const { tree } = graph.fold;
	const values = sum[graph.part];
	if (graph.upward) {
		const under = nodesUnder(tree, matches);
		return (box) => matchedAbove(under, values, box);
	}
	const within = matchedWithin(tree, matches, values, zeros(tree.length));
	return (box) => sumAt(within, box);
}

/**
 * The outermost matches in `top`, widest first.
 *
 * @param {Graph} graph @param {Box} top @param {Uint8Array} matches @param {number} limit
 */
export function findMatches(graph, top, matches, limit) {
	const meter = matchMeter(graph, matches, graph.fold.size);
	const found = [];
	const pending = [top];
	for (let box; found.length < limit && (box = pending.pop());) {
		if (matches[box.symbol]) {
			found.push(box);
			continue;
		}
		const leads = childrenOf(graph, box).map((child) => ({ child, size: meter(child) }));
		leads.reverse().sort((a, b) => a.size - b.size);
		for (const { child, size } of leads) if (size) pending.push(child);
	}
	return found.sort((a, b) => b.size - a.size);
}
