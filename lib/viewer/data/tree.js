// SPDX-License-Identifier: GPL-2.0-only
// The call tree of one event, in flat arrays. It has a shape only: weights are summed over it.
import { rootSymbols, symbolOfFrame, traitOfFrame } from './symbols.js';

/** @typedef {import('./decode.js').Profile} Profile */

/**
 * Node 0 is "all". A parent's id is lower than its children's, and 0 ends a list of siblings.
 *
 * @typedef {object} Tree
 * @property {number} length
 * @property {Int32Array} parent
 * @property {Int32Array} symbol
 * @property {Int32Array} frame The heaviest of the frames that the node merges, or 0.
 * @property {Int32Array} traits Those of all of them; see traitOf().
 * @property {Int32Array} firstChild
 * @property {Int32Array} nextSibling
 * @property {Int32Array} nodeOfTotal -1 for a total of another event.
 * @property {Uint8Array} [outermost] See outermostNodes().
 */

/** @param {Int32Array} column @param {number} capacity */
function grownColumn(column, capacity) {
	const grown = new Int32Array(capacity);
	grown.set(column);
	return grown;
}

/** The first children of a node are found in its list, not the hash table: that saves a cache miss. */
const LISTED_CHILDREN = 4;

/** Interns nodes by parent and symbol. */
class TreeBuilder {
	length = 1;
	/** @type {Int32Array} */ parent = new Int32Array(1);
	/** @type {Int32Array} */ symbol = this.parent;
	/** @type {Int32Array} */ frame = this.parent;
	/** @type {Int32Array} The stack that `frame` came from. */ stack = this.parent;
	/** @type {Int32Array} */ traits = this.parent;
	/** @type {Int32Array} */ firstChild = this.parent;
	/** @type {Int32Array} */ nextSibling = this.parent;
	/** Open addressing, over the children after LISTED_CHILDREN. */
	slots = new Int32Array(1024);
	slotsTaken = 0;

	/** @param {number} capacity */
	reserve(capacity) {
		const columns = /** @type {const} */ ([
			'parent',
			'symbol',
			'frame',
			'stack',
			'traits',
			'firstChild',
			'nextSibling',
		]);
		for (const column of columns) this[column] = grownColumn(this[column], capacity);
	}

	growSlots() {
		const old = this.slots;
		this.slots = new Int32Array(4 * old.length);
		for (const node of old)
			if (node) this.slots[this.slot(this.parent[node], this.symbol[node])] = node;
	}

	/** @param {number} parent @param {number} symbol */
	slot(parent, symbol) {
		const mask = this.slots.length - 1;
		const hash = Math.imul(Math.imul(parent, 0x9e3779b1) ^ symbol, 0x85ebca6b);
		for (let at = (hash ^ (hash >>> 15)) & mask; ; at = (at + 1) & mask) {
			const node = this.slots[at];
			if (!node || (this.symbol[node] === symbol && this.parent[node] === parent)) return at;
		}
	}

	/** @param {number} parent @param {number} symbol */
	child(parent, symbol) {
		if (this.length === this.parent.length) this.reserve(2 * this.length);
		const { firstChild, nextSibling } = this;
		let last = 0;
		let listed = 0;
		for (let child = firstChild[parent]; child; child = nextSibling[child]) {
			if (this.symbol[child] === symbol) return child;
			last = child;
			if (++listed === LISTED_CHILDREN) break;
		}
		const node = this.length;
		if (listed === LISTED_CHILDREN) {
			if (2 * this.slotsTaken > this.slots.length) this.growSlots();
			const at = this.slot(parent, symbol);
			if (this.slots[at]) return this.slots[at];
			this.slots[at] = node;
			this.slotsTaken++;
			nextSibling[node] = nextSibling[last];
		}
		if (last) nextSibling[last] = node;
		else firstChild[parent] = node;
		this.parent[node] = parent;
		this.symbol[node] = symbol;
		return this.length++;
	}
}

/**
 * Chains the totals of `event` by the node of their innermost root frame, so that within one
 * chain each stack needs to be walked only once.
 *
 * @param {Profile} profile @param {import('./symbols.js').Symbols} symbols
 * @param {number} event @param {TreeBuilder} builder
 */
function chainTotalsByRoot(profile, symbols, event, builder) {
	const { totals, threads } = profile;
	/** @type {Map<number, {first: number}>} */
	const chainOfKey = new Map();
	/** @type {Map<number, {first: number}>} */
	const chains = new Map();
	const next = new Int32Array(totals.length);
	for (let total = totals.length; total--;) {
		if (totals.event[total] !== event) continue;
		const key = totals.labels[total] * threads.length + totals.thread[total];
		let chain = chainOfKey.get(key);
		if (!chain) {
			const roots = rootSymbols(profile, symbols, totals.thread[total], totals.labels[total]);
			let node = 0;
			for (const symbol of roots) {
				node = builder.child(node, symbol);
				builder.traits[node] = symbols.traits[symbol];
			}
			chain = chains.get(node) ?? { first: -1 };
			chains.set(node, chain);
			chainOfKey.set(key, chain);
		}
		next[total] = chain.first;
		chain.first = total;
	}
	return { chains, next };
}

/**
 * The rough weight of each stack, callees included. It is 0 only for those that `event` lacks.
 *
 * @param {Profile} profile @param {number} event
 */
function stackWeights({ stacks: { length, parent }, totals }, event) {
	const weights = new Float32Array(length);
	for (let total = 0; total < totals.length; total++)
		if (totals.event[total] === event) weights[totals.stack[total]] += totals.weight[total] || 1e-9;
	for (let stack = length; --stack > 0; ) weights[parent[stack]] += weights[stack];
	return weights;
}

/**
 * The frames that each stack's own location shows, which are its calls. Call `at` has a symbol, a
 * trait and a frame, and calls the one at `at + 1`, unless that has symbol 0.
 *
 * @param {Profile} profile @param {import('./symbols.js').Symbols} symbols
 * @param {Float32Array} weights By stack.
 */
function listCalls(profile, symbols, weights) {
	const { stacks, locations, frames } = profile;
	const ofLocation = new Int32Array(locations.length);
	for (let stack = 1; stack < stacks.length; stack++) if (weights[stack]) ofLocation[stacks.location[stack]] = 1;
	const [symbol, trait, frame] = [[0], [0], [0]];
	for (let location = 1; location < locations.length; location++) {
		if (!ofLocation[location]) continue;
		ofLocation[location] = symbol.length;
		const inlines = [];
		for (let at = locations.frame[location]; at; at = frames.outer[at]) inlines.push(at);
		for (let at; (at = inlines.pop()); ) {
			const shown = symbolOfFrame(profile, symbols, at, location);
			if (shown < 0) continue;
			symbols.traits[shown] |= traitOfFrame(profile, at);
			symbol.push(shown);
			trait.push(traitOfFrame(profile, at));
			frame.push(at);
		}
		for (const column of [symbol, trait, frame]) column.push(0);
	}
	return { ofLocation, symbol: new Int32Array(symbol), trait: new Uint16Array(trait), frame: new Int32Array(frame) };
}

/**
 * @param {Profile} profile @param {import('./symbols.js').Symbols} symbols
 * @param {number} event
 * @param {boolean} collapse Merge a function's calls of itself.
 * @returns {Tree}
 */
export function buildTree(profile, symbols, event, collapse) {
	const { stacks, totals } = profile;
	const builder = new TreeBuilder();
	builder.reserve(stacks.length + 1024);
	builder.traits[0] = symbols.traits[0];
	const { chains, next } = chainTotalsByRoot(profile, symbols, event, builder);
	const nodeOfTotal = new Int32Array(totals.length).fill(-1);
	const nodeOfStack = new Int32Array(stacks.length);
	const rootOfStack = new Int32Array(stacks.length).fill(-1);
	const path = new Int32Array(stacks.length);
	const stackWeight = stackWeights(profile, event);
	const calls = listCalls(profile, symbols, stackWeight);
	stackWeight[0] = -1;

	/** @param {number} node @param {number} stack */
	function descend(node, stack) {
		for (let at = calls.ofLocation[stacks.location[stack]]; calls.symbol[at]; at++) {
			const symbol = calls.symbol[at];
			if (collapse && symbol === builder.symbol[node]) continue;
			node = builder.child(node, symbol);
			builder.traits[node] |= calls.trait[at];
			if (stackWeight[stack] > stackWeight[builder.stack[node]]) {
				builder.stack[node] = stack;
				builder.frame[node] = calls.frame[at];
			}
		}
		return node;
	}

	for (const [root, { first }] of chains) {
		rootOfStack[0] = nodeOfStack[0] = root;
		for (let total = first; total >= 0; total = next[total]) {
			let stack = totals.stack[total];
			let depth = 0;
			for (; rootOfStack[stack] !== root; stack = stacks.parent[stack]) path[depth++] = stack;
			let node = nodeOfStack[stack];
			while (depth--) {
				stack = path[depth];
				nodeOfStack[stack] = node = descend(node, stack);
				rootOfStack[stack] = root;
			}
			nodeOfTotal[total] = node;
		}
	}
	const { length, parent, symbol, frame, traits, firstChild, nextSibling } = builder;
	return { length, parent, symbol, frame, traits, firstChild, nextSibling, nodeOfTotal };
}

/**
 * Flags the nodes that have no ancestor of their own symbol: to sum those counts recursion once.
 *
 * @param {Tree} tree @param {number} symbolCount
 */
export function outermostNodes(tree, symbolCount) {
	if (tree.outermost) return tree.outermost;
	const { parent, symbol, firstChild, nextSibling } = tree;
	const outermost = new Uint8Array(tree.length);
	const open = new Int32Array(symbolCount);
	for (let node = firstChild[0]; node;) {
		outermost[node] = open[symbol[node]]++ ? 0 : 1;
		let following = firstChild[node];
		for (; !following && node; node = parent[node]) {
			open[symbol[node]]--;
			following = nextSibling[node];
		}
		node = following;
	}
	return (tree.outermost = outermost);
}

/** @typedef {{self: Float64Array, total: Float64Array}} Sum By node, or by symbol. */

/** @param {Tree} tree @param {Float64Array} self @returns {Sum} */
export function sumUp(tree, self) {
	const { parent } = tree;
	const total = self.slice();
	for (let node = tree.length; --node;) total[parent[node]] += total[node];
	return { self, total };
}

/** @param {Tree} tree @param {Float64Array} values By total. @param {Uint8Array} counted */
export function sumTree(tree, values, counted) {
	const { nodeOfTotal } = tree;
	const self = new Float64Array(tree.length);
	for (let total = 0; total < values.length; total++)
		if (counted[total]) self[nodeOfTotal[total]] += values[total];
	return sumUp(tree, self);
}

/** @param {Tree} tree @param {Sum} sum @param {number} symbolCount @returns {Sum} */
export function sumBySymbol(tree, sum, symbolCount) {
	const outermost = outermostNodes(tree, symbolCount);
	const self = new Float64Array(symbolCount);
	const total = new Float64Array(symbolCount);
	for (let node = 1; node < tree.length; node++) {
		self[tree.symbol[node]] += sum.self[node];
		if (outermost[node]) total[tree.symbol[node]] += sum.total[node];
	}
	return { self, total };
}
