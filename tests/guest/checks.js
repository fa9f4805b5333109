// SPDX-License-Identifier: GPL-2.0-only
// What is asked of planted.c in both guests. An emulated machine is slow and misses ticks, so
// times are compared with those that the program has measured, and shares have room.
import assert from 'node:assert/strict';
import { assertLikely, assertMost, total } from '../perf/harness.js';

export const roots = (stacks) => [...new Set(Object.keys(stacks).map((stack) => stack.split(';')[0]))];

export function assertNear(actual, expected, what, room = 0.15) {
	assertLikely(Math.abs(actual / expected - 1) <= room, `${what}: ${actual}, not ${expected}`);
}

/** Of "planted spin", whose stacks begin as @start says. */
export function assertSpin(stacks, start = 'planted;.*') {
	assertMost(stacks, /;leaf(;|$)/, new RegExp(`^${start};main;spin;(hot|cold);burn;leaf`), 0.95);
	assertNear(total(stacks, /;hot;/) / total(stacks, /;spin;/), 0.75, 'the share of hot()', 0.25);
}

/** Of "planted waits": each thread's wait is as long as it says in @stdout. */
export function assertWaits({ stacks, stdout }) {
	const waits = { sleeper: 'nap', consumer: 'consume', contender: 'acquire' };
	for (const [thread, inFunction] of Object.entries(waits)) {
		const pattern = new RegExp(`^${thread};.*;${inFunction};.*\\[(asleep|runnable|preempted)\\]`);
		assertNear(total(stacks, pattern), +stdout.match(`${thread} (\\d+)`)[1], thread);
	}
}

/** The same with --wakers. @entry is where a timer's interrupt enters the kernel. */
export function assertWakers(stacks, entry) {
	const above = (thread, inFunction, waker) =>
		assertMost(
			stacks,
			new RegExp(`^${thread};.*;${inFunction};.*\\[asleep\\]`),
			new RegExp(`\\[asleep\\];.*try_to_wake_up;.*${waker}$`),
			0.95,
		);
	above('consumer', 'consume', 'pipe_write;.*;send_byte;produce;play;.*;producer');
	above('contender', 'acquire', 'futex_wake;.*;release;hold;play;.*;holder');
	above('sleeper', 'nap', `hrtimer_wakeup;.*;${entry};\\[interrupt\\]`);
	assert.equal(total(stacks, /\[asleep\].*;burn;/), 0, 'what a timer interrupts wakes nobody');
	assert.ok(total(stacks, /^consumer;.*;consume;.*;\[runnable\]$/) > 0);
}
