// SPDX-License-Identifier: GPL-2.0-only
// A graph is a tree of boxes, which merge nodes of the call tree, towards either its leaves or its
// root. A box gets its children when they are first asked for: a whole inverted tree would be many
// times the size of the profile, and only what is wide enough to see is ever needed.
import { hashName } from './colours.js';
import { compareText } from './symbols.js';
import { outermostNodes } from './tree.js';

/** @typedef {import('./tree.js').Sum} Sum */

/**
 * @typedef {object} Box
 * @property {number} symbol
 * @property {Box | null} parent
 * @property {number} depth
 * @property {number[]} nodes
 * @property {number[]} sources The node that gives the weight of each of `nodes`.
 * @property {number} size What its width is proportional to.
 * @property {number} frame That of its heaviest node; see describeBox().
 * @property {number} traits Those of all its nodes.
 * @property {Box[] | null} children See childrenOf().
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
 * @property {'self' | 'total'} part What a source gives.
 * @property {boolean} byWeight
 * @property {Box} root
 */

export const WEIGHT = 0;
export const COUNT = 1;
export const OLD_WEIGHT = 2;
export const OLD_COUNT = 3;

/** @param {number} symbol @param {Box | null} parent @param {boolean} upward @returns {Box} */
function newBox(symbol, parent, upward) {
	/** @type {number[]} */
	const nodes = [];
	const depth = parent ? parent.depth + 1 : 0;
	const sources = upward ? [] : nodes;
	return {
		symbol,
		parent,
		depth,
		nodes,
		sources,
		size: 0,
		frame: 0,
		traits: 0,
		children: null,
		amounts: null,
	};
}

/** @param {Float64Array} values @param {number[]} nodes */
function sumAt(values, nodes) {
	let sum = 0;
	for (let at = 0; at < nodes.length; at++) sum += values[nodes[at]];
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
	const root = newBox(symbol, null, false);
	const part = upward && !symbol ? 'self' : 'total';
	if (symbol) {
		const outermost = outermostNodes(tree, symbols.name.length);
		for (let node = 1; node < tree.length; node++)
			if (tree.symbol[node] === symbol && outermost[node] && size.total[node])
				root.nodes.push(node);
	} else if (upward) {
		for (let node = 0; node < tree.length; node++) if (size.self[node]) root.nodes.push(node);
	} else {
		root.nodes.push(0);
	}
	root.size = sumAt(size[part], root.nodes);
	return { fold, upward, part, byWeight, root };
}

/** @type {(Box | undefined)[]} Empty between calls of childrenOf(). */
let boxOfSymbol = [];

/** @param {Graph} graph @param {Box} box @returns {Box[]} From left to right. */
export function childrenOf(graph, box) {
	if (box.children) return box.children;
	const { tree, symbols, size } = graph.fold;
	const { upward } = graph;
	const { nodes, sources } = box;
	const sizes = size[graph.part];
	/** @type {Box[]} */
	const children = [];
	if (boxOfSymbol.length < symbols.name.length)
		boxOfSymbol = Array(symbols.name.length).fill(undefined);

	/** @param {number} node @param {number} source */
	function add(node, source) {
		const symbol = tree.symbol[node];
		let child = boxOfSymbol[symbol];
		if (!child) children.push((boxOfSymbol[symbol] = child = newBox(symbol, box, upward)));
		child.nodes.push(node);
		if (upward) child.sources.push(source);
		child.size += sizes[source];
	}

	for (let at = 0; at < nodes.length; at++) {
		if (upward) {
			const node = box.symbol ? tree.parent[nodes[at]] : nodes[at];
			if (node) add(node, sources[at]);
		} else {
			for (let node = tree.firstChild[nodes[at]]; node; node = tree.nextSibling[node])
				if (sizes[node]) add(node, node);
		}
	}
	for (const { symbol } of children) boxOfSymbol[symbol] = undefined;
	children.sort(
		(a, b) =>
			(graph.byWeight && b.size - a.size) ||
			compareText(symbols.name[a.symbol], symbols.name[b.symbol]),
	);
	return (box.children = children);
}

/** @param {Graph} graph @param {Box} box @returns {number[]} An amount for each of the sums. */
export function totalOf(graph, box) {
	return (box.amounts ??= graph.fold.sums.map((sum) => sumAt(sum[graph.part], box.sources)));
}

/** @param {Graph} graph @param {Box} box Seen from its callee, a caller has no self weight. */
export function selfOf(graph, box) {
	const isCaller = graph.upward && !!box.parent?.symbol;
	const nodes = isCaller ? [] : box.symbol ? box.sources : [0];
	return graph.fold.sums.map((sum) => sumAt(sum.self, nodes));
}

/** @param {Graph} graph @param {Box} box @returns {Box} With its frame and traits. */
export function describeBox(graph, box) {
	const { tree, size } = graph.fold;
	const sizes = size[graph.part];
	if (box.traits) return box;
	const { nodes, sources } = box.symbol ? box : { nodes: [0], sources: [0] };
	let best = 0;
	for (let at = 0; at < nodes.length; at++) {
		if (sizes[sources[at]] > sizes[sources[best]]) best = at;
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

/** @param {Graph} graph @param {Box} box Names it by hashes, which outlast the graph. */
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
		/** @param {string[]} names @returns {Box | undefined} */
		const find = (names) =>
			childrenOf(graph, box).find(({ symbol }) => hashName(names[symbol]) === hash);
		box = find(name) ?? find(whole) ?? box;
	}
	return box;
}
