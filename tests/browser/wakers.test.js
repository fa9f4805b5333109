// SPDX-License-Identifier: GPL-2.0-only
// Walks a chain of wakers in the threads' tracks.
import assert from 'node:assert/strict';
import { CHAIN_OF_WAKERS, schedule } from '../perf/schedule.js';
import { svgOfRecording } from './inputs.js';
import { colourAt, drag, tooltipAt, track } from './time-pointer.js';
import { viewerTest } from './viewer.js';

/** The recording runs from 10 to 53 ms. Its tracks are those of 100, 200 and 300. */
const at = (ms, row) => track((ms - 10) / 43, row);

viewerTest('an arrow leads from the waker, and a step goes there', async (open, box) => {
	const file = svgOfRecording(box, schedule(box, CHAIN_OF_WAKERS), ['--wakers']);
	const viewer = await open(file, '?time=threads');
	const hint = () => viewer.text('#time .hint');
	const [x, y] = at(50, 0);
	const between = () => colourAt(viewer, [x, y + 12]);
	const blank = await between();

	assert.match(await tooltipAt(viewer, at(40, 0)), /woken by producer \(200\)/);
	await drag(viewer, at(40, 0), at(40, 0));
	assert.match(await hint(), /^app slept 40(\.0+)? ms, woken by producer \(200\)$/);
	assert.notEqual(await between(), blank);

	await viewer.button('Go to the waker');
	assert.match(await hint(), /^producer slept 19(\.0+)? ms, woken by producer \(300\)$/);
	assert.doesNotMatch(await viewer.counts(), /consume/);

	await viewer.press('W');
	assert.match(await hint(), /^producer slept 8(\.0+)? ms, woken by \[interrupt\]$/);
	assert.doesNotMatch(await viewer.text('#time'), /Go to the waker/);

	await viewer.page.waitForURL(/range=0.001-0.02/);
	await viewer.go(-1);
	assert.match(await hint(), /woken by producer \(300\)$/);
});

viewerTest('a link to a sleep that is none shows no arrow', async (open, box) => {
	const file = svgOfRecording(box, schedule(box, CHAIN_OF_WAKERS), ['--wakers']);
	const viewer = await open(file, '?time=threads&sleep=1e9');
	assert.match(await viewer.text('#time .hint'), /^Click a sleep/);
});
