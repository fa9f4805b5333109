// SPDX-License-Identifier: GPL-2.0-only
// What frames are called, as in lib/profile/naming.c. A symbol stands for all frames of one name.
import { traitOf } from './colours.js';
import { FUNCTION_UNNAMED, LOCATION_RETURN } from './decode.js';
import { baseName } from './format.js';
import { shortName } from './short-name.js';
import { processOf } from './threads.js';

/** @typedef {import('./decode.js').Profile} SymbolSource */

/**
 * @typedef {object} Naming
 * @property {string[]} by The root frames, as in --by.
 * @property {boolean} noInline
 * @property {boolean} srcline
 * @property {boolean} addrs
 * @property {boolean} short
 * @property {Uint8Array} hidden By frame.
 */

/**
 * Columns that grow as frames are named. Symbol 0 is "all".
 *
 * @typedef {object} Symbols
 * @property {Naming} naming
 * @property {string[]} name
 * @property {string[]} whole What the first of its frames is called when not shortened.
 * @property {string[]} base The same without a line; of a thread, its name without ids.
 * @property {number[]} kind An image's kind, or KIND_ROOT.
 * @property {number[]} traits Those of all its frames in the tree; see traitOf().
 * @property {number[]} frame The first of its frames, or 0 for a root.
 * @property {Set<number>} scattered Those whose frames are in several images.
 * @property {Set<number>} threads The roots that name a thread or a process.
 * @property {Map<string, number>} ofName
 * @property {Map<string, number>} ofRoot Apart, since a thread is often named after a function.
 * @property {Int32Array} ofFunction
 */

/** Beside the kinds of image: a thread or a label. */
export const KIND_ROOT = 5;

/** @param {SymbolSource} profile @param {Naming} naming @returns {Symbols} */
export function createSymbols(profile, naming) {
	return {
		naming,
		name: ['all'],
		whole: ['all'],
		base: ['all'],
		kind: [KIND_ROOT],
		traits: [traitOf(KIND_ROOT, 0)],
		frame: [0],
		scattered: new Set(),
		threads: new Set(),
		ofName: new Map(),
		ofRoot: new Map(),
		ofFunction: new Int32Array(profile.functions.length),
	};
}

/**
 * @param {Symbols} symbols @param {{name: string, whole: string, base: string}} names
 * @param {number} kind @param {number} frame
 */
function internSymbol(symbols, { name, whole, base }, kind, frame) {
	const known = frame ? symbols.ofName : symbols.ofRoot;
	let symbol = known.get(name);
	if (!symbol) {
		known.set(name, (symbol = symbols.name.push(name) - 1));
		symbols.whole.push(whole);
		symbols.base.push(base);
		symbols.kind.push(kind);
		symbols.traits.push(frame ? 0 : symbols.traits[0]);
		symbols.frame.push(frame);
	}
	return symbol;
}

/** @param {SymbolSource} profile @param {number} frame */
export function imageOfFrame({ functions, frames }, frame) {
	return functions.image[frames.function[frame]];
}

/** @param {SymbolSource} profile @param {number} frame */
export function traitOfFrame(profile, frame) {
	return traitOf(
		profile.images.kind[imageOfFrame(profile, frame)],
		profile.frames.inlined[frame],
	);
}

/**
 * Whether a name has that file and line already, as that of a script's function may.
 * @param {string} name
 * @param {string} file
 * @param {number} line
 */
function namesItsPlace(name, file, line) {
	return line ? `${name}:`.includes(`${file}:${line}:`) : name.endsWith(file);
}

/**
 * @param {SymbolSource} profile @param {Symbols} symbols
 * @param {number} frame @param {number} location
 * @returns {number} -1 for a frame that is not shown.
 */
export function symbolOfFrame(profile, symbols, frame, location) {
	const { frames, functions, locations, strings } = profile;
	const { naming } = symbols;
	const fn = frames.function[frame];
	if (naming.hidden[frame] || (naming.noInline && frames.inlined[frame])) return -1;
	const withLine =
		naming.srcline &&
		frames.file[frame] &&
		!namesItsPlace(strings[functions.name[fn]], strings[frames.file[frame]], frames.line[frame]);
	if (!withLine && symbols.ofFunction[fn]) return symbols.ofFunction[fn];

	let name = strings[functions.name[fn]];
	const withAddress =
		naming.addrs && functions.flags[fn] & FUNCTION_UNNAMED && name.endsWith(']');
	if (withAddress) {
		const address =
			locations.offset[location] + BigInt(locations.flags[location] & LOCATION_RETURN);
		name = `${name.slice(0, -1)} <${address.toString(16)}>]`;
	}
	const line = withLine ? `:${baseName(strings[frames.file[frame]])}:${frames.line[frame]}` : '';
	const image = functions.image[fn];
	const shown = (naming.short ? shortName(name) : name) + line;
	const names = { name: shown, whole: name + line, base: name };
	const symbol = internSymbol(symbols, names, profile.images.kind[image], frame);
	if (imageOfFrame(profile, symbols.frame[symbol]) !== image) symbols.scattered.add(symbol);
	if (!withLine && !withAddress) symbols.ofFunction[fn] = symbol;
	return symbol;
}

/** @param {SymbolSource} profile @param {number} set @param {string} key */
export function labelValue({ labels, strings }, set, key) {
	for (; set; set = labels.rest[set])
		if (strings[labels.key[set]] === key) return strings[labels.value[set]];
	return null;
}

/** @param {string} root As in --by, or 'process', which unlike 'pid' ignores threads' names. */
export function isThreadRoot(root) {
	return ['comm', 'pid', 'process', 'tid'].includes(root);
}

/**
 * @param {SymbolSource} profile @param {string} root @param {number} thread @param {number} labels
 * @returns {{base: string, ids: string} | null}
 */
function rootName(profile, root, thread, labels) {
	const { threads, strings } = profile;
	if (isThreadRoot(root)) {
		const [pid, tid] = [threads.pid[thread], threads.tid[thread]].map((id) =>
			id < 0 ? '?' : id,
		);
		const ids = root === 'comm' ? '' : root === 'tid' ? `-${pid}/${tid}` : `-${pid}`;
		const named = root === 'process' ? processOf(profile, thread).leader : thread;
		const base = strings[threads.name[named]];
		return thread && base + ids ? { base, ids } : null;
	}
	const value = labelValue(profile, labels, root);
	const prefix = root === 'cpu' ? root : root.startsWith('field:') ? `${root.slice(6)}=` : '';
	return value === null ? null : { base: prefix + value, ids: '' };
}

/** @param {SymbolSource} profile @param {Symbols} symbols @param {number} thread @param {number} labels */
export function rootSymbols(profile, symbols, thread, labels) {
	return symbols.naming.by.flatMap((root) => {
		const found = rootName(profile, root, thread, labels);
		if (!found) return [];
		const name = found.base + found.ids;
		const symbol = internSymbol(symbols, { name, whole: name, base: found.base }, KIND_ROOT, 0);
		if (isThreadRoot(root)) symbols.threads.add(symbol);
		return symbol;
	});
}

/** The keys of the labels that the graph can be split by. @param {SymbolSource} profile */
export function splittingLabels({ labels, strings }) {
	return [...new Set(labels.key)]
		.map((key) => strings[key])
		.filter((key) => /^(cpu$|file$|field:)/.test(key));
}

const SURROGATE = /[\ud800-\udfff]/;

/** Orders text as its bytes in UTF-8 are ordered. @param {string} a @param {string} b */
export function compareText(a, b) {
	if (a === b) return 0;
	// JavaScript's order differs only where the two first differ in a surrogate pair.
	const isLess = a < b;
	if (!SURROGATE.test(isLess ? a : b)) return isLess ? -1 : 1;
	let at = 0;
	while (a[at] === b[at]) at++;
	return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
