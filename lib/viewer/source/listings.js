// SPDX-License-Identifier: GPL-2.0-only
// Finds the instruction that a location is in, as lib/profile/listing.c does.
import { IMAGE_KERNEL } from '../data/decode.js';

/** @typedef {import('../data/decode.js').Profile} ListedProfile */

const KERNEL_ALIGNMENT_BITS = 16;
const LOCATION_DISTANCE_SHIFT = 8;
const MOST_NAMESAKES = 1024;
/** As in lib/annotate/skid.c. */
const EXACT_EVENT =
	/^$|^off-?cpu|^cs$|^context-sw|faults|:.*[^:#0-9ukhIGHpPSDWebRX]|[:/][ukhGH]*p+[ukhGH]*$/;

/** Whether samples land after their cause. @param {ListedProfile} profile @param {string} event */
export function hasSkid({ facts }, event) {
	return (
		event.includes('-clock') ||
		!(EXACT_EVENT.test(event) || facts.get('precise')?.includes(event))
	);
}

/** @param {ListedProfile} profile @param {number} frame @returns {number[]} Innermost first. */
export function frameChain({ frames }, frame) {
	const chain = [];
	for (let at = frame; at; at = frames.outer[at]) chain.push(at);
	return chain;
}

/** The function that the code is in, whatever was inlined. @param {ListedProfile} profile @param {number} frame */
export function outerFunction({ frames }, frame) {
	let at = frame;
	while (frames.outer[at]) at = frames.outer[at];
	return frames.function[at];
}

/** The first instruction past `distance`. @param {ListedProfile} profile @param {number} listing @param {number} distance */
export function instructionAfter({ instructions }, listing, distance) {
	let [low, high] = [0, instructions.length];
	while (low < high) {
		const row = (low + high) >>> 1;
		if ((instructions.listing[row] - listing || instructions.distance[row] - distance) <= 0)
			low = row + 1;
		else high = row;
	}
	return low;
}

/** @param {ListedProfile} profile @param {number} location @param {number} listing */
function distanceInto({ locations, images, listings, strings }, location, listing) {
	const [offset, image] = [locations.offset[location], locations.image[location]];
	if (images.kind[image] !== IMAGE_KERNEL) return Number(offset) - listings.start[listing];
	if (strings[images.path[image]] !== '[kernel.kallsyms]')
		return (locations.flags[location] >>> LOCATION_DISTANCE_SHIFT) - 1;
	return Number(BigInt.asUintN(KERNEL_ALIGNMENT_BITS, offset - listings.address[listing]));
}

/** @param {ListedProfile} profile @param {number} location @param {number} listing @returns {number} Or -1. */
function instructionIn(profile, location, listing) {
	const { locations, images, listings, instructions, frames } = profile;
	const distance = distanceInto(profile, location, listing);
	if (distance < 0 || distance >= listings.size[listing]) return -1;
	const row = instructionAfter(profile, listing, distance) - 1;
	const line = frames.line[locations.frame[location]];
	// With no build id, only the lines tell two builds of a program apart.
	const isSameBuild = () =>
		!line ||
		images.buildId[locations.image[location]] ||
		frameChain(profile, instructions.frame[row]).some((frame) => frames.line[frame] === line);
	return instructions.listing[row] === listing && isSameBuild() ? row : -1;
}

/** @param {ListedProfile} profile @returns {Int32Array} By location: its instruction, or -1. */
export function instructionsOfLocations(profile) {
	const { locations, listings } = profile;
	/** @type {number[][]} */
	const ofFunction = [];
	listings.function.forEach((fn, listing) => (ofFunction[fn] ??= []).push(listing));
	return Int32Array.from(locations.frame, (frame, location) => {
		for (const listing of ofFunction[outerFunction(profile, frame)]?.slice(-MOST_NAMESAKES) ??
			[]) {
			const row = instructionIn(profile, location, listing);
			if (row >= 0) return row;
		}
		return -1;
	});
}

/** @param {ListedProfile} profile @returns {Map<string, Map<number, string>>[]} By listing, file and number. */
export function sourcesOfListings({ sourceLines, strings }) {
	/** @type {Map<string, Map<number, string>>[]} */
	const sources = [];
	sourceLines.listing.forEach((listing, row) => {
		const files = (sources[listing] ??= new Map());
		const file = strings[sourceLines.file[row]];
		const lines = files.get(file) ?? new Map();
		files.set(file, lines.set(sourceLines.number[row], strings[sourceLines.text[row]]));
	});
	return sources;
}

/**
 * Gives each jump a lane, so that a short one runs inside a long one.
 *
 * @param {{from: number, to: number, lane: number}[]} jumps Between `length` rows.
 * @param {number} length @param {number} lanes The last is shared.
 */
export function assignLanes(jumps, length, lanes) {
	const FAR = 2000;
	const taken = new Uint16Array(length);
	/** @param {{from: number, to: number}} jump */
	const reach = ({ from, to }) => Math.abs(from - to);
	for (const jump of [...jumps].sort((a, b) => reach(a) - reach(b))) {
		const first = Math.min(jump.from, jump.to);
		const rows = taken.subarray(first, first + Math.min(reach(jump), FAR) + 1);
		const busy = reach(jump) > FAR ? -1 : rows.reduce((all, each) => all | each, 0);
		jump.lane = Math.min(32 - Math.clz32(busy), lanes - 1);
		rows.forEach((bits, at) => (rows[at] = bits | (1 << jump.lane)));
	}
}
