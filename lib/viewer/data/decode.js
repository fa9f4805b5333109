// SPDX-License-Identifier: GPL-2.0-only
// Decodes the embedded profile. Documentation/embedded-format.txt has the format.
import {
	VarintReader,
	damagedProfile,
	oversizedProfile,
	readNarrowColumn,
	unpackProfile,
} from './decode-columns.js';

/**
 * The model of lib/profile/profile.h, column by column: row i of a table is
 * entry i of each of its columns. Columns of text hold indices into `strings`.
 * Row 0 of the tables from `strings` to `labels` means "none", and a row refers
 * only to lower rows of its own table. Every id has been checked. Counts and
 * weights are exact up to 2^53.
 *
 * @typedef {object} Profile
 * @property {string[]} strings
 * @property {{length: number, path: Uint32Array, buildId: Uint32Array, kind: Uint32Array,
 *   bias: BigUint64Array}} images `kind` is an enum image_kind.
 * @property {{length: number, name: Uint32Array, image: Uint32Array, flags: Uint32Array}} functions
 * @property {{length: number, outer: Uint32Array, function: Uint32Array, file: Uint32Array,
 *   line: Uint32Array, inlined: Uint32Array}} frames
 * @property {{length: number, offset: BigUint64Array, image: Uint32Array, frame: Uint32Array,
 *   flags: Uint32Array}} locations `frame` is the innermost one.
 * @property {{length: number, parent: Uint32Array, location: Uint32Array}} stacks
 * @property {{length: number, pid: Int32Array, tid: Int32Array, name: Uint32Array}} threads
 * @property {{length: number, rest: Uint32Array, key: Uint32Array, value: Uint32Array}} labels
 * @property {{length: number, name: Uint32Array, measure: Uint32Array, unit: Uint32Array,
 *   decimals: Uint32Array}} events
 * @property {{length: number, stack: Uint32Array, thread: Uint32Array, event: Uint32Array,
 *   labels: Uint32Array, count: Float64Array, weight: Float64Array}} totals
 * @property {Timeline} timeline
 * @property {Map<string, string>} facts
 * @property {Map<string, string>} settings The opening view: long option names and their values.
 * @property {Notice[]} notices
 * @property {{length: number, start: Float64Array, function: Uint32Array, size: Uint32Array,
 *   address: BigUint64Array, remark: Uint32Array}} listings
 * @property {{length: number, listing: Uint32Array, distance: Uint32Array, frame: Uint32Array,
 *   text: Uint32Array, target: Uint32Array}} instructions
 * @property {{length: number, listing: Uint32Array, file: Uint32Array, number: Uint32Array,
 *   text: Uint32Array}} sourceLines
 */

/**
 * Entries in time order. `length` is 0 when no timeline was kept.
 *
 * @typedef {object} Timeline
 * @property {number} length
 * @property {bigint} start The first entry's time on the recording's clock, in nanoseconds.
 * @property {Float64Array} time Nanoseconds after `start`.
 * @property {Uint32Array} total The row of `totals` that gives stack, thread, event and labels.
 * @property {Uint32Array} count
 * @property {Float64Array} weight
 * @property {Int32Array} cpu -1 if not recorded.
 * @property {number} shift 0 if an entry is one sample; else it sums a slice of 2^shift ns.
 * @property {boolean} untimed The times only give an order: that of the lines of folded text.
 */

/**
 * "<share> <cause>. <remedy>" reads as a message. There is no share if `whole` is 0.
 *
 * @typedef {{kind: string, cause: string, remedy: string, part: number, whole: number}} Notice
 */

export const PROFILE_ELEMENT_ID = 'flame-profile';

export const IMAGE_USER = 0;
export const IMAGE_KERNEL = 1;
export const IMAGE_JIT = 2;
export const IMAGE_OFF_CPU = 4;
export const FUNCTION_UNNAMED = 1;
export const LOCATION_RETURN = 1;

/** Hands out the columns of one table after another, in the order of their tags. */
class ColumnReader {
	/**
	 * @param {Uint8Array[]} sections
	 * @param {number} maxItems
	 */
	constructor(sections, maxItems) {
		this.sections = sections;
		this.itemsLeft = maxItems;
		this.what = '';
		this.tag = this.first = this.length = 0;
		this.start = 0n;
	}

	/** @param {number} items */
	charge(items) {
		if ((this.itemsLeft -= items) < 0) throw oversizedProfile();
	}

	/** @param {number} tag */
	section(tag) {
		return new VarintReader(this.sections[tag] ?? new Uint8Array(), this.what);
	}

	/**
	 * Starts a table, and returns its length.
	 *
	 * @param {string} what
	 * @param {number} tag Of its first column.
	 * @param {number} first 1 if row 0 means "none" and is not stored.
	 */
	table(what, tag, first) {
		Object.assign(this, { what, tag, first });
		const rows = this.section(tag).next();
		this.charge(rows);
		return (this.length = first + rows);
	}

	/** The same for one that is left out when it is empty. @param {string} what @param {number} tag */
	optionalTable(what, tag) {
		if (!this.sections[tag])
			for (let column = 0; column < 16; column++)
				this.sections[tag + column] = new Uint8Array(2);
		return this.table(what, tag, 0);
	}

	column() {
		const reader = this.section(this.tag++);
		reader.expect(reader.next() === this.length - this.first);
		return reader;
	}

	strings() {
		const length = this.table('strings', 2, 1);
		const reader = this.column();
		const text = new TextDecoder().decode(reader.bytes.slice(reader.at - 1).fill(0, 0, 1));
		const strings = text.split('\0', length + 2);
		reader.expect(strings.pop() === '' && strings.length === length);
		return strings;
	}

	numbers(limit = Infinity, least = 0) {
		const values = readNarrowColumn(this.column(), this.first, this.length);
		for (let row = this.first; row < values.length; row++) {
			if (values[row] < least || values[row] >= limit) throw damagedProfile(this.what);
		}
		return values;
	}

	lowerRows() {
		const values = readNarrowColumn(this.column(), this.first, this.length);
		for (let row = 1; row < values.length; row++) {
			if (values[row] >= row) throw damagedProfile(this.what);
		}
		return values;
	}

	signed() {
		return new Int32Array(this.numbers().buffer);
	}

	addresses() {
		const [low, high] = [this.numbers(), this.numbers()];
		const values = new BigUint64Array(this.length);
		for (let row = 0; row < values.length; row++) {
			values[row] = (BigInt(high[row]) << 32n) | BigInt(low[row]);
		}
		return values;
	}

	/** @param {Uint32Array | Float64Array} [counts] For a column of weights. */
	wide(counts) {
		const reader = this.column();
		const period = Number((this.start = reader.nextExact()));
		const values = new Float64Array(this.length);
		reader.fill(values, 0, Infinity);
		for (let row = 0; counts && row < values.length; row++) {
			reader.expect((values[row] += counts[row] * period) < 2 ** 64 + 2 ** 14);
		}
		return values;
	}

	/** Times after `this.start`. */
	times() {
		const values = this.wide();
		for (let row = 1; row < values.length; row++) values[row] += values[row - 1];
		if (Number(this.start) + (values.at(-1) ?? 0) > 2 ** 64 * 1.000001) {
			throw damagedProfile(this.what);
		}
		return values;
	}
}

/**
 * How many rows each row leads through.
 *
 * @param {Uint32Array} lower
 */
function chainLengths(lower) {
	const lengths = new Uint32Array(lower.length);
	for (let row = 1; row < lower.length; row++) lengths[row] = lengths[lower[row]] + 1;
	return lengths;
}

/**
 * The tables that a stack's frames come from.
 *
 * @param {ColumnReader} read
 * @param {() => Uint32Array} text
 */
function decodeCode(read, text) {
	const images = {
		length: read.table('images', 16, 1),
		path: text(),
		buildId: text(),
		kind: read.numbers(IMAGE_OFF_CPU + 1),
		bias: read.addresses(),
	};
	const functions = {
		length: read.table('functions', 32, 1),
		name: text(),
		image: read.numbers(images.length),
		flags: read.numbers(),
	};
	const frames = {
		length: read.table('frames', 48, 1),
		outer: read.lowerRows(),
		function: read.numbers(functions.length),
		file: text(),
		line: read.numbers(),
		inlined: read.numbers(2),
	};
	if (frames.outer.some((outer, row) => outer && !frames.inlined[row])) {
		throw damagedProfile('frames');
	}
	const locations = {
		length: read.table('locations', 64, 1),
		offset: read.addresses(),
		image: read.numbers(images.length),
		frame: read.numbers(frames.length, 1),
		flags: read.numbers(),
	};
	const stacks = {
		length: read.table('stacks', 80, 1),
		parent: read.lowerRows(),
		location: read.numbers(locations.length, 1),
	};
	const depths = chainLengths(frames.outer);
	let inlined = 0;
	for (let row = 1; row < stacks.length; row++) {
		inlined += depths[locations.frame[stacks.location[row]]] - 1;
	}
	const ofLocations = locations.frame.reduce(
		(sum, frame) => sum + Math.max(depths[frame] - 1, 0),
		0,
	);
	read.charge(Math.max(inlined, ofLocations));
	return { images, functions, frames, locations, stacks };
}

/**
 * @param {ColumnReader} read
 * @param {number} totals How many there are.
 * @returns {Timeline}
 */
function decodeTimeline(read, totals) {
	const length = read.table('timeline', 160, 0);
	const about = read.section(1);
	const shift = about.next();
	const untimed = Boolean(about.nextExact() & 1n);
	about.expect(shift < 64);
	const time = read.times();
	const { start } = read;
	const [total, cpu, count] = [read.numbers(totals), read.signed(), read.numbers()];
	return { length, start, time, total, cpu, count, weight: read.wide(count), shift, untimed };
}

/**
 * @param {ColumnReader} read
 * @param {() => Uint32Array} text
 * @param {ReturnType<typeof decodeCode>} code
 */
function decodeListings(read, text, { functions, frames }) {
	const listings = {
		length: read.optionalTable('listings', 256),
		start: read.wide(),
		function: read.numbers(functions.length),
		size: read.numbers(),
		address: read.addresses(),
		remark: text(),
	};
	const instructions = {
		length: read.optionalTable('instructions', 272),
		listing: read.numbers(listings.length),
		distance: read.numbers(),
		frame: read.numbers(frames.length, 1),
		text: text(),
		target: read.numbers(),
	};
	const sourceLines = {
		length: read.optionalTable('source_lines', 288),
		listing: read.numbers(listings.length),
		file: text(),
		number: read.numbers(),
		text: text(),
	};
	const { listing, distance, frame } = instructions;
	if (
		listing.some(
			(id, row) => (id - listing[row - 1] || distance[row] - distance[row - 1]) <= 0,
		) ||
		sourceLines.listing.some((id, row, ids) => id < ids[row - 1])
	)
		throw damagedProfile('listings');
	const depths = chainLengths(frame.length ? frames.outer : frame);
	read.charge(frame.reduce((sum, innermost) => sum + depths[innermost] - 1, 0));
	return { listings, instructions, sourceLines };
}

/**
 * Throws an Error whose message is fit to show.
 *
 * @param {string} base64 The text of the element PROFILE_ELEMENT_ID.
 * @returns {Promise<Profile>}
 */
export async function decodeProfile(base64) {
	const { sections, maxItems } = await unpackProfile(base64);
	const read = new ColumnReader(sections, maxItems);
	const strings = read.strings();
	const text = () => read.numbers(strings.length);
	const words = () => Array.from(text(), (id) => strings[id]);
	const pairs = (/** @type {string} */ what, /** @type {number} */ tag) => {
		if (read.table(what, tag, 0) > 1024) throw damagedProfile(what);
		const [keys, values] = [words(), words()];
		return new Map(keys.map((key, row) => [key, values[row]]));
	};

	const code = decodeCode(read, text);
	const threads = {
		length: read.table('threads', 96, 1),
		pid: read.signed(),
		tid: read.signed(),
		name: text(),
	};
	const labels = {
		length: read.table('labels', 112, 1),
		rest: read.lowerRows(),
		key: text(),
		value: text(),
	};
	if (chainLengths(labels.rest).some((length) => length > 64)) throw damagedProfile('labels');
	const events = {
		length: read.table('events', 128, 0),
		name: text(),
		measure: text(),
		unit: text(),
		decimals: read.numbers(20),
	};
	const keys = {
		length: read.table('totals', 144, 0),
		stack: read.numbers(code.stacks.length),
		thread: read.numbers(threads.length),
		event: read.numbers(events.length),
		labels: read.numbers(labels.length),
	};
	const count = read.wide();
	const totals = { ...keys, count, weight: read.wide(count) };
	const timeline = decodeTimeline(read, totals.length);
	const [facts, settings] = [pairs('facts', 176), pairs('settings', 192)];

	read.table('notices', 208, 0);
	const [kinds, causes, remedies] = [words(), words(), words()];
	const [parts, wholes] = [read.wide(), read.wide()];
	const notices = kinds.map((kind, row) => ({
		kind,
		cause: causes[row],
		remedy: remedies[row],
		part: parts[row],
		whole: wholes[row],
	}));
	return {
		strings,
		...code,
		threads,
		labels,
		events,
		totals,
		timeline,
		facts,
		settings,
		notices,
		...decodeListings(read, text, code),
	};
}
