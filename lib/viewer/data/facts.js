// SPDX-License-Identifier: GPL-2.0-only
// The recording's facts and notices, as they hold for the event and the side that are shown.
import { OLD_WEIGHT } from './boxes.js';
import { baselineRuns } from './change.js';
import { FUNCTION_UNNAMED } from './decode.js';
import { amountText, totalChangeText } from './figures.js';
import { formatRoughShare, formatTime } from './format.js';
import { eventOf, model, sumOfEvent } from './model.js';
import { remember } from './remember.js';
import { state } from './state.js';

/** The kind of notice about code without names, by the kind of its image. */
const UNNAMED_KINDS = ['symbols', 'kernel-symbols', 'jit-map'];
const MOST_NAMED_IMAGES = 3;

/**
 * Beside the facts of both its runs together, --diff stores each run's own, under keys that begin
 * with its side. Two ranges of time have no such facts, being of one recording.
 *
 * @returns {string} How the keys of the facts to be shown begin.
 */
function factPrefix() {
	return model.side && model.profile.facts.has('baseline') ? `${model.side} ` : '';
}

/** @param {string} key */
function factText(key) {
	const value = model.profile.facts.get(key) ?? '';
	if (key.endsWith('duration') && +value) return formatTime(+value);
	const date = key.endsWith('date') && +value && new Date(+value / 1e6).toJSON();
	return date ? `${date.slice(0, 10)} ${date.slice(11, 19)} UTC` : value;
}

/** @returns {string[][]} Keys and values. */
export function shownFacts() {
	const prefix = factPrefix();
	/** @param {string} key */
	const isShown = (key) =>
		(/^(before|after) /.exec(key)?.[0] ?? '') === prefix && !/^partial$| notices$/.test(key);
	return [...model.profile.facts.keys()]
		.filter(isShown)
		.map((key) => [key.slice(prefix.length), factText(key)]);
}

/** @returns {string[]} What is shown, in a line. */
export function summaryWords() {
	const { all, comparison, side } = model;
	/** @param {string} key */
	const fact = (key) => factText(factPrefix() + key);
	const runs = baselineRuns(model.profile);
	const name = comparison ? 'after' : side;
	const words = [
		eventOf(model.event).name,
		comparison && `before: ${amountText(all.slice(OLD_WEIGHT))}`,
		(name && `${name}: `) + amountText(all),
		(comparison || side === 'before') && runs > 1 && `before is the mean of ${runs} runs`,
		comparison?.normalized && 'normalised',
		comparison && !state.versus && totalChangeText(),
		!state.range && fact('duration') && `over ${fact('duration')}`,
		fact('host'),
		factText('baseline') && `${side === 'before' ? 'from' : 'against'} ${factText('baseline')}`,
		fact('command'),
	];
	return words.flatMap((word) => word || []);
}

/** @param {import('./decode.js').Notice} notice One of UNNAMED_KINDS. @returns It, for the shown event. */
function recountUnnamed(notice) {
	const { totals, stacks, locations, frames, functions, images, strings } = model.profile;
	const kind = UNNAMED_KINDS.indexOf(notice.kind);
	const weights = new Float64Array(images.length);
	totals.stack.forEach((stack, total) => {
		if (totals.event[total] !== model.event) return;
		const fn = frames.function[locations.frame[stacks.location[stack]]];
		if (functions.flags[fn] & FUNCTION_UNNAMED && images.kind[functions.image[fn]] === kind)
			weights[functions.image[fn]] += totals.weight[total];
	});
	/** @param {number} image */
	const pathOf = (image) => strings[images.path[image]] || 'addresses with no mapping';
	const heaviest = [...weights.keys()]
		.filter((image) => weights[image] && !pathOf(image).startsWith('[vdso'))
		.sort((a, b) => weights[b] - weights[a]);
	const list = heaviest.slice(0, MOST_NAMED_IMAGES).map(pathOf).join(', ');
	return {
		...notice,
		part: heaviest.reduce((sum, image) => sum + weights[image], 0),
		whole: sumOfEvent(totals.weight),
		cause: `${notice.cause.split(':')[0]}: ${list}${heaviest.length > MOST_NAMED_IMAGES ? ' and others' : ''}`,
	};
}

/**
 * A stored share is of the event that the graph opened on, which shows in its whole. For another
 * event it is counted again where the profile allows, and otherwise names its own.
 *
 * @returns {(import('./decode.js').Notice & {owner: string})[]}
 */
function noticesOfEvent() {
	const { profile, events, event } = model;
	const wholes = events.map((row) =>
		events.length > 1 ? sumOfEvent(profile.totals.weight, row) : 0,
	);
	return profile.notices.flatMap((notice) => {
		const rows = events.filter((_, at) => notice.whole && wholes[at] === notice.whole);
		if (!rows.length || rows.includes(event)) return { ...notice, owner: '' };
		if (!UNNAMED_KINDS.includes(notice.kind))
			return { ...notice, owner: `In ${eventOf(rows[0]).name}: ` };
		const recounted = recountUnnamed(notice);
		return recounted.part ? { ...recounted, owner: '' } : [];
	});
}

/** @returns {{lead: string, cause: string, remedy: string}[]} The gravest first. */
export function shownNotices() {
	const { profile, event } = model;
	const partial = profile.facts.get('partial');
	const prefix = factPrefix();
	const notices = prefix
		? factText(`${prefix}notices`)
				.split('\n')
				.filter(Boolean)
				.map((cause) => ({ lead: `${model.side}: `, cause, remedy: '' }))
		: remember('notices', [profile, event], noticesOfEvent).map(
				({ owner, part, whole, cause, remedy }) => ({
					lead: owner + (whole > 0 ? `${formatRoughShare(part, whole)} ` : ''),
					cause: `${cause}. `,
					remedy,
				}),
			);
	return partial
		? [{ lead: 'Partial profile: ', cause: partial, remedy: '' }, ...notices]
		: notices;
}
