// SPDX-License-Identifier: GPL-2.0-only
// Every figure that is shown or saved, and the base that it is a share of.
// "Amounts" are indexed by WEIGHT and COUNT and, in a difference, by OLD_WEIGHT and OLD_COUNT.
import { OLD_WEIGHT, WEIGHT, totalOf } from './boxes.js';
import { baselineRuns, changeOf, comparisonOf } from './change.js';
import {
	countText,
	formatChange,
	formatCount,
	formatFraction,
	formatRoughShare,
	formatShare,
	formatTime,
} from './format.js';
import {
	countOf,
	eventOf,
	graphOf,
	isScalable,
	markedTotals,
	model,
	searchMeter,
	setting,
} from './model.js';
import { shortName } from './short-name.js';
import { spreadOf } from './spread.js';
import { threadLabel } from './threads.js';

/** Whether weights say more than the counts of samples do. */
function hasWeights() {
	return !model.bySamples && eventOf(model.event).unit !== 'samples';
}

/** @param {number} weight In the unit of the event that is shown. */
export function formatWeight(weight) {
	const { unit, scale } = eventOf(model.event);
	if (!hasWeights()) return countText(model.bySamples ? weight : weight / scale, 'sample');
	return unit === 'nanoseconds' ? formatTime(weight) : `${formatCount(weight / scale)} ${unit}`;
}

/** @param {number} weight In few enough characters for a column. */
export function briefWeight(weight) {
	const { unit, scale } = eventOf(model.event);
	if (hasWeights() && unit === 'nanoseconds') return formatTime(weight);
	const value =
		(model.bySamples ? weight : weight / scale) * (hasWeights() ? 1 : +setting('factor', '1'));
	return value < 1e7
		? formatCount(value)
		: value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
}

/** @param {number[]} amounts */
export function samplesText(amounts) {
	const count = countOf(amounts) * +setting('factor', '1');
	const name = setting('countname', 'samples');
	return name === 'samples' ? countText(count, 'sample') : `${formatFraction(count)} ${name}`;
}

/** @param {number[]} amounts */
export function amountText(amounts) {
	return samplesText(amounts) + (hasWeights() ? ` (${formatWeight(amounts[WEIGHT])})` : '');
}

/** @param {number} weight As a share of all that is shown, or of --total; in a difference, of after. */
function shareOf(weight) {
	const whole = model.all[WEIGHT] || model.all[OLD_WEIGHT];
	return whole ? (weight / whole) * model.filled : 0;
}

/** Names the base of shareOf(). */
export function baseText() {
	const { all, filled, comparison, side } = model;
	/** @param {number} from @param {string} name */
	const ofSide = (from, name) =>
		`${amountText(all.slice(from).map((each) => each / filled))} ${name}`.trim();
	const [before, after] = [OLD_WEIGHT, WEIGHT];
	if (!comparison) return `100% is ${ofSide(after, side)}`;
	if (comparison.normalized)
		return `100% is ${ofSide(before, 'before')}, ${ofSide(after, 'after')}`;
	return `100% is ${all[WEIGHT] ? ofSide(after, 'after') : ofSide(before, 'before')}`;
}

/** @param {number} weight @param {number} side WEIGHT or OLD_WEIGHT: where it is from. */
export function shareText(weight, side = WEIGHT) {
	const scale = side === OLD_WEIGHT ? (model.comparison?.scale ?? 1) : 1;
	return formatShare(shareOf(weight * scale), 1);
}

export function isNegated() {
	return model.profile.settings.has('negate');
}

/** As in flamegraph.pl, --negate says that text with two counts has them the other way round. */
function isSignFlipped() {
	return isNegated() && !isScalable();
}

/** Whether growth is blue. */
export function areColoursSwapped() {
	return isNegated() && !isSignFlipped();
}

/**
 * @param {number[]} amounts Of a difference. @param {number} symbol Whose they are.
 * @param {'self' | 'total'} part @returns `share` is after minus before.
 */
export function changeIn(amounts, symbol, part = 'total') {
	const comparison = /** @type {import('./change.js').Comparison} */ (model.comparison);
	const change = changeOf(comparison, amounts, spreadOf(symbol, part, comparison.normalized));
	const share = shareOf(change.after - change.before) * (isSignFlipped() ? -1 : 1);
	return { ...change, share, text: formatChange(share, 1) };
}

/** How the total of a difference changed, whether or not the sides are scaled. */
export function totalChangeText() {
	const { all, profile } = model;
	const { before, after, significant } = changeOf(
		comparisonOf(all, false, 1, baselineRuns(profile)),
		all,
		spreadOf(0, 'total', false),
	);
	const percent = (100 * Math.abs(after - before)) / before;
	const growth = before
		? `${after < before ? '-' : '+'}${formatCount(percent, +(percent < 10))}%`
		: 'new';
	return before || after ? `total ${growth}${significant ? '' : ', within noise'}` : '';
}

/** Whether it is "all", and holds all. @param {import('./boxes.js').Graph} graph @param {import('./boxes.js').Box} box */
export function isWhole(graph, box) {
	return !box.symbol && graph.fold === model.fold;
}

/**
 * @param {import('./boxes.js').Graph} graph @param {import('./boxes.js').Box} box
 * @param {boolean} forScripts Just as in the static picture, where one sample is "1 samples".
 */
export function frameTitle(graph, box, forScripts = false) {
	const total = totalOf(graph, box);
	const isAll = isWhole(graph, box);
	const factor = +setting('factor', '1');
	const number = (countOf(total) * factor) / (isAll ? model.filled : 1);
	const hasFractions = factor % 1 || eventOf(model.event).scale > 1;
	const count = hasFractions ? formatFraction(number) : formatCount(number, 0);
	const samples = `${count} ${setting('countname', 'samples')}`;
	const change = model.comparison ? `; ${changeIn(total, box.symbol).text}` : '';
	const share = isAll ? '100%' : shareText(total[WEIGHT]) + change;
	const text = samples === '1 samples' && !forScripts ? '1 sample' : samples;
	return `${model.symbols.name[box.symbol]} (${text}, ${share})`;
}

/**
 * @param {{symbol: number, total: number[], self: number[]}} subject
 * @returns {string[][]} Rows of a label, a share and more.
 */
export function figureRows({ symbol, total, self }) {
	/** @param {string} label @param {number[]} amounts */
	const row = (label, amounts, side = WEIGHT) => [
		label,
		shareText(amounts[side], side),
		samplesText(amounts.slice(side)),
		hasWeights() ? formatWeight(amounts[side]) : '',
	];
	/** @param {string} label @param {'self' | 'total'} part */
	function changeRow(label, part) {
		const { share, significant, text } = changeIn({ total, self }[part], symbol, part);
		return [label, text, share && !significant ? 'within noise' : ''];
	}
	if (!model.comparison) return [row('Total', total), row('Self', self)];
	const sides = [row('Before', total, OLD_WEIGHT), row('After', total)];
	return [...sides, changeRow('Change', 'total'), changeRow('Self change', 'self')];
}

/** How much the steps, the range and the choice of threads have left; empty if they left all. */
export function leftText() {
	const share = formatRoughShare(model.all[WEIGHT], model.unfiltered);
	return share === '100%' ? '' : `${share} of the profile is left`;
}

/** @typedef {{share: string, base: string}} Matched How much is in a match, and of what. */

/** @param {import('./boxes.js').Graph} graph @param {import('./boxes.js').Box} box @returns {Matched} */
export function matchedInBox(graph, box) {
	/** @param {number} side */
	const share = (side) =>
		formatRoughShare(
			searchMeter(graph, graph.fold.sums[side])?.(box) ?? 0,
			totalOf(graph, box)[side],
		);
	const name =
		box.symbol || isWhole(graph, box)
			? shortName(model.symbols.name[box.symbol])
			: 'this graph';
	return {
		share: share(WEIGHT),
		base: `${model.comparison ? `after, ${share(OLD_WEIGHT)} before, ` : ''}of ${name}`,
	};
}

export function matchedInAll() {
	const graph = graphOf(0, false);
	return matchedInBox(graph, graph.root);
}

/** @param {number} thread */
export function matchedInThread(thread) {
	const { profile, shown, columns } = model;
	const marked = markedTotals();
	let [part, whole] = [0, 0];
	columns[WEIGHT].forEach((weight, total) => {
		if (!shown[total] || profile.totals.thread[total] !== thread) return;
		whole += weight;
		if (marked?.[total]) part += weight;
	});
	return { share: formatRoughShare(part, whole), base: `of ${threadLabel(profile, thread)}` };
}
