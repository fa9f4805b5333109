// SPDX-License-Identifier: GPL-2.0-only
// Answers that are lists: functions, source lines, threads and folded stacks.
import { OLD_WEIGHT, WEIGHT, lineageOf } from './boxes.js';
import { eventOf, model } from './model.js';
import { remember } from './remember.js';
import { KIND_ROOT, compareText, symbolOfFrame } from './symbols.js';
import { processOf } from './threads.js';
import { sumBySymbol } from './tree.js';

/** The sums of the fold by symbol, and the symbols that are functions with samples. */
export function functionSums() {
	const { tree, symbols, sums } = model.fold;
	return remember('functions', [sums], () => {
		const bySymbol = sums.map((sum) => sumBySymbol(tree, sum, symbols.name.length));
		const functions = [...symbols.name.keys()].filter(
			(symbol) =>
				symbols.kind[symbol] !== KIND_ROOT && bySymbol.some(({ total }) => total[symbol]),
		);
		return { functions, sums: bySymbol };
	});
}

/**
 * @param {number} symbol
 * @returns {{file: string, line: number, self: number, total: number}[]} The heaviest first.
 */
export function sourceLines(symbol) {
	const { profile, symbols, tree, shown, columns } = model;
	const { frames, locations, stacks, totals, strings } = profile;
	/** @typedef {{file: string, line: number, self: number, total: number, seen: number}} Line */
	/** @type {Map<string, Line>} */
	const lines = new Map();
	/** @type {Map<number, Line[]>} Innermost first. */
	const linesOfLocation = new Map();
	const isHit = new Uint8Array(locations.length);
	const wanted = symbols.name[symbol];
	for (let location = 1; location < locations.length; location++) {
		for (let frame = locations.frame[location]; frame; frame = frames.outer[frame]) {
			// A function that has no symbol yet is not in the tree.
			const known = symbols.ofFunction[frames.function[frame]] || symbols.naming.srcline;
			if (!known || !frames.file[frame]) continue;
			if (symbols.name[symbolOfFrame(profile, symbols, frame, location)] !== wanted) continue;
			const key = `${frames.file[frame]} ${frames.line[frame]}`;
			const line = lines.get(key) ?? {
				file: strings[frames.file[frame]],
				line: frames.line[frame],
				self: 0,
				total: 0,
				seen: -1,
			};
			lines.set(key, line);
			linesOfLocation.set(location, [...(linesOfLocation.get(location) ?? []), line]);
			isHit[location] = 1;
		}
	}

	const lastHit = new Uint32Array(stacks.length);
	for (let stack = 1; stack < stacks.length; stack++)
		lastHit[stack] = isHit[stacks.location[stack]] ? stack : lastHit[stacks.parent[stack]];
	for (let total = 0; total < totals.length; total++) {
		if (!shown[total]) continue;
		const weight = columns[WEIGHT][total];
		let self = tree.symbol[tree.nodeOfTotal[total]] === symbol ? weight : 0;
		for (
			let stack = lastHit[totals.stack[total]];
			stack;
			stack = lastHit[stacks.parent[stack]]
		) {
			for (const line of linesOfLocation.get(stacks.location[stack]) ?? []) {
				if (line.seen !== total) line.total += weight;
				line.seen = total;
				line.self += self;
				self = 0;
			}
		}
	}
	return [...lines.values()]
		.filter(({ total }) => total)
		.sort((a, b) => b.total - a.total || a.line - b.line);
}

/** @returns {{pid: number, leader: number, weight: number, threads: {row: number, weight: number}[]}[]} */
export function processWeights() {
	const { kept, columns, profile } = model;
	return remember('processes', [kept, columns], () => {
		const weights = new Float64Array(profile.threads.length).fill(-1);
		profile.totals.thread.forEach((row, total) => {
			if (kept[total]) weights[row] = Math.max(weights[row], 0) + columns[WEIGHT][total];
		});
		const processes = new Map();
		for (const row of [...weights.keys()].sort((a, b) => weights[b] - weights[a])) {
			if (weights[row] < 0) break;
			const { pid, leader } = processOf(profile, row);
			const process = processes.get(leader) ?? { pid, leader, weight: 0, threads: [] };
			process.weight += weights[row];
			process.threads.push({ row, weight: weights[row] });
			processes.set(leader, process);
		}
		return [...processes.values()].sort((a, b) => b.weight - a.weight);
	});
}

/**
 * The stacks through `box`, in the direction of its graph, as --format folded writes them.
 *
 * @param {import('./boxes.js').Graph} graph @param {import('./boxes.js').Box} box
 */
export function foldedText(graph, box) {
	const { tree, symbols, sums, size } = graph.fold;
	const names = symbols.name.map((name, symbol) => {
		const blank = symbols.threads.has(symbol) ? '_' : ' ';
		return `;${name.replaceAll(';', ':').replace(/[\n\r ]/g, blank)}`;
	});
	names[0] = '';
	const prefix = lineageOf(box)
		.map(({ symbol }) => names[symbol])
		.join('');
	/** @type {Map<string, number[]>} */
	const stacks = new Map();

	/** @param {string} stack @param {number} source @param {'self' | 'total'} part */
	function add(stack, source, part) {
		const before = stacks.get(stack);
		if (size[part][source])
			stacks.set(
				stack,
				sums.map((sum, at) => sum[part][source] + (before?.[at] ?? 0)),
			);
	}

	box.nodes.subarray(box.from, box.to).forEach((top, at) => {
		if (graph.upward) {
			let stack = prefix;
			for (let node = box.symbol ? tree.parent[top] : top; node; node = tree.parent[node])
				stack += names[tree.symbol[node]];
			return add(stack, box.weightNodes[box.from + at], graph.part);
		}
		const pending = [{ node: top, stack: prefix }];
		for (const { node, stack } of pending) {
			add(stack, node, 'self');
			for (let child = tree.firstChild[node]; child; child = tree.nextSibling[child])
				if (size.total[child])
					pending.push({ node: child, stack: stack + names[tree.symbol[child]] });
		}
	});

	const unit = model.bySamples ? 1 : eventOf(model.event).scale;
	/** @param {number} weight A large one with all its digits. */
	const spell = (weight) => (weight / unit < 2 ** 53 ? weight / unit : BigInt(weight / unit));
	const lines = [...stacks].map(([stack, amounts]) => {
		const { comparison } = model;
		const before = comparison
			? `${spell(Math.floor(amounts[OLD_WEIGHT] * comparison.scale))} `
			: '';
		return `${stack.slice(1)} ${before}${spell(amounts[WEIGHT])}\n`;
	});
	return lines.sort(compareText).join('');
}
