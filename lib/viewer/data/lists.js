// SPDX-License-Identifier: GPL-2.0-only
// Small questions about numbers and lists.

/** @param {number} value @param {number} least @param {number} most */
export function clampTo(value, least, most) {
	return Math.max(least, Math.min(value, most));
}

/** @param {Float64Array} values */
export function peakOf(values) {
	return values.reduce((peak, value) => Math.max(peak, value), 0);
}

/**
 * Goes round. From a value that is none of them, it starts at either end.
 *
 * @template T @param {T[]} values @param {T} value @param {number} step
 */
export function nextOf(values, value, step = 1) {
	const at = values.indexOf(value);
	return /** @type {T} */ (values.at(((at < 0 && step < 0 ? 0 : at) + step) % values.length));
}
