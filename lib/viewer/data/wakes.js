// SPDX-License-Identifier: GPL-2.0-only
// Who ended which sleep, from the stacks that --wakers has put above [asleep].
import { remember } from './remember.js';
import { hasTimeViews, timeAxis } from './timeline.js';

const FUNCTION_WAKER = 2;
const LOCATION_THREAD = 2;

/** @typedef {import('./decode.js').Profile} WakeSource */

/**
 * @typedef {object} Sleep
 * @property {number} entry Of the timeline.
 * @property {number} thread
 * @property {import('./timeline.js').Interval} interval
 * @property {string} waker Its name; empty if the sleep has not ended.
 * @property {number} tid The waker's, or -1 if it is no thread.
 */

/** A coarse entry is many sleeps. @param {WakeSource} profile */
export function hasWakes(profile) {
	const { timeline, functions } = profile;
	return remember(
		'has wakes',
		[profile],
		() =>
			hasTimeViews(profile) &&
			!timeline.shift &&
			functions.flags.some((flags) => flags & FUNCTION_WAKER),
	);
}

/** @param {WakeSource} profile @param {number} entry @returns {Sleep | null} */
export function sleepOf(profile, entry) {
	const { timeline, totals, stacks, locations, frames, functions, strings } = profile;
	const { start, length, off } = timeAxis(profile);
	const total = timeline.total[entry];
	if (!off[total]) return null;
	const leaf = stacks.location[totals.stack[total]];
	const named = frames.function[locations.frame[leaf]];
	const name = strings[functions.name[named]];
	const isWoken = functions.flags[named] & FUNCTION_WAKER;
	if (!isWoken && name !== '[asleep]') return null;
	return {
		entry,
		thread: totals.thread[total],
		interval: [start[entry], start[entry] + length[entry]],
		waker: isWoken ? name : '',
		tid:
			locations.flags[leaf] & LOCATION_THREAD
				? Number(BigInt.asIntN(32, locations.offset[leaf]))
				: -1,
	};
}

/**
 * The last sleep of one of `threads` that has a part in `interval`.
 *
 * @param {WakeSource} profile @param {number[]} threads
 * @param {import('./timeline.js').Interval} interval
 */
export function lastSleepIn(profile, threads, [from, to]) {
	const { timeline, totals } = profile;
	const { start } = timeAxis(profile);
	for (let entry = timeline.length - 1; entry >= 0; entry--) {
		if (start[entry] >= to || !threads.includes(totals.thread[timeline.total[entry]])) continue;
		const sleep = sleepOf(profile, entry);
		if (sleep) return sleep.interval[1] > from ? sleep : null;
	}
	return null;
}

/**
 * The rows of the waker among the profile's threads: one for each name, first the one that it
 * had then. None if its own time is not drawn.
 *
 * @param {WakeSource} profile @param {Sleep} sleep
 */
export function wakerRows({ threads, strings }, { tid, waker }) {
	const isThen = (/** @type {number} */ row) => +(strings[threads.name[row]] === waker);
	return [...threads.tid.keys()]
		.filter((row) => row && tid > 0 && threads.tid[row] === tid)
		.sort((a, b) => isThen(b) - isThen(a));
}
