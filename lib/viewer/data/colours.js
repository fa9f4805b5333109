// SPDX-License-Identifier: GPL-2.0-only
// Colours as 0xrrggbb, the same as those of lib/output/svg/palette.c.

/**
 * A palette is a list of these, and the first that fits a frame colours it. `traits` has the bit
 * of each kind of frame that fits; see traitOf().
 *
 * @typedef {[traits: number, pattern: string, from: number, to: number, legend: string]} Rule
 */

/** Inlined frames have their bits this much higher. */
const INLINED_SHIFT = 8;

/** Hues of Okabe and Ito, which stay apart in every common kind of colour blindness. @type {Rule[]} */
export const SAFE_PALETTE = [
	[0x0002, '', 0x56b4e9, 0x56b4e9, 'kernel'],
	[0x0200, '', 0xb9e0f6, 0xb9e0f6, 'kernel, inlined'],
	[0x0404, '', 0x1aa881, 0x1aa881, 'JIT'],
	[0x1010, '', 0xcc79a7, 0xcc79a7, 'off CPU'],
	[0x2828, '', 0xd0d0d0, 0xd0d0d0, ''],
	[0xff00, '', 0xf0e442, 0xf0e442, 'inlined'],
	[0xffff, '', 0xe69f00, 0xe69f00, 'user'],
];

export const IMAGE_COLOURS = [
	0xf5a04a, 0x6fb1ee, 0x62c6a0, 0xe08fbd, 0xe6d84c, 0xb49ce6, 0xf08272, 0x7fd6e0, 0xa9c95a,
	0xc9a57e,
];
export const OWN_COLOUR = 0xf5a04a;
export const SYSTEM_COLOUR = 0xb4c8dc;
export const NEUTRAL_COLOUR = 0xd4cfc8;

/** @param {number} kind An image's kind, or KIND_ROOT. @param {number} inlined 0 or 1. */
export function traitOf(kind, inlined) {
	return 1 << (kind + INLINED_SHIFT * inlined);
}

/** @param {number} traits Of merged frames. @returns {number} The highest kind; inlined if all are. */
export function mergedTrait(traits) {
	return traitOf(31 - Math.clz32((traits | (traits >> INLINED_SHIFT)) & 0xff), +!(traits & 0xff));
}

/** @param {number} traits */
export function inliningText(traits) {
	return traits >> INLINED_SHIFT ? (traits & 0xff ? 'partly inlined' : 'inlined') : '';
}

/** @param {number} from @param {number} to @param {number} part Of 256. */
export function mixColours(from, to, part) {
	/** @param {number} shift */
	const channel = (shift) =>
		((((from >> shift) & 255) * (256 - part) + ((to >> shift) & 255) * part) >> 8) << shift;
	return channel(16) | channel(8) | channel(0);
}

/** @param {number} colour */
export function cssColour(colour) {
	return `rgb(${colour >> 16},${(colour >> 8) & 255},${colour & 255})`;
}

/** @param {string} name @param {number} limit Of the characters that count. @returns {number} */
export function hashName(name, limit = Infinity) {
	let hash = 0x811c9dc5;
	for (let at = 0; at < name.length && limit--; at++) {
		const character = name.codePointAt(at) ?? 0;
		if (character > 0xffff) at++;
		hash = Math.imul(hash ^ character, 0x1000193);
	}
	return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> 0;
}

/** @param {Rule[]} palette @param {string} name @param {number} trait */
export function ruleFor(palette, name, trait) {
	return (
		palette.find(
			([traits, pattern]) => traits & trait && (!pattern || RegExp(pattern, 's').test(name)),
		) ?? palette[0]
	);
}

/** @param {number} from @param {number} to @param {string} name @param {boolean} byPrefix */
export function nameColour(from, to, name, byPrefix) {
	const hash = hashName(name);
	const hue = (byPrefix ? hashName(name, 3) : hash) >>> 24;
	return mixColours(mixColours(from, to, hue), 0xffffff, (hash >>> 16) & 31);
}

/** @param {{before: number, after: number, significant: boolean}} change @param {boolean} negate */
export function changeColour({ before, after, significant }, negate) {
	if (!significant) return 0xdedede;
	const depth = Math.floor(Math.sqrt(Math.abs(after - before) / Math.max(after, before)) * 256);
	return after > before !== negate
		? mixColours(0xfde0da, 0xf0564a, depth)
		: mixColours(0xdce9fb, 0x4f92ea, depth);
}

/** @param {number} share */
export function shareColour(share) {
	return mixColours(0xfdeea8, 0xee5a3c, Math.floor(Math.sqrt(Math.min(share, 1)) * 256));
}
