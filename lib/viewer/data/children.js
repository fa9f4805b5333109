// SPDX-License-Identifier: GPL-2.0-only
// Gives a box its children when they are first asked for: a whole inverted tree would be many
// times the size of the profile, and only what is wide enough to see is ever needed.
import { newBox } from './boxes.js';
import { compareText } from './symbols.js';

/** @typedef {import('./boxes.js').Box} Box */
/** @typedef {import('./boxes.js').Graph} Graph */

/** In place of a symbol: a run of thin siblings. */
export const THIN_RUN = -1;
const FEW_CHILDREN = 8;
const POOL_LENGTH = 16384;

/** What childrenOf() works in. Its sizes and counts are 0 between its calls. */
function newScratch(nodeCount = 0, symbolCount = 0) {
	return {
		nodes: new Int32Array(nodeCount),
		weightNodes: new Int32Array(nodeCount),
		symbols: new Int32Array(nodeCount),
		sizeOfSymbol: new Float64Array(symbolCount),
		countOfSymbol: new Int32Array(symbolCount),
		placeOfSymbol: new Int32Array(symbolCount),
	};
}

/** Holds the nodes of many boxes: a list for each would keep the garbage collector busy. */
function newPool(length = 0) {
	return { nodes: new Int32Array(length), weightNodes: new Int32Array(length), used: 0 };
}

let scratch = newScratch();
let pool = newPool();

/** Lists the nodes of the children in `scratch`, and counts them. @param {Graph} graph @param {Box} box */
function listChildNodes(graph, box) {
	const { parent, firstChild, nextSibling } = graph.fold.tree;
	const { nodes, weightNodes } = scratch;
	const sizes = graph.fold.size[graph.part];
	let length = 0;
	for (let at = box.from; at < box.to; at++) {
		if (graph.upward) {
			nodes[length] = box.symbol ? parent[box.nodes[at]] : box.nodes[at];
			if (nodes[length]) weightNodes[length++] = box.weightNodes[at];
		} else {
			for (let node = firstChild[box.nodes[at]]; node; node = nextSibling[node])
				if (sizes[node]) nodes[length] = weightNodes[length++] = node;
		}
	}
	return length;
}

/** Sums the listed nodes by symbol, and returns the symbols. @param {Graph} graph @param {number} length */
function tallyChildNodes({ fold, part }, length) {
	const { nodes, weightNodes, symbols, sizeOfSymbol, countOfSymbol } = scratch;
	const symbolOfNode = fold.tree.symbol;
	const sizes = fold.size[part];
	const found = [];
	for (let at = 0; at < length; at++) {
		const symbol = (symbols[at] = symbolOfNode[nodes[at]]);
		if (!countOfSymbol[symbol]++) found.push(symbol);
		sizeOfSymbol[symbol] += sizes[weightNodes[at]];
	}
	return found;
}

/** @param {Graph} graph @param {number[]} found @param {number} least Of a box of its own. */
function sortChildSymbols({ fold, byWeight }, found, least) {
	const { sizeOfSymbol } = scratch;
	const { name } = fold.symbols;
	/** @param {number} a @param {number} b */
	const order = (a, b) =>
		(byWeight && sizeOfSymbol[b] - sizeOfSymbol[a]) || compareText(name[a], name[b]);
	const wide = found.filter((symbol) => sizeOfSymbol[symbol] >= least).sort(order);
	/** @type {number[][]} The wide ones have the odd places, and runs of the others the even. */
	const runs = [[]];
	for (const symbol of wide) runs.push([symbol], []);
	for (const symbol of found)
		if (sizeOfSymbol[symbol] < least) runs[2 * countBefore(wide, symbol, order)].push(symbol);
	return runs;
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
 * Makes a child of the symbols `run`, with room in the pool but no nodes yet.
 *
 * @param {Box} parent @param {Box[]} children @param {number} symbol @param {number[]} run
 */
function addChild(parent, children, symbol, run) {
	const { sizeOfSymbol, countOfSymbol, placeOfSymbol } = scratch;
	const child = newBox(symbol, parent, pool.nodes, pool.weightNodes, pool.used);
	for (let at = 0; at < run.length; at++) {
		placeOfSymbol[run[at]] = children.length;
		child.size += sizeOfSymbol[run[at]];
		pool.used += countOfSymbol[run[at]];
		sizeOfSymbol[run[at]] = countOfSymbol[run[at]] = 0;
	}
	children.push(child);
}

/** Gives each of the listed nodes to its box. @param {Box[]} children @param {number} length */
function dealChildNodes(children, length) {
	const { nodes, weightNodes, symbols, placeOfSymbol } = scratch;
	for (let at = 0; at < length; at++) {
		const child = children[placeOfSymbol[symbols[at]]];
		child.nodes[child.to] = nodes[at];
		child.weightNodes[child.to++] = weightNodes[at];
	}
}

/**
 * @param {Graph} graph @param {Box} box
 * @param {number} least Each run of children smaller than this may be one box of symbol THIN_RUN.
 * @returns {Box[]} From left to right. A box of a real symbol is the same in each call.
 */
export function childrenOf(graph, box, least = 0) {
	if (box.least <= least) return box.children;
	const { tree, symbols } = graph.fold;
	if (scratch.nodes.length < tree.length || scratch.sizeOfSymbol.length < symbols.name.length)
		scratch = newScratch(tree.length, symbols.name.length);
	const length = listChildNodes(graph, box);
	const found = tallyChildNodes(graph, length);
	box.fanOut = found.length;
	box.least = found.length > FEW_CHILDREN ? least : 0;
	if (pool.used + length > pool.nodes.length) pool = newPool(Math.max(length, POOL_LENGTH));

	/** @type {Box[]} */
	const children = [];
	// Most boxes have one child.
	const runs = found.length > 1 ? sortChildSymbols(graph, found, box.least) : [[], found];
	for (let place = 0; place < runs.length; place++) {
		const run = runs[place];
		if (run.length) addChild(box, children, place & 1 ? run[0] : THIN_RUN, run);
	}
	dealChildNodes(children, length);
	for (const known of box.children)
		if (known.symbol !== THIN_RUN) children[scratch.placeOfSymbol[known.symbol]] = known;
	return (box.children = children);
}

/**
 * What `pick` chooses among the children, looking at the thin ones only if it must.
 *
 * @param {Graph} graph @param {Box} box @param {(children: Box[]) => Box | undefined} pick
 */
export function pickChild(graph, box, pick) {
	/** @param {Box[]} children */
	const among = (children) => pick(children.filter(({ symbol }) => symbol !== THIN_RUN));
	return (
		among(box.children) ??
		among(childrenOf(graph, box, box.size / 4096)) ??
		among(childrenOf(graph, box))
	);
}
