// SPDX-License-Identifier: GPL-2.0-only
// The time views, by real drags and keys. time-recordings.js says what happens when.
import assert from 'node:assert/strict';
import { svgOfFolded, svgOfRecording } from './inputs.js';
import { BUSY, MATCH, cell, chart, colourAt, drag, isGrey, moveTo, pixelAt, samples, strip, tooltipAt, track } from './time-pointer.js';
import { phasesRecording } from './time-recordings.js';
import { viewerTest } from './viewer.js';

const openPhases = (open, box, query, args) =>
	open(svgOfRecording(box, phasesRecording(box), args), query);

viewerTest('a dragged range refolds the graph, the table and the search', async (open, box) => {
	const viewer = await openPhases(open, box, '?s=collect');
	assert.match(await viewer.text('#matched'), /4\.8%/);
	await drag(viewer, strip(5), strip(3));
	assert.deepEqual(
		await samples(viewer, 'all parse compile emit collect'),
		[3200, 1000, 1000, 0, 200],
	);
	assert.match(await viewer.text('#matched'), /6\.3%/);
	assert.doesNotMatch(await viewer.text('#time'), /Coarse|Only/);

	await drag(viewer, strip(5), strip(7));
	assert.deepEqual(await samples(viewer, 'parse compile emit'), [1000, 2000, 1000]);
	await viewer.page.waitForURL(/range=3-7/);
	await viewer.go(-1);
	await viewer.button('Functions');
	assert.match((await viewer.rows())[0], /6\.25% .*collect/);

	await viewer.button('Graph');
	await drag(viewer, strip(9), strip(9));
	assert.deepEqual(await samples(viewer, 'all'), [16800]);
});

viewerTest('a link restores a range, and a damaged one shows the whole', async (open, box) => {
	const file = svgOfRecording(box, phasesRecording(box));
	assert.deepEqual(await samples(await open(file, '?range=4-4.25&time=heat'), 'all'), [500]);
	const damaged = await open(file, '?range=9-x&time=what&versus=1&window=5-1&track=77');
	assert.deepEqual(await samples(damaged, 'all'), [16800]);
});

viewerTest('the strip shows when a match or the selected function ran', async (open, box) => {
	const viewer = await openPhases(open, box);
	const colours = (...times) => Promise.all(times.map((time) => colourAt(viewer, strip(time))));
	assert.equal(await tooltipAt(viewer, strip(3.2)), '3.2 s 200% of a CPU');
	await viewer.click('compile');
	assert.deepEqual(await colours(3.9, 4.1, 5.9, 6.1), [BUSY, MATCH, MATCH, BUSY]);
	await viewer.page.fill('#search', 'collect');
	assert.deepEqual(await colours(3.45, 3.55, 4.1, 10.55), [BUSY, MATCH, BUSY, BUSY]);
	await viewer.button('Heat map');
	assert.equal(await colourAt(viewer, cell(7, 540)), MATCH);
	assert.notEqual(await colourAt(viewer, cell(7, 440)), MATCH);
	const opacity = async (ms) => (await pixelAt(viewer, cell(7, ms)))[3];
	assert.ok((await opacity(440)) - (await opacity(800)) > 80, 'two CPUs are darker than one');
});

viewerTest('the heat map has seconds across and their offsets up', async (open, box) => {
	const viewer = await openPhases(open, box, '?time=heat');
	assert.equal(await tooltipAt(viewer, cell(3, 200)), '3.2-3.22 s 200% of a CPU');
	assert.equal(await tooltipAt(viewer, cell(3, 800)), '3.8-3.82 s 100% of a CPU');
	await drag(viewer, cell(4, 580), cell(3, 500));
	assert.deepEqual(await samples(viewer, 'parse compile collect'), [500, 600, 200]);
	await viewer.button('Zoom in');
	assert.equal(await tooltipAt(viewer, cell(1, 200)), '4.2-4.22 s 200% of a CPU');
});

viewerTest('tracks show each thread or CPU, zoom, and choose a thread', async (open, box) => {
	const viewer = await openPhases(open, box, '?time=cpus');
	assert.match(await tooltipAt(viewer, track(0.1, 0)), /^CPU 0 at 1\.\d+ s 100% of a CPU$/);
	assert.match(await tooltipAt(viewer, track(0.1, 1)), /^CPU 1 at 1\.\d+ s 0% of a CPU$/);
	await viewer.button('By thread');
	await drag(viewer, track(0.5, 1), track(1, 0));
	assert.deepEqual(await samples(viewer, 'compile emit'), [0, 6000]);
	await viewer.button('Zoom in');
	assert.match(await tooltipAt(viewer, track(0.05, 1)), /^server \(101\) at 6\.\d+ s 100%/);
	await drag(viewer, track(-0.1, 1), track(-0.1, 1));
	assert.deepEqual(await samples(viewer, 'all server'), [2400, 2400]);
});

viewerTest('a range is compared with the rest, or with another', async (open, box) => {
	const viewer = await openPhases(open, box);
	await drag(viewer, strip(4), strip(6));
	await viewer.button('Compare with the rest');
	assert.equal((await viewer.frame('compile')).title, 'compile (2,000 samples, 62.50%; +62.50%)');
	await viewer.button('Before');
	assert.deepEqual(await samples(viewer, 'all compile'), [13600, 0]);
	await viewer.button('Difference');

	await viewer.button('Pin as baseline');
	await drag(viewer, strip(7), strip(9));
	assert.match((await viewer.frame('compile')).title, /-62\.50%/);
	assert.ok(isGrey(await viewer.frame('collect')));

	await viewer.page.keyboard.down('Shift');
	await drag(viewer, strip(2), strip(4));
	assert.match((await viewer.frame('parse')).title, /-62\.50%/);
});

viewerTest('the flame chart is in order of time, and pans and zooms', async (open, box) => {
	const viewer = await openPhases(open, box, '', ['--flamechart']);
	assert.equal(await viewer.page.isVisible('main'), false);
	assert.equal(await tooltipAt(viewer, chart(1, 2)), 'parse 4 s, at 0-4 s 4,000 samples');
	await drag(viewer, chart(5, 2), chart(5, 2));
	assert.match(await tooltipAt(viewer, chart(0.1, 2)), /^compile 2 s, at 4-6 s/);
	await drag(viewer, chart(9, 2), chart(3, 2));
	assert.match(await tooltipAt(viewer, chart(6.1, 2)), /^emit/);
	assert.match(await viewer.text('#steps'), /time 5-7 s/);
	await moveTo(viewer, chart(6, 2));
	await viewer.page.mouse.wheel(0, -240);
	await viewer.page.waitForURL(/range=5\.5-6\.5/);

	await viewer.button('Zoom out');
	await viewer.page.getByLabel('Thread', { exact: true }).selectOption('server (101)');
	assert.match(await tooltipAt(viewer, chart(3.55, 3)), /^collect 100 ms, .* 100 samples$/);
	assert.equal(await tooltipAt(viewer, chart(3.8, 0)), '');
	assert.equal(await colourAt(viewer, chart(3.8, 0)), '0,0,0');
	assert.notEqual(await colourAt(viewer, chart(3.55, 3)), '0,0,0');
});

viewerTest('the margins beside the plots have nothing to tell or click', async (open, box) => {
	const viewer = await openPhases(open, box, '?time=threads');
	assert.equal(await tooltipAt(viewer, [100, 45]), '');
	await viewer.button('Flame chart');
	assert.equal(await tooltipAt(viewer, strip(-0.05)), '');
	assert.equal(await tooltipAt(viewer, strip(1, 66)), '');
	await drag(viewer, strip(1, 66), strip(1, 66));
	assert.equal(await tooltipAt(viewer, chart(1, 2)), 'parse 4 s, at 0-4 s 4,000 samples');
});

viewerTest('samples that weigh nothing are counted in the strip too', async (open, box) => {
	const app = box.image('app', ['main']);
	const data = box.synth(`
		event name=cpu-clock sample=callchain
		comm name=app
		${app.mmap}
		sample period=0 step=1000000 repeat=12000 chain=${app.chain('main')}`);
	const viewer = await open(svgOfRecording(box, data));
	assert.deepEqual(await samples(viewer, 'main'), [12000]);
	assert.match(await tooltipAt(viewer, strip(3.2)), /^3\.2 s 1,000(\.\d+)? samples a second$/);
});

viewerTest('folded text is charted in the order of its lines', async (open, box) => {
	const viewer = await open(svgOfFolded(box, 'm;z 30\nm;a 60\nm;z 30\n', ['--flamechart']));
	const tips = [];
	for (const x of [2, 6, 10]) tips.push(await tooltipAt(viewer, strip(x, 4 + 18 + 9)));
	assert.deepEqual(tips, ['z 30 samples', 'a 60 samples', 'z 30 samples']);
	await drag(viewer, strip(6, 31), strip(6, 31));
	assert.equal(await tooltipAt(viewer, strip(1, 31)), 'a 60 samples');
	await viewer.button('Merged');
	assert.equal(await viewer.counts(), 'all 120; m 120; a 60; z 60');
});

viewerTest('keys choose, move and compare ranges, and change the view', async (open, box) => {
	const viewer = await openPhases(open, box);
	const after = async (keys) => (await viewer.press(keys), viewer.text('#steps'));
	assert.match(await after('+ +'), /^time 4\.5-7\.5 s/);
	assert.match(await after('{ ]'), /^time 2\.1-5\.1 s/);
	assert.match(await after('- r'), /^time 0\.6-6\.6 s × against the rest/);
	assert.match(await after('p }'), /^time 0-1\.2 s × against 0\.6-6\.6 s/);
	await viewer.press('\\ T');
	assert.equal(await viewer.text('#time [aria-pressed=true]'), 'By thread');
	await viewer.press('>');
	assert.match(await tooltipAt(viewer, chart(3.2, 0)), /^server/);
});

viewerTest('without a timeline, or in a comparison, there are no time views', async (open, box) => {
	const data = phasesRecording(box);
	const old = svgOfRecording(box, data, ['--timeline=0']);
	for (const file of [old, svgOfRecording(box, data, ['--diff', old])]) {
		const viewer = await open(file, '?range=1-2');
		assert.equal(await viewer.page.locator('#time').count(), 0);
		assert.deepEqual(await samples(viewer, 'all'), [16800]);
	}
});
