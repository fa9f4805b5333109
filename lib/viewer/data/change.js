// SPDX-License-Identifier: GPL-2.0-only
// How much a part of a comparison changed, as in lib/profile/change.c.
import { COUNT, OLD_COUNT, OLD_WEIGHT, WEIGHT } from './boxes.js';
import { labelValue } from './symbols.js';
import { sumUp } from './tree.js';

/**
 * @typedef {object} Comparison
 * @property {number[]} whole The amounts of both whole sides.
 * @property {boolean} normalized
 * @property {number} scale Brings an old weight to the scale of the new ones.
 * @property {number} runs The old amounts are the mean of so many.
 * @property {number} groupSize In a coarse timeline, how many samples share one stack.
 */

/** In standard deviations. */
const NOISE_LIMIT = 3;
const MOST_RUNS = 100;

/** How many runs the baseline has. @param {import('./decode.js').Profile} profile */
export function baselineRuns({ facts }) {
	const runs = Number(facts.get('baseline-runs'));
	return runs >= 1 && runs <= MOST_RUNS ? Math.floor(runs) : 1;
}

/**
 * Several baselines are stored as their sum, and become their mean.
 *
 * @param {import('./decode.js').Profile} profile
 * @returns {import('./model.js').Weights & {before: import('./model.js').Weights | null}}
 */
export function splitSides(profile) {
	const { count, weight, labels } = profile.totals;
	const sides = Array.from(profile.labels.key, (_, set) => labelValue(profile, set, 'side'));
	if (!sides.some(Boolean)) return { count, weight, before: null };
	const runs = baselineRuns(profile);
	/** @param {Float64Array} column @param {boolean} isBefore */
	const only = (column, isBefore) =>
		column.map((value, total) =>
			(sides[labels[total]] === 'before') === isBefore ? value / (isBefore ? runs : 1) : 0,
		);
	const before = { count: only(count, true), weight: only(weight, true) };
	return { count: only(count, false), weight: only(weight, false), before };
}

/** @param {number[]} whole @param {boolean} normalize @returns {Comparison} */
export function comparisonOf(whole, normalize, groupSize = 1, runs = 1) {
	const normalized = normalize && whole[WEIGHT] > 0 && whole[OLD_WEIGHT] > 0;
	return {
		whole,
		normalized,
		groupSize,
		runs,
		scale: normalized ? whole[WEIGHT] / whole[OLD_WEIGHT] : 1,
	};
}

/**
 * @param {Comparison} comparison @param {number[]} amounts @param {number} spread See spreadOf().
 * @returns {{before: number, after: number, significant: boolean}} Weights on one scale.
 */
export function changeOf({ whole, normalized, groupSize, runs, scale }, amounts, spread = 0) {
	/** The mean weight of a sample. @param {number} weight @param {number} count */
	function mean(weight, count) {
		const known = amounts[count] && amounts[weight] ? amounts : whole;
		return known[count] ? known[weight] / known[count] : 0;
	}
	const all = whole[WEIGHT] || whole[OLD_WEIGHT] || 1;
	const after = amounts[WEIGHT];
	const before = amounts[OLD_WEIGHT] * scale;
	const oldSample = (mean(OLD_WEIGHT, OLD_COUNT) * scale) / runs;
	const a = mean(WEIGHT, COUNT) || oldSample;
	const b = oldSample || a;

	// Had nothing changed, both sides would estimate one weight, with Poisson noise.
	const pooled = after * b + before * a;
	// That is too little where a few heavy samples face light ones.
	let variance = Math.max(pooled, after * a + before * b);
	// Shares of a fixed whole are binomial.
	if (normalized && variance > 0) variance *= 1 - pooled / (a + b) / all;
	variance = groupSize * variance + spread * before ** 2;
	const square = (after - before) ** 2;
	const significant =
		variance > 0 && square > NOISE_LIMIT ** 2 * variance && square > 1e-24 * after ** 2;
	return { before, after, significant };
}

/**
 * @param {import('./tree.js').Tree} tree @param {import('./tree.js').Sum[]} sums
 * @param {Comparison} comparison
 */
export function differenceSize(tree, sums, { scale }) {
	const before = sums[OLD_WEIGHT].self;
	return sumUp(
		tree,
		sums[WEIGHT].self.map((after, node) => after + before[node] * scale),
	);
}
