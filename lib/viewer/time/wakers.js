// SPDX-License-Identifier: GPL-2.0-only
// The chosen sleep in the threads' tracks: the arrow from its waker, and the step to that thread.
import { formatTime } from '../data/format.js';
import { model } from '../data/model.js';
import { setState, state } from '../data/state.js';
import { threadName } from '../data/threads.js';
import { intervalText } from '../data/timeline.js';
import { hasWakes, lastSleepIn, sleepOf, wakerRows } from '../data/wakes.js';

export function chosenSleep() {
	const isShown = state.time === 'threads' && state.sleep && hasWakes(model.profile);
	return isShown ? sleepOf(model.profile, +state.sleep) : null;
}

/** @param {import('../data/wakes.js').Sleep} sleep */
export function sleepText({ thread, interval, waker, tid }) {
	const ending = waker ? `woken by ${waker}${tid < 0 ? '' : ` (${tid})`}` : 'never woken';
	const length = formatTime(interval[1] - interval[0]);
	return `${threadName(model.profile, thread)} slept ${length}, ${ending}`;
}

/** The waker's threads, if there is a sleep whose waker has a track. */
export function chosenWaker() {
	const sleep = chosenSleep();
	const rows = sleep ? wakerRows(model.profile, sleep) : [];
	return sleep && rows.length ? { sleep, rows } : null;
}

/** Has the graph show what the waker did during the sleep, and chooses its own last sleep there. */
export function goToWaker() {
	const chosen = chosenWaker();
	if (!chosen) return;
	const { sleep, rows } = chosen;
	setState({
		threads: rows.join('.'),
		range: intervalText(sleep.interval, 1),
		versus: '',
		sleep: `${lastSleepIn(model.profile, rows, sleep.interval)?.entry ?? ''}`,
	});
}

/**
 * Outlines the chosen sleep, and draws an arrow to its end: from the waker's track, or else from
 * the waker's name.
 *
 * @param {import('./canvas.js').TimeCanvas} canvas @param {import('./canvas.js').TimeArea} area
 *   The tracks.
 * @param {(thread: number) => number | undefined} middleOf The height of a thread's bars.
 */
export function drawChosenSleep(canvas, area, middleOf) {
	const { pen, ink } = canvas;
	const sleep = chosenSleep();
	const [box] = sleep ? area.boxesOf(sleep.interval) : [];
	const y = sleep ? middleOf(sleep.thread) : undefined;
	if (!sleep || !box || y === undefined) return;
	const x = box[0] + box[2];
	const [from] = wakerRows(model.profile, sleep).flatMap((row) => middleOf(row) ?? []);
	const tail = from ?? y - 13;
	const way = Math.sign(y - tail);
	const tip = y - way * 4;

	pen.save();
	pen.beginPath();
	pen.rect(0, area.box[1], canvas.width, area.box[3]);
	pen.clip();
	pen.strokeStyle = pen.fillStyle = ink.text;
	pen.lineWidth = 1.5;
	pen.setLineDash([]);
	pen.strokeRect(box[0], y - 4, box[2], 8);
	if (sleep.waker && sleep.interval[1] <= (area.shown?.[1] ?? 0)) {
		canvas.fill('text', [x - 1, Math.min(tail, tip), 2, Math.abs(tip - tail)]);
		pen.beginPath();
		pen.moveTo(x, tip);
		for (const side of [-4, 4]) pen.lineTo(x + side, tip - way * 7);
		pen.fill();
		const isLeft = x > canvas.width / 2;
		if (from === undefined)
			canvas.write(sleep.waker, x + (isLeft ? -8 : 8), y - 10, 'text', isLeft ? 'right' : 'left');
	}
	pen.restore();
}
