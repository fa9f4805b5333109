// SPDX-License-Identifier: GPL-2.0-only
// Threads and their processes: what they are called, and when they lived.
import { countText, formatCount } from './format.js';
import { remember } from './remember.js';
import { hasClock, intervalText, timeAxis } from './timeline.js';

/** @typedef {import('./decode.js').Profile} ThreadSource */

/**
 * @param {ThreadSource} profile @param {number} thread
 * @returns {{pid: number, leader: number, rows: number[]}} The leader gives it its name.
 */
export function processOf({ threads }, thread) {
	const { length, pid, tid } = threads;
	return remember('process of thread', [threads], () => {
		const byPid = new Map();
		return Array.from({ length }, (_, row) => {
			const key = row ? pid[row] : null;
			const process = byPid.get(key) ?? { pid: key ?? -1, leader: row, rows: [] };
			byPid.set(key, process);
			process.rows.push(row);
			// A thread has a row for each name that it had, and the last is the one after exec.
			if (tid[row] === pid[row]) process.leader = row;
			return process;
		});
	})[thread];
}

/** Whether it is the main one of several threads. @param {ThreadSource} profile @param {number} thread */
export function isMainThread(profile, thread) {
	const { tid } = profile.threads;
	const { pid, rows } = processOf(profile, thread);
	return pid >= 0 && tid[thread] === pid && rows.some((row) => tid[row] !== pid);
}

/** @param {ThreadSource} profile @param {number} thread */
export function threadName({ threads, strings }, thread) {
	return thread ? strings[threads.name[thread]] : '(no thread)';
}

/** @param {ThreadSource} profile @param {number} thread */
export function threadLabel(profile, thread) {
	const tid = thread ? profile.threads.tid[thread] : -1;
	const main = isMainThread(profile, thread) ? ', main' : '';
	return threadName(profile, thread) + (tid < 0 ? '' : ` (${tid}${main})`);
}

/**
 * From the first sample of these threads to the end of their last.
 *
 * @param {ThreadSource} profile @param {number[]} rows
 * @returns {import('./timeline.js').Interval | null} Null if they have no times.
 */
export function lifetimeOf(profile, rows) {
	const { timeline, totals, threads } = profile;
	if (!hasClock(profile)) return null;
	const [first, last] = remember('lifetimes', [profile], () => {
		const { start, length } = timeAxis(profile);
		const from = new Float64Array(threads.length).fill(Infinity);
		const to = new Float64Array(threads.length);
		for (let entry = 0; entry < timeline.length; entry++) {
			const thread = totals.thread[timeline.total[entry]];
			from[thread] = Math.min(from[thread], start[entry]);
			to[thread] = Math.max(to[thread], start[entry] + length[entry]);
		}
		return [from, to];
	});
	const from = rows.reduce((time, row) => Math.min(time, first[row]), Infinity);
	const to = rows.reduce((time, row) => Math.max(time, last[row]), 0);
	return from <= to ? [from, to] : null;
}

/** @param {ThreadSource} profile @param {number[]} rows @returns {string} Perhaps empty. */
export function lifetimeText(profile, rows) {
	const lifetime = lifetimeOf(profile, rows);
	return lifetime ? `${intervalText(lifetime, timeAxis(profile).end / 100)} s` : '';
}

/** @param {ThreadSource} profile @param {Uint8Array} chosen By thread. @returns {string} */
export function choiceText(profile, chosen) {
	const rows = [...chosen.keys()].filter((row) => row && chosen[row]);
	const process = processOf(profile, rows[0] ?? 0);
	if (rows.length > 1 && `${rows}` === `${process.rows}`)
		return `process ${threadName(profile, process.leader)} (${process.pid})`;
	return rows.length === 1 || rows.length === 2
		? rows.map((row) => threadLabel(profile, row)).join(', ')
		: `${formatCount(rows.length)} of ${countText(chosen.length - 1, 'thread')}`;
}
