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
 * @property {Box[]} children As childrenOf() last gave them.
 * @property {number} least What they were asked for with.
 * @property {number} fanOut How many they are, crumbs counted singly.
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

/** In place of a symbol: a run of thin siblings. */
export const CRUMBS = -1;
const FEW_CHILDREN = 8;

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
		children: [],
		least: Infinity,
		fanOut: 0,
		amounts: null,
	};
}

/** @param {Float64Array} values @param {number[]} nodes */
export function sumAt(values, nodes) {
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

/** By symbol, and blank between calls of childrenOf(). */
let sizeOfSymbol = new Float64Array(0);
let placeOfSymbol = new Int32Array(0);

/** @param {Graph} graph @param {Box} box @param {(node: number, source: number) => void} visit */
function visitChildNodes(graph, { nodes, sources, symbol }, visit) {
	const { parent, firstChild, nextSibling } = graph.fold.tree;
	const sizes = graph.fold.size[graph.part];
	for (let at = 0; at < nodes.length; at++) {
		if (graph.upward) {
			const node = symbol ? parent[nodes[at]] : nodes[at];
			if (node) visit(node, sources[at]);
		} else {
			for (let node = firstChild[nodes[at]]; node; node = nextSibling[node])
				if (sizes[node]) visit(node, node);
		}
	}
}

/** @param {number[]} sorted @param {number} symbol @param {(a: number, b: number) => number} order */
function countBefore(sorted, symbol, order) {
	let low = 0;
	for (let high = sorted.length; low < high;) {
		const middle = (low + high) >> 1;
		if (order(sorted[middle], symbol) < 0) low = middle + 1;
		else high = middle;
	}
	return low;
}

/**
 * @param {Graph} graph @param {Box} box
 * @param {number} least Each run of children smaller than this may be one box of symbol CRUMBS.
 * @returns {Box[]} From left to right. A box of a real symbol is the same in each call.
 */
export function childrenOf(graph, box, least = 0) {
	if (box.least <= least) return box.children;
	const { tree, symbols, size } = graph.fold;
	const { upward, byWeight } = graph;
	const sizes = size[graph.part];
	if (sizeOfSymbol.length < symbols.name.length) {
		sizeOfSymbol = new Float64Array(symbols.name.length);
		placeOfSymbol = new Int32Array(symbols.name.length);
	}
	/** @type {number[]} */
	const found = [];
	visitChildNodes(graph, box, (node, source) => {
		if (!sizeOfSymbol[tree.symbol[node]]) found.push(tree.symbol[node]);
		sizeOfSymbol[tree.symbol[node]] += sizes[source];
	});
	box.fanOut = found.length;
	box.least = found.length > FEW_CHILDREN ? least : 0;

	/** @param {number} a @param {number} b */
	const order = (a, b) =>
		(byWeight && sizeOfSymbol[b] - sizeOfSymbol[a]) ||
		compareText(symbols.name[a], symbols.name[b]);
	const wide = found.filter((symbol) => sizeOfSymbol[symbol] >= box.least).sort(order);

	// Wide children have the odd places, and runs of the others the even ones between them.
	/** @type {(Box | null)[]} */
	const places = Array(2 * wide.length + 1).fill(null);
	wide.forEach((symbol, at) => (placeOfSymbol[symbol] = 2 * at + 1));
	for (const symbol of box.least ? found : [])
		placeOfSymbol[symbol] ||= 2 * countBefore(wide, symbol, order);
	visitChildNodes(graph, box, (node, source) => {
		const place = placeOfSymbol[tree.symbol[node]];
		const child = (places[place] ??= newBox(
			place & 1 ? tree.symbol[node] : CRUMBS,
			box,
			upward,
		));
		child.nodes.push(node);
		if (upward) child.sources.push(source);
		child.size += sizes[source];
	});
	for (const known of box.children)
		if (known.symbol !== CRUMBS) places[placeOfSymbol[known.symbol]] = known;
	for (const symbol of found) sizeOfSymbol[symbol] = placeOfSymbol[symbol] = 0;
	return (box.children = places.filter((child) => child !== null));
}

/**
 * What `pick` chooses among the children, looking at the thin ones only if it must.
 *
 * @param {Graph} graph @param {Box} box @param {(children: Box[]) => Box | undefined} pick
 */
export function pickChild(graph, box, pick) {
	const wide = childrenOf(graph, box, box.size / 4096).filter(({ symbol }) => symbol !== CRUMBS);
	return pick(wide) ?? pick(childrenOf(graph, box));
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
		/** @param {Box[]} children @param {string[]} names */
		const find = (children, names) =>
			children.find(({ symbol }) => hashName(names[symbol]) === hash);
		box =
			pickChild(graph, box, (children) => find(children, name) ?? find(children, whole)) ??
			box;
	}
	return box;
}
