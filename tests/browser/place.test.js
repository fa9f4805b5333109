// SPDX-License-Identifier: GPL-2.0-only
// The user's place survives every change of view.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { parseSvg } from '../perf/harness.js';
import { PLAIN, SHOP, serverRecording, svgOfFolded, svgOfRecording } from './inputs.js';
import { chart, drag, strip } from './time-pointer.js';
import { phasesRecording } from './time-recordings.js';
import { viewerTest } from './viewer.js';

const selected = (viewer) => viewer.page.textContent('#selection .name');

/** The names from the root to the zoomed frame. */
async function zoomPath(viewer) {
	const frames = await viewer.frames();
	const callers = frames.filter(({ kind }) => kind.includes('parent')).map(({ name }) => name);
	return [...callers.slice(1), await viewer.zoomed()].join(';');
}

viewerTest('Bottom-up turns the zoom over, and Top-down restores it', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.click('right');
	await viewer.press('ArrowUp');
	await viewer.button('Bottom-up');
	assert.match(await viewer.counts(), /^all 500; Other 200; inner 50; right 250; right 200;/);
	assert.equal((await viewer.frame('all')).title, 'all (500 samples, 50.00%)');
	assert.equal(await viewer.text('#steps'), 'within right ×');
	assert.equal(await selected(viewer), 'Other');
	await viewer.button('Top-down');
	assert.equal(await zoomPath(viewer), 'main;right');
	await viewer.press('b 0');
	await viewer.click('inner');
	await viewer.press('b');
	assert.equal(
		await viewer.counts(),
		'all 350; main 350; left 300; right 50; inner 300; inner 50; inner 100',
	);
});

viewerTest('the zoom stays on its function, or else on the nearest caller', async (open, box) => {
	const viewer = await open(svgOfFolded(box, SHOP));
	const after = async (keys) => (await viewer.press(keys), zoomPath(viewer));
	await viewer.act('shop::total(int)', 'Hide this function');
	await viewer.click('shop::hash<char>(char)');
	assert.equal(await after('u'), 'main;shop::total(int);shop::hash<char>(char)');
	assert.equal(await after('d'), 'main');
	assert.match(await viewer.text('#ignored'), /zoomed to is not in this view/);

	await viewer.press('u 0 I');
	await viewer.click('shop::total(int)');
	await viewer.click('shop::hash<int>(int)');
	assert.equal(
		await after('I'),
		'main;shop::total(int);std::map<int, shop::Cart>::at;shop::hash<int>(int)',
	);
	await viewer.click('shop::hash<int>(int)');
	assert.equal(await after('S'), 'main;shop::total;std::map::at;shop::hash');
	await viewer.click('std::map::at');
	assert.equal(await after('S'), 'main;shop::total(int);std::map<int, shop::Cart>::at');
	assert.equal(await after('I'), 'main;shop::total(int)');
	assert.equal(await after('I'), 'main;shop::total(int);std::map<int, shop::Cart>::at');
});

viewerTest('source lines and root frames come and go under the zoom', async (open, box) => {
	const viewer = await open(svgOfRecording(box, box.record([box.compile('tree.c')])));
	await viewer.click('render');
	await viewer.press('L');
	assert.match(await zoomPath(viewer), /;main:tree.c:\d+;render:tree.c:\d+$/);
	await viewer.press('3');
	assert.match(await selected(viewer), /^render:tree.c:\d+$/);
	await viewer.press('L');
	assert.equal(await selected(viewer), 'render');

	await viewer.load(svgOfRecording(box, serverRecording(box)), '?s=^write$');
	await viewer.press('n Enter t');
	await viewer.page.click('#popup button:text-is("By thread")');
	assert.equal(await zoomPath(viewer), 'client-20/20;main;write');
});

viewerTest('the chosen function stays chosen, in links too', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.press('ArrowUp ArrowUp');
	await viewer.page.waitForURL(/sel=\w+\.\w+/);
	await viewer.page.reload();
	assert.equal(await selected(viewer), 'right');
	await viewer.page.click('#controls button:text-is("Callers and callees")');
	assert.equal(await viewer.counts('callers'), 'right 500; main 500');
	await viewer.press('h h');
	assert.equal(await viewer.text('#steps'), 'hide right ×');
	assert.equal(await viewer.text('#ignored'), 'right is not in this view.');
	await viewer.press('u');
	assert.equal(await selected(viewer), 'right');

	await viewer.click('Other', { group: 'callees' });
	await viewer.press('Shift+Tab Shift+Tab');
	while (!(await viewer.page.evaluate(() => document.activeElement.closest('#functions'))))
		await viewer.press('Shift+Tab');
	await viewer.press('ArrowUp');
	assert.equal(await viewer.counts('callees'), 'inner 350; inner 100');
});

viewerTest('in the table, keys reach every row, and a hidden one passes on', async (open, box) => {
	const lines = Array.from({ length: 3000 }, (_, at) => `f${at} ${5000 - at}\n`);
	const viewer = await open(svgOfFolded(box, lines.join('')), '?view=table');
	async function after(keys) {
		await viewer.press(keys);
		const { y } = await viewer.page.locator('[aria-selected=true]').boundingBox();
		assert.ok(y > 100 && y < 640, `after ${keys}, the row is at ${y}`);
		return selected(viewer);
	}
	assert.equal(await after('ArrowDown ArrowDown h'), 'f2');
	assert.match(await after('PageDown'), /^f[12]\d$/);
	assert.equal(await after('End'), 'f2999');
	assert.equal(await after('d'), 'f2998');
	assert.match(await after('PageUp '.repeat(6).trim()), /^f2[89]\d\d$/);
	assert.equal(await after('Home'), 'f0');
});

viewerTest(
	'time views leave the root in sight, and a new comparison shows its difference',
	async (open, box) => {
		const deep = box.image('deep', ['f']);
		const data = box.synth(`
		event name=cpu-clock period=1000000 sample=callchain
		comm name=deep
		${deep.mmap}
		sample step=100000000 repeat=121 chain=u,${deep.at('f')}*60`);
		const viewer = await open(svgOfRecording(box, data));
		const { y } = await viewer.frame('all');
		for (const label of ['Heat map', 'By thread', 'Activity']) {
			await viewer.button(label);
			await viewer.page.evaluate(
				() =>
					new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
			);
			assert.equal((await viewer.frame('all')).y, y, label);
		}
		await drag(viewer, strip(2), strip(4));
		await viewer.press('r = r r');
		assert.match(await viewer.text('#legend'), /^new grew/);
	},
);

viewerTest('the chart acts on itself, and Graph leads back', async (open, box) => {
	const viewer = await open(
		svgOfRecording(box, phasesRecording(box), ['--flamechart']),
		'?s=compile&colors=weight',
	);
	assert.equal(await viewer.text('#matched'), 'Matched: 16.7%');
	assert.equal(await viewer.text('#matched-base'), 'of builder (100, main)');
	assert.equal(await viewer.text('#legend'), 'user match');
	assert.doesNotMatch(await viewer.text('nav'), /Bottom-up|↓/);
	const address = await viewer.address();
	await viewer.press('b i w n Enter ArrowUp ArrowLeft');
	assert.equal(await viewer.address(), address);
	await viewer.press('+ ArrowRight');
	assert.match(await viewer.text('#steps'), /^time 4.2-10.2 s/);
	await viewer.press('0');

	const { text } = await viewer.saved('static SVG');
	assert.match(text, />Flame chart of builder \(100, main\), 0-12 s</);
	assert.match(
		text,
		/<title>compile \(2,000 samples, 2 s, at 4-6 s\)<.title><rect [^>]*x="412\./,
	);
	assert.deepEqual(await viewer.saves(), ['Save as a static SVG']);

	const { x, y } = await viewer.page.locator('#time canvas').boundingBox();
	await viewer.page.mouse.click(x + chart(1, 2)[0], y + chart(1, 2)[1], { button: 'right' });
	await viewer.press('d');
	assert.equal(await viewer.page.isVisible('#popup'), false);
	await viewer.button('Graph');
	assert.match(await viewer.counts(), /^all 12,800; builder 8,000;/);
});

viewerTest("flamegraph.pl's links zoom", async (open, box) => {
	const file = svgOfFolded(box, PLAIN);
	const { x, y } = parseSvg(fs.readFileSync(file)).find(({ title }) =>
		title.startsWith('inner (50 '),
	);
	const viewer = await open(file, `?x=${x}&y=${y}&s=left`);
	assert.equal(await zoomPath(viewer), 'main;right;inner');
	await viewer.press('0');
	await viewer.go(-1);
	assert.equal(await zoomPath(viewer), 'main;right;inner');
	await viewer.load(file, '?x=5&y=9999');
	assert.match(await viewer.text('#ignored'), /^x and y are ignored/);
});
