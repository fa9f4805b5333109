// SPDX-License-Identifier: GPL-2.0-only
// Unusual profiles from end to end, in both browsers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { COMMAND, parseSvg } from '../perf/harness.js';
import { PLAIN, SHOP, svgOfComparison, svgOfFolded, svgOfRecording } from './inputs.js';
import { BUSY, IDLE, colourAt, drag, isGrey, samples, strip, tooltipAt, track } from './time-pointer.js';
import { napRecording, phasesRecording } from './time-recordings.js';
import { crossBrowserTest } from './viewer.js';

crossBrowserTest('it zooms, searches, goes back and reloads', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN), '?s=inner');
	assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
	await viewer.click('left');
	assert.equal(await viewer.counts(), 'all 1,000; main 950; left 400; inner 300; inner 100');
	await viewer.go(-1);
	assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
	await viewer.go(1);
	await viewer.page.reload();
	await viewer.page.waitForSelector('#app');
	assert.equal(await viewer.text('#matched'), 'Matched: 75.0%');
	await viewer.press('c');
	await viewer.page.waitForSelector('#toast > div');
	assert.equal(await viewer.page.textContent('#toast'), 'Copied the name');
	await viewer.press('3');
	assert.equal(await viewer.counts('callers'), 'left 400; main 400');
});

crossBrowserTest('time off the CPU is a span, which a range cuts', async (open, box) => {
	const viewer = await open(svgOfRecording(box, napRecording(box), ['--wall']), '?time=threads');
	const points = [track(0.5, 0), track(0.2, 1), track(0.5, 1), track(0.8, 1)];
	const colours = await Promise.all(points.map((point) => colourAt(viewer, point)));
	assert.deepEqual(colours, [BUSY, BUSY, IDLE, BUSY]);
	assert.match(await tooltipAt(viewer, track(0.5, 1)), /s Off CPU: 100% of the time$/);
	await drag(viewer, track(0.5, 1), track(1, 1));
	assert.match((await viewer.frame('[asleep]')).title, /25\.00%/);
});

crossBrowserTest('a coarse timeline says so, and its noise is not painted', async (open, box) => {
	const viewer = await open(svgOfRecording(box, phasesRecording(box), ['--timeline=600']));
	assert.match(await viewer.text('#time'), /Coarse: \d+(\.\d)? ms slices/);
	assert.deepEqual(await samples(viewer, 'all compile'), [16800, 2000]);
	await drag(viewer, strip(0), strip(1.9));
	await viewer.press('p');
	await drag(viewer, strip(10), strip(12));
	assert.ok(Math.abs((await samples(viewer, 'emit')) - 2000) < 100);
	assert.ok(!isGrey(await viewer.frame('emit')));

	await drag(viewer, strip(6), strip(8));
	await viewer.press('p');
	await drag(viewer, strip(8), strip(10));
	const leaves = (await viewer.frames()).filter(({ name }) =>
		/^(lex|alloc|copy|hash)$/.test(name),
	);
	assert.deepEqual(leaves.map(isGrey), [true, true, true, true]);
});

crossBrowserTest('hundreds of threads and of processes have one name', async (open, box) => {
	const app = box.image('app', ['main']);
	const sample = (ids, repeat = 1) => `sample ${ids} period=1000000 step=1000000 repeat=${repeat} chain=${app.chain('main')}`;
	const lines = ['event name=cpu-clock sample=callchain', 'comm pid=10 name=server', app.mmap, sample('pid=10', 200)];
	for (let tid = 100; tid < 500; tid++) lines.push(`comm pid=10 tid=${tid} name=pool`, sample(`pid=10 tid=${tid}`));
	for (let pid = 1000; pid < 1400; pid++) lines.push(`comm pid=${pid} name=cc1`, app.mmap, sample(`pid=${pid}`));
	const viewer = await open(svgOfRecording(box, box.synth(lines.join('\n'))), '?time=threads');
	assert.match(await viewer.counts(), /^all 1,000; cc1 400; pool 400; server 200;/);
	assert.match(await tooltipAt(viewer, track(-0.1, 0)), /^server \(10, main\)/);
	await viewer.page.$eval('.sheet', (sheet) => (sheet.scrollTop = 20 * 700));
	await viewer.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
	assert.match(await tooltipAt(viewer, track(-0.05, 0)), /^cc1 \(1299\)/);

	await viewer.press('t');
	await viewer.button('By process');
	assert.equal((await viewer.frame('server-10')).title, 'server-10 (600 samples, 60.00%)');
	assert.match(await viewer.text('.process'), /^server 10 .* 60.00%$/);
	await viewer.page.locator('.process button').first().click();
	assert.match(await viewer.text('#steps'), /^only process server \(10\)/);
	await viewer.page.getByPlaceholder('Find by name or id').pressSequentially('1399');
	await viewer.button('Only');
	assert.equal(await viewer.counts(), 'all 1; cc1-1399 1; main 1');
});

crossBrowserTest('comparisons agree with the picture, however they were made', async (open, box) => {
	const [before, after] = ['top;work 100\ntop;rest 600\n', 'top;work 400\ntop;rest 600\n'];
	const counts = 'top;work 100 400\ntop;rest 600 600\n';
	const cases = [
		[svgOfComparison(box, before, after, ['--negate']), '14.29%', '+25.71%', 'blue'],
		[svgOfComparison(box, before, after, ['--no-normalize']), '10.00%', '+30.00%', 'red'],
		[svgOfFolded(box, counts), '10.00%', '+30.00%', 'red'],
		[svgOfFolded(box, counts, ['--negate']), '10.00%', '-30.00%', 'blue'],
	];
	const viewer = await open(cases[0][0]);
	for (const [file, share, change, hue] of cases) {
		await viewer.load(file);
		const { title, fill } = await viewer.frame('work');
		const printed = parseSvg(fs.readFileSync(file)).find(({ name }) => name === 'work');
		assert.deepEqual([title, fill], [printed.title, printed.fill]);
		await viewer.press('2');
		const row = (await viewer.rows()).find((text) => text.endsWith('work'));
		assert.equal(row, `${change} ${change} 100 ${share} 400 40.00% work`);
		assert.equal(await viewer.page.getAttribute('tr:has-text("work") td', 'class'), `change ${hue}`);
	}
});

crossBrowserTest('perf flame reads saved folded text as the graph that was shown', async (open, box) => {
	const viewer = await open(svgOfFolded(box, SHOP), '?short=1&collapse=1');
	const titles = async () => (await viewer.frames()).map(({ title }) => title);
	async function assertReadBack() {
		const [shown, { text }] = [await titles(), await viewer.saved('folded')];
		assert.equal(box.output([COMMAND, '--format=folded', box.write('saved', text)]), text);
		await viewer.load(svgOfFolded(box, text));
		assert.deepEqual(await titles(), shown);
	}
	await assertReadBack();
	await viewer.press('b');
	await assertReadBack();
	await viewer.load(svgOfComparison(box, 'a;b 100\na;gone 400\n', 'a;b 700\na;new 300\n'));
	await assertReadBack();
});
