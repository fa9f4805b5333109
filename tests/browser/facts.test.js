// SPDX-License-Identifier: GPL-2.0-only
// What the recording says beyond its samples reaches the viewer.
import assert from 'node:assert/strict';
import { svgOfRecording } from './inputs.js';
import { viewerTest } from './viewer.js';

/** A run of `command` that has 75 samples, `step` ns apart, and whatever `more` adds. */
function run(box, command, step, more = '') {
	const app = box.image('app', ['main', 'work']);
	return box.synth(`
		header hostname=host cmdline=perf,record,${command}
		event name=cpu-clock sample=callchain
		event name=branch-misses sample=callchain
		comm name=app
		${app.mmap}
		sample event=cpu-clock step=${step} chain=${app.chain('main;work')} repeat=75
		${more}`);
}

viewerTest(
	'each side of a comparison has its own command, length and notices',
	async (open, box) => {
		const old = svgOfRecording(box, run(box, './old', 1e6, 'lost count=25'));
		const viewer = await open(svgOfRecording(box, run(box, './new', 2e6), ['--diff', old]));
		await viewer.button('Before');
		assert.match(
			await viewer.text('#summary'),
			/before: 75 samples.*over 74 ms.*perf record .\/old$/,
		);
		await viewer.press('o');
		assert.match(
			await viewer.text('#popup'),
			/^RECORDING: BEFORE .* .\/old duration .* before: 25.0% .*lost/,
		);
		assert.match((await viewer.saved('static SVG')).text, /.\/old.*before: 25.0% .*lost/);
		await viewer.press('= o');
		assert.match(
			await viewer.text('#summary'),
			/after: 75 samples.*over 148 ms.*perf record .\/new$/,
		);
		assert.doesNotMatch(await viewer.text('#popup'), /lost|.\/old/);
	},
);

viewerTest('an event without samples is mentioned', async (open, box) => {
	const viewer = await open(svgOfRecording(box, run(box, './app', 1e6)), '#event=branch-misses');
	assert.equal(await viewer.page.textContent('option:disabled'), 'branch-misses: no samples');
	assert.match(await viewer.text('#ignored'), /no samples of that event/);
});
