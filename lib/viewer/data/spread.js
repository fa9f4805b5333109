// SPDX-License-Identifier: GPL-2.0-only
// How much several baselines differ beyond sampling, as in lib/profile/spread.c.
import { OLD_COUNT, OLD_WEIGHT } from './boxes.js';
import { baselineRuns } from './change.js';
import { model } from './model.js';
import { remember } from './remember.js';
import { labelValue } from './symbols.js';
import { sumBySymbol, sumTree } from './tree.js';

/** @param {number} run From 1. @returns {import('./tree.js').Sum[]} Its weights and counts, by symbol. */
function sumsOfRun(run) {
	const { profile, tree, symbols, shown, columns } = model;
	const isOfRun = Array.from(
		profile.labels.key,
		(_, set) => +(labelValue(profile, set, 'run') ?? 1) === run,
	);
	const counted = shown.map((flag, total) => flag & +isOfRun[profile.totals.labels[total]]);
	return [OLD_WEIGHT, OLD_COUNT].map((column) => {
		const byNode = sumTree(tree, columns[column], counted);
		const bySymbol = sumBySymbol(tree, byNode, symbols.name.length);
		bySymbol.total[0] = byNode.total[0];
		return bySymbol;
	});
}

/**
 * @param {number} symbol @param {'self' | 'total'} part @param {boolean} normalized
 * @returns {number} The variance that the runs add, over the square of the older weight.
 */
export function spreadOf(symbol, part, normalized) {
	const n = baselineRuns(model.profile);
	if (n === 1) return 0;
	const runs = remember('sums of runs', [model.fold], () =>
		Array.from({ length: n }, (_, at) => sumsOfRun(at + 1)),
	);
	let [sum, squares, sampling] = [0, 0, 0];
	for (const [weights, counts] of runs) {
		if (!weights[part][symbol]) continue;
		const value = weights[part][symbol] / (normalized ? weights.total[0] : 1);
		sum += value;
		squares += value ** 2;
		// The columns hold each run's part of the mean.
		sampling += (value ** 2 / (counts[part][symbol] * n || 1)) * (normalized ? 1 - value : 1);
	}
	const mean = sum / n;
	const excess = (squares - n * mean ** 2) / (n - 1) - sampling / n;
	// That of one run against the mean of n; and few runs tell it poorly.
	return excess > 0 ? (excess / mean ** 2) * (1 + 1 / n) * ((n + 1) / (n - 1)) ** 1.5 : 0;
}
