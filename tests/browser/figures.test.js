// SPDX-License-Identifier: GPL-2.0-only
// Figures that stand together share one base, and the screen names it.
import assert from 'node:assert/strict';
import { PLAIN, svgOfComparison, svgOfFolded, svgOfRecording } from './inputs.js';
import { chart, drag, isGrey, tooltipAt } from './time-pointer.js';
import { burstsRecording } from './time-recordings.js';
import { viewerTest } from './viewer.js';

viewerTest("a thread's bursts are measured by that thread", async (open, box) => {
	const file = svgOfRecording(box, burstsRecording(box));
	const viewer = await open(file, '?threads=2&range=2.9-3.9&versus=1.9-2.9');
	assert.ok((await viewer.frames()).every(isGrey));
	await viewer.hover('collect');
	assert.match(
		await viewer.text('#tooltip'),
		/Before 100.00% 51 .* After 100.00% 53 .* Change 0.00% .* 100% is 51 samples \(51 ms\) before, 53 samples \(53 ms\) after$/,
	);
	await viewer.load(file, '?threads=2&range=0.5-2.9&versus=1.9-2.1');
	assert.equal((await viewer.frame('collect')).title, 'collect (51 samples, 100.00%; 0.00%)');
	await viewer.button('Before');
	assert.match(await viewer.text('#summary'), /before: 51 samples/);

	await viewer.load(file, '?threads=2&range=1.9-2.9');
	assert.match(
		await viewer.text('#steps'),
		/^only compactor \(101\) .* 1.1% of the profile is left/,
	);
});

viewerTest(
	'a box of the chart is one answer, and a click keeps all its samples',
	async (open, box) => {
		const viewer = await open(
			svgOfRecording(box, burstsRecording(box)),
			'?time=chart&threads=2',
		);
		for (const seconds of [6.05, 6.2, 6.3, 6.45, 6.6])
			assert.equal(
				await tooltipAt(viewer, chart(seconds, 2)),
				'collect 616 ms, at 6-6.62 s 600 samples',
			);
		await drag(viewer, chart(6.3, 2), chart(6.3, 2));
		assert.match(await viewer.text('#summary'), /\D600 samples/);
	},
);

viewerTest('after a step, Change is still After minus Before', async (open, box) => {
	const viewer = await open(
		svgOfComparison(box, 'a 400\nb 400\nc 200\n', 'a 300\nb 100\nc 600\n'),
	);
	await viewer.act('c', 'Drop samples with this function');
	await viewer.page.fill('#search', 'b');
	assert.match(await viewer.text('.finder'), /^Matched: 25.0% after, 50.0% before, of all/);
	await viewer.hover('a');
	assert.match(
		await viewer.text('#tooltip'),
		/^a Before 50.00% 400 samples After 75.00% 300 samples Change \+25.00%/,
	);
});

viewerTest('what grew leads the table, though its callees did the work', async (open, box) => {
	const lines = (grown, shrunk) =>
		Array.from(
			{ length: 30 },
			(_, at) => `main;grew;part${at} ${grown}\nmain;shrank${at % 3} ${shrunk}\n`,
		).join('');
	const viewer = await open(
		svgOfComparison(box, lines(100, 300), lines(168, 232)),
		'?view=table',
	);
	assert.match((await viewer.rows())[0], /^0.00% \+17.00% .* grew$/);
	await viewer.page.click('th[aria-sort=descending] button');
	assert.match((await viewer.rows())[0], /^-5.67% -5.67% .* shrank\d$/);
});

viewerTest('the share of a search has a steady base, which is named', async (open, box) => {
	const viewer = await open(svgOfFolded(box, `${PLAIN}main;left;thin;inner 0.1\n`), '?s=inner');
	const matched = async () =>
		`${await viewer.text('#matched')} ${await viewer.text('#matched-base')}`;
	await viewer.click('left');
	await viewer.press('n n');
	assert.equal(await viewer.zoomed(), 'thin');
	assert.equal(await matched(), 'Matched: 75.0% of left');
	await viewer.go(-1);
	assert.equal(await viewer.zoomed(), 'left');
	await viewer.press('3');
	await viewer.click('inner', { group: 'callees' });
	assert.equal(await matched(), 'Matched: 35.0% of all');
});

viewerTest('notices give the shares of the event that is shown', async (open, box) => {
	const app = box.image('app', ['main', 'work']);
	const data = box.synth(`
		event name=cpu-clock sample=callchain
		event name=page-faults sample=callchain
		comm name=app
		${app.mmap}
		mmap2 path=/gone/libx.so start=0x900000 size=4096
		sample period=5 chain=${app.chain('main;work')} repeat=80
		sample period=5 chain=u,0x900010,${app.at('main')} repeat=20
		sample event=page-faults period=1 chain=${app.chain('main;work')} repeat=10
		sample event=page-faults period=1 chain=u,0x900010,${app.at('main')} repeat=30`);
	const viewer = await open(svgOfRecording(box, data));
	await viewer.press('o');
	assert.match(await viewer.text('#popup'), / 20.0% [^.]*without symbols: .gone.libx.so\./);
	await viewer.press('e');
	assert.match(await viewer.text('#popup'), / 75.0% [^.]*without symbols: .gone.libx.so\./);
	assert.match(await viewer.text('#popup'), /In cpu-clock: 80.0% [^.]*without debug info/);
});

viewerTest('one sample is "1 sample", but in the titles that scripts read', async (open, box) => {
	const viewer = await open(svgOfFolded(box, 'a 1\n'));
	await viewer.hover('a');
	assert.equal(await viewer.text('#details'), 'Function: a (1 sample, 100.00%)');
	assert.doesNotMatch(await viewer.text('header'), /samples/);
	assert.doesNotMatch(await viewer.text('#tooltip'), /samples/);
	assert.equal((await viewer.frame('a')).title, 'a (1 samples, 100.00%)');
});
