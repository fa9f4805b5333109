// SPDX-License-Identifier: GPL-2.0-only
// The lines and instructions of one function, with their weights.
import { WEIGHT } from '../data/boxes.js';
import { baseName } from '../data/format.js';
import { model } from '../data/model.js';
import { functionNameTest } from '../data/place.js';
import { remember } from '../data/remember.js';
import {
	frameChain,
	instructionAfter,
	instructionsOfLocations,
	outerFunction,
	sourcesOfListings,
} from './listings.js';
import { cellWeight, isFrameShown, newCell, sumCells } from './measures.js';

/** @typedef {import('./measures.js').Cell} SheetCell */

/**
 * One copy of a function's code: its own, or that of a function which it was inlined into.
 *
 * @typedef {SheetCell & {fn: number, listing: number}} Copy The listing is -1 if it is not embedded.
 */

/**
 * @typedef {object} LineFacts
 * @property {string} key As in state.line.
 * @property {string} file
 * @property {number} number 0 stands for the file itself, with a remark for its text.
 * @property {string} text
 * @property {boolean} isOwn Code of the function that was asked for came from it.
 * @typedef {SheetCell & LineFacts} SheetLine
 */

/**
 * @typedef {object} InstructionFacts
 * @property {string} key Its address.
 * @property {string} text
 * @property {SheetLine[]} lines Innermost first.
 * @property {string} inlined The function that it came from, if that was inlined.
 * @property {number} target The row that it jumps to, or -1.
 * @typedef {SheetCell & InstructionFacts} SheetInstruction
 */

/** @typedef {{lines: SheetLine[], instructions: SheetInstruction[], remark: string}} Sheet */

function placedLocations() {
	return remember('placed', [model.profile], () => instructionsOfLocations(model.profile));
}

/** @param {number} listing */
function sourceOf(listing) {
	return remember('sources', [model.profile], () => sourcesOfListings(model.profile))[listing];
}

/** @param {number} fn */
export function functionText(fn) {
	return model.profile.strings[model.profile.functions.name[fn]];
}

/** @param {number} symbol @returns {Uint8Array} By function. */
function functionsOfSymbol(symbol) {
	const test = functionNameTest(model.symbols.base[symbol]);
	return remember('source functions', [model.symbols, symbol], () =>
		Uint8Array.from(model.profile.functions.name, (name) => +test(model.profile.strings[name])),
	);
}

/** @param {number} symbol @returns {Copy[]} The heaviest first; in a comparison, by the newer side. */
export function copiesOf(symbol) {
	const { profile } = model;
	const [wanted, placed] = [functionsOfSymbol(symbol), placedLocations()];
	/** @type {Map<string, Copy>} */
	const copies = new Map();
	/** @type {import('./measures.js').Links} */
	const links = new Map();
	profile.locations.frame.forEach((frame, location) => {
		if (!frameChain(profile, frame).some((at) => wanted[profile.frames.function[at]])) return;
		const fn = outerFunction(profile, frame);
		const listing = profile.instructions.listing[placed[location]] ?? -1;
		const cell = copies.get(`${fn} ${listing}`) ?? { ...newCell(), fn, listing };
		copies.set(`${fn} ${listing}`, cell);
		links.set(location, [{ cell, isSelf: true }]);
	});
	sumCells(links);
	const all = [...copies.values()].sort(
		(a, b) => (b.total[WEIGHT] ?? 0) - (a.total[WEIGHT] ?? 0) || cellWeight(b) - cellWeight(a),
	);
	return all.filter((copy, at) => !at || cellWeight(copy));
}

/** The lines of a sheet. Those that have no text are added as they are asked for. */
class LineSet {
	/** @type {Map<string, Map<number, SheetLine>>} */
	files = new Map();
	/** @type {Map<string, string>} The first file of each name. The others' keys have their paths. */
	named = new Map();

	/** @param {number} listing */
	constructor(listing) {
		for (const [file, lines] of sourceOf(listing) ?? [])
			for (const [number, text] of lines) this.line(file, number).text = text;
	}

	/** @param {string} file @param {number} number @returns {SheetLine} */
	line(file, number) {
		const lines = this.files.get(file) ?? new Map();
		const name = baseName(file);
		if (!this.named.has(name)) this.named.set(name, file);
		const key = `${this.named.get(name) === file ? name : file}:${number}`;
		const line = lines.get(number) ?? {
			...newCell(),
			key,
			file,
			number,
			text: '',
			isOwn: false,
		};
		this.files.set(file, lines.set(number, line));
		return line;
	}

	/** @param {number} frame */
	ofFrame(frame) {
		const { frames, strings } = model.profile;
		return this.line(strings[frames.file[frame]], frames.line[frame]);
	}

	/**
	 * What stands for a line of another build: the nearest with its text, or else with its number.
	 * One that has gone gets a row of its own.
	 *
	 * @param {number} frame @param {number} listing Of that build.
	 */
	counterpart(frame, listing) {
		const { frames, strings } = model.profile;
		const [theirs, number] = [strings[frames.file[frame]], frames.line[frame]];
		const file = [theirs, ...this.files.keys()].find(
			(each) => this.files.has(each) && baseName(each) === baseName(theirs),
		);
		const text = sourceOf(listing)?.get(theirs)?.get(number)?.trim();
		const ours = [...(this.files.get(file ?? '')?.values() ?? [])].filter(
			(line) => line.number && line.text,
		);
		if (!text || !ours.length) return this.line(file ?? theirs, number);
		const [nearest] = ours
			.filter((line) => line.text.trim() === text)
			.sort((a, b) => Math.abs(a.number - number) - Math.abs(b.number - number));
		return (
			nearest ?? Object.assign(this.line(`${theirs} in the other build`, number), { text })
		);
	}

	/** File by file, each after its heading; the function's own first, and then the heaviest. */
	rows() {
		const groups = [...this.files].map(([file, lines]) => {
			this.line(file, 0);
			const rows = [...lines.values()].sort((a, b) => a.number - b.number);
			const weight = rows.reduce((most, line) => Math.max(most, cellWeight(line)), 0);
			return { rows, weight, isOwn: +rows.some((line) => line.isOwn) };
		});
		return groups
			.sort((a, b) => b.isOwn - a.isOwn || b.weight - a.weight)
			.flatMap(({ rows }) => rows);
	}
}

/** @param {number} frame Those of its chain that have a line. */
function linedFrames(frame) {
	return frameChain(model.profile, frame).filter((at) => model.profile.frames.line[at]);
}

/** @param {number} listing @param {(frame: number) => SheetLine[]} linesOf @returns {SheetInstruction[]} */
function instructionRows(listing, linesOf) {
	const { profile } = model;
	const { instructions, listings, frames, strings } = profile;
	const first = instructionAfter(profile, listing, -1);
	return Array.from({ length: instructionAfter(profile, listing, Infinity) - first }, (_, at) => {
		const [frame, target] = [instructions.frame[first + at], instructions.target[first + at]];
		return {
			...newCell(),
			key: (listings.address[listing] + BigInt(instructions.distance[first + at])).toString(
				16,
			),
			text: strings[instructions.text[first + at]],
			lines: linesOf(frame),
			inlined: frames.outer[frame] ? functionText(frames.function[frame]) : '',
			target: target ? instructionAfter(profile, listing, target - 1) - 1 - first : -1,
		};
	});
}

/** @param {Copy} copy */
function remarkOf({ fn, listing }) {
	const { listings, strings } = model.profile;
	const row =
		listing < 0
			? listings.size.findIndex((size, at) => !size && listings.function[at] === fn)
			: listing;
	return row < 0
		? 'Its code is not embedded. Draw the profile again with --annotate and --function.'
		: strings[listings.remark[row]];
}

/** @param {number} symbol @param {Copy} copy One of copiesOf(). @returns {Sheet} */
export function sheetOf(symbol, copy) {
	const { profile } = model;
	const [wanted, placed] = [functionsOfSymbol(symbol), placedLocations()];
	const set = new LineSet(copy.listing);
	/** @param {number} frame */
	function lineOf(frame) {
		const line = set.ofFrame(frame);
		line.isOwn ||= !!wanted[profile.frames.function[frame]];
		return line;
	}
	const instructions = instructionRows(copy.listing, (frame) => linedFrames(frame).map(lineOf));
	const first = instructionAfter(profile, copy.listing, -1);
	/** @type {import('./measures.js').Links} */
	const links = new Map();
	profile.locations.frame.forEach((sampled, location) => {
		const [fn, row] = [outerFunction(profile, sampled), placed[location]];
		const listing = profile.instructions.listing[row] ?? -1;
		const frame = profile.instructions.frame[row] ?? sampled;
		const isOurs = fn === copy.fn && listing === copy.listing;
		const isOtherBuild = () =>
			model.hasSides &&
			functionText(fn) === functionText(copy.fn) &&
			(fn !== copy.fn || !profile.images.buildId[profile.functions.image[fn]]);
		if (!isOurs && !isOtherBuild()) return;
		const shown = frameChain(profile, frame).filter(isFrameShown);
		const lines = shown
			.filter((at) => profile.frames.line[at])
			.map((at) => (isOurs ? lineOf(at) : set.counterpart(at, listing)));
		const own = isOurs && row >= 0 ? [{ cell: instructions[row - first], isSelf: true }] : [];
		const hasLine = !!profile.frames.line[shown[0]];
		links.set(location, [
			...own,
			...lines.map((cell, at) => ({ cell, isSelf: !at && hasLine })),
		]);
	});
	sumCells(links);
	return {
		lines: set.rows(),
		instructions: instructions[0]?.text ? instructions : [],
		remark: remarkOf(copy),
	};
}
