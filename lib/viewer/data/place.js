// SPDX-License-Identifier: GPL-2.0-only
// The user's place: a zoom or a selection as a path of functions, which outlasts any one graph.
import { WEIGHT, createGraph, foldOfBox, lineageOf } from './boxes.js';
import { pickChild } from './children.js';
import { hashName } from './colours.js';
import { graphOf, model } from './model.js';
import { functionSums } from './queries.js';
import { remember } from './remember.js';
import { shortName } from './short-name.js';
import { state } from './state.js';

/** @typedef {import('./boxes.js').Box} Box */
/** @typedef {import('./boxes.js').Graph} Graph */
/** @typedef {import('./symbols.js').Symbols} PlaceSymbols */

/**
 * One frame of a path, as hashes of names. As text it is "shown-function-short" in base 36, less
 * each hash that equals the one before it. Dots part the words.
 *
 * @typedef {object} Word
 * @property {number} shown
 * @property {number} fn The same without its line or a thread's ids.
 * @property {number} short The short name of that.
 */

/** Leads to the root, as the empty path does, but can be told from no path at all. */
export const ROOT_PATH = '.';

/** @param {PlaceSymbols} symbols @param {number} symbol */
export function wordOfSymbol({ name, base, naming }, symbol) {
	const short = shortName(base[symbol]);
	return [name[symbol], naming.short ? short : base[symbol], short]
		.map((text, at, texts) => (text === texts[at - 1] ? '' : hashName(text).toString(36)))
		.join('-')
		.replace(/-+$/, '');
}

/** @param {Graph} graph @param {Box} box */
export function pathOfBox(graph, box) {
	return lineageOf(box)
		.slice(1)
		.map(({ symbol }) => wordOfSymbol(graph.fold.symbols, symbol))
		.join('.');
}

/** @param {string} path @returns {Word[]} */
function wordsOfPath(path) {
	return path
		.split('.')
		.filter(Boolean)
		.map((word) => {
			const [shown, fn, short] = word.split('-').map((hash) => parseInt(hash, 36));
			return { shown, fn: fn || shown, short: short || fn || shown };
		});
}

/**
 * @param {PlaceSymbols} symbols @param {number} symbol @param {Word[]} words
 * @returns {number[] | null} How well it fits each word; null if it fits none.
 */
function fitsOfSymbol({ name, base, naming }, symbol, words) {
	const [shown, whole, short] = [name[symbol], base[symbol], shortName(base[symbol])].map(
		(text) => hashName(text),
	);
	/** @param {Word} word */
	function fit(word) {
		if (word.shown === shown) return 3;
		return word.fn === whole || word.fn === short || (naming.short && word.short === short)
			? 2
			: 0;
	}
	return words.some(fit) ? words.map(fit) : null;
}

/**
 * Calls `visit` for each frame of each call path in `graph`, after its parent and before any other
 * frame of that parent's depth.
 *
 * @param {Graph} graph @param {(node: number, depth: number, size: number) => void} visit
 */
function walkGraph({ fold, upward, part, root }, visit) {
	const { parent, firstChild, nextSibling } = fold.tree;
	const sizes = fold.size[part];
	for (const top of root.nodes.subarray(root.from, root.to)) {
		if (upward) {
			for (let node = root.symbol ? parent[top] : top, depth = 1; node; node = parent[node])
				visit(node, depth++, sizes[top]);
			continue;
		}
		for (const pending = [firstChild[top]]; pending.length;) {
			const depth = pending.length;
			const node = pending.pop();
			if (!node) continue;
			pending.push(nextSibling[node]);
			if (!sizes[node]) continue;
			visit(node, depth, sizes[node]);
			pending.push(firstChild[node]);
		}
	}
}

/**
 * The call path that has the most of `words` in their order, and ends in one of them. Of equals
 * it takes the shortest, and then the heaviest. This is a longest common subsequence.
 *
 * @param {Graph} graph @param {Word[]} words @returns {number[]} Its symbols.
 */
function closestPath(graph, words) {
	const { tree, symbols } = graph.fold;
	const fits = symbols.name.map((_, symbol) => fitsOfSymbol(symbols, symbol, words));
	/** By depth, the best score of the path so far against each number of words. */
	const scores = [new Int32Array(words.length + 1)];
	/** @type {typeof scores} */
	const reused = [];
	/** @type {number[]} */
	const path = [];
	let best = { score: 0, size: 0, path: path.slice() };
	walkGraph(graph, (node, depth, size) => {
		const fit = fits[(path[depth - 1] = tree.symbol[node])];
		const above = (scores[depth] = scores[depth - 1]);
		if (!fit) return;
		const row = (scores[depth] = reused[depth] ??= new Int32Array(words.length + 1));
		let score = 0;
		for (let at = 0; at < words.length; at++) {
			if (fit[at]) score = Math.max(score, above[at] + fit[at]);
			row[at + 1] = Math.max(score, above[at + 1]);
		}
		if ((score - best.score || best.path.length - depth || size - best.size) > 0)
			best = { score, size, path: path.slice(0, depth) };
	});
	return best.path;
}

/**
 * @template T
 * @param {Graph} graph @param {T[]} path @param {(symbol: number, step: T) => boolean} test
 */
function descend(graph, path, test) {
	/** @type {Box | undefined} */
	let box = graph.root;
	for (const step of path)
		box &&= pickChild(graph, box, (children) =>
			children.find(({ symbol }) => test(symbol, step)),
		);
	return box;
}

/**
 * Where `path` leads, whatever frames have since been hidden, shown or renamed: to its last
 * function, or else to the nearest before it.
 *
 * @param {Graph} graph @param {string} path @returns {Box}
 */
export function boxOfPath(graph, path) {
	const { name } = graph.fold.symbols;
	const words = wordsOfPath(path);
	const box =
		graph.paths.get(path) ??
		descend(graph, words, (symbol, { shown }) => hashName(name[symbol]) === shown) ??
		descend(graph, closestPath(graph, words), (symbol, wanted) => symbol === wanted) ??
		graph.root;
	graph.paths.set(path, box);
	return box;
}

/** @param {Graph} graph @param {string} path @returns {Box | null} Null if its last function is gone. */
export function exactBoxOfPath(graph, path) {
	const box = boxOfPath(graph, path);
	const last = wordsOfPath(path).slice(-1);
	return !last.length || fitsOfSymbol(graph.fold.symbols, box.symbol, last) ? box : null;
}

/**
 * @param {Graph} graph @param {string} zoom @param {string} selection Two paths.
 * @returns {{zoomed: Box, selected: Box}} The same, unless the selection is in line with the zoom.
 */
export function placeIn(graph, zoom, selection) {
	const zoomed = boxOfPath(graph, zoom);
	const found = selection && exactBoxOfPath(graph, selection);
	const isInLine =
		found && (lineageOf(found).includes(zoomed) || lineageOf(zoomed).includes(found));
	return { zoomed, selected: isInLine ? found : zoomed };
}

/** The box of state.within, in the graph of the other direction. */
export function limitingBox() {
	const graph = graphOf(0, !state.reverse);
	return { graph, box: boxOfPath(graph, state.within) };
}

/** The top-down or bottom-up graph, as the state has it. */
export function mainGraph() {
	const upward = !!state.reverse;
	const limit = state.within && limitingBox();
	if (!limit || !limit.box.symbol) return graphOf(0, upward);
	return remember('limited graph', [limit.box], () =>
		createGraph(foldOfBox(limit.graph, limit.box), 0, upward, state.sort === 'weight'),
	);
}

/**
 * @param {string} name As it was shown, perhaps with other settings for lines and short names.
 * @returns {(base: string) => boolean} Whether that is the function's.
 */
export function functionNameTest(name) {
	const spellings = [name, name.replace(/:[^:]*:\d+$/, '')];
	const shortOnes = model.symbols.naming.short ? spellings.map(shortName) : spellings;
	return (base) => spellings.includes(base) || shortOnes.includes(shortName(base));
}

/** @param {string} name As for functionNameTest(). @returns {number} Its heaviest symbol, or 0. */
function functionOfName(name) {
	const { symbols } = model;
	const { functions, sums } = functionSums();
	const exact = symbols.ofName.get(name) ?? 0;
	if (functions.includes(exact)) return exact;
	const { total } = sums[WEIGHT];
	const test = functionNameTest(name);
	const found = functions.filter((symbol) => test(symbols.base[symbol]));
	return found.sort((a, b) => total[b] - total[a])[0] ?? 0;
}

/** @returns {number} The symbol of the function that was selected last, in any view, or 0. */
export function chosenFunction() {
	if (state.fn) return functionOfName(state.fn);
	if (!state.zoom && !state.sel) return 0;
	const { symbol } = placeIn(mainGraph(), state.zoom, state.sel).selected;
	return model.symbols.frame[symbol] ? symbol : 0;
}

/** @param {number} symbol @returns {Partial<import('./state.js').State>} What selects it in a list. */
export function functionPatch(symbol) {
	return { fn: model.symbols.name[symbol], callers: '', callees: '', half: '', halfsel: '', code: '', line: '' };
}
