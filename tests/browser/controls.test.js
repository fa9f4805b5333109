// SPDX-License-Identifier: GPL-2.0-only
// Controls act on what is shown, names can be seen and found, and nothing is ignored in silence.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { COMMAND, parseSvg } from '../perf/harness.js';
import {
	LOWER_BOUND,
	PLAIN,
	SHOP,
	serverRecording,
	svgOfComparison,
	svgOfFolded,
	svgOfRecording,
} from './inputs.js';
import { cell, drag, moveTo, tooltipAt, track } from './time-pointer.js';
import { burstsRecording } from './time-recordings.js';
import { viewerTest } from './viewer.js';

viewerTest('a name is found as any view shows it, and as it is pasted', async (open, box) => {
	const viewer = await open(svgOfFolded(box, SHOP));
	async function matched(text) {
		await viewer.page.fill('#search', text);
		return viewer.text('#matched');
	}
	for (const text of [
		'std::_Rb_tree::_M_lower_bound',
		'_Rb_tree<>::_M_lower_bound',
		LOWER_BOUND,
		'bound(int',
	])
		assert.equal(await matched(text), 'Matched: 18.0%', text);
	await viewer.press('Escape S');
	assert.equal(await matched(LOWER_BOUND), 'Matched: 18.0%');
});

viewerTest('my code, a namespace or all matches take one step', async (open, box) => {
	const viewer = await open(svgOfFolded(box, SHOP), '?colors=own');
	const folded = async () => (await viewer.saved('folded')).text;
	const filtered = (option) =>
		box.output([COMMAND, '--format=folded', option, box.write('in', SHOP)]);
	assert.equal(await viewer.text('#legend'), 'my code system and libraries');
	await viewer.button('My code only');
	assert.equal(await folded(), filtered('--own-code'));
	assert.equal(await viewer.text('#legend'), 'my code');
	await viewer.press('m');
	await viewer.act('std::sort<int*>', 'Hide namespace std');
	assert.equal(await folded(), filtered('--hide=^std::'));
	await viewer.page.fill('#search', 'hash|write');
	await viewer.button('Matches');
	await viewer.button('Hide all matches');
	assert.equal(await folded(), filtered('--hide=^std::|hash|write'));
	await viewer.button('Remove all');
	assert.equal(await folded(), filtered('--sort=name'));
});

viewerTest('each view saves itself, and says what it is', async (open, box) => {
	const file = box.write(
		'my run.svg',
		fs.readFileSync(svgOfRecording(box, serverRecording(box))),
	);
	const steps = JSON.stringify(
		['serve', 'sys_write', 'x'.repeat(300)].map((name) => ['hide', 'function', name]),
	);
	const viewer = await open(file, `?reverse=1&steps=${steps}&range=0-0.02&s=main`, {
		width: 640,
	});
	await viewer.click('compress');
	const { name, text } = await viewer.saved('static SVG');
	assert.equal(name, 'my run-view.svg');
	const picture = await open(box.write('saved.svg', text), '', { ready: '#frames' });
	const words = await picture.page.textContent('svg');
	for (const part of [
		/hide serve · hide sys_write · hide x{300} · time 0-0.02 s/,
		/Bottom-up/,
		/Zoomed to compress/,
		/Search main: matched 100% of compress/,
		/without debug info/,
	])
		assert.match(words, part);
	assert.match(await picture.page.textContent('#legend'), /user.*match/);
	assert.ok(
		await picture.page.$$eval('text', (texts) =>
			texts.every((each) => each.getBoundingClientRect().right <= 640),
		),
	);

	await viewer.load(svgOfFolded(box, PLAIN), '?view=table&s=^i');
	assert.match(
		(await viewer.saved('table')).text,
		/\n +Self +Total {2}Function\n350 {2}35.00% {2}350 {2}35.00% {2}inner\n 50 {3}5.00% {3}50 {3}5.00% {2}idle\n$/,
	);
	await viewer.press('3');
	assert.equal(
		(await viewer.saved('callers as')).text,
		'inner;left;main 300\ninner;right;main 50\n',
	);
	assert.match(
		(await viewer.saved('static SVG')).text,
		/Callers of inner.*left \(300 .*Callees of inner.*inner \(100 /,
	);

	await viewer.load(svgOfComparison(box, 'a 3\n', 'a 5\n'), '?side=before');
	const before = (await viewer.saved('static SVG')).text;
	assert.match(before, />before: 3 samples · from .*old.folded/);
	assert.equal(parseSvg(before)[1].samples, 3);
	await viewer.act('a', 'Drop samples');
	assert.deepEqual(await viewer.saved('static SVG'), { name: undefined, text: undefined });
	assert.match(await viewer.text('#toast'), /nothing was saved/);
	await viewer.press('= = v');
	assert.doesNotMatch(await viewer.text('#popup'), /Colours/);
});

viewerTest('an address that cannot be applied says so', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box)));
	const plain = [await viewer.text('nav'), await viewer.counts()];
	const asked =
		'range=3-1 range=2 range=50-60 versus=rest side=Before side=before fn=nope event=branch-misses weight=x by=cpus threads=9 time=x view=x sort=x colors=x reverse=0 steps=x order=x';
	for (const parameter of [...asked.split(' '), 'serach']) {
		await viewer.page.evaluate(
			(hash) =>
				new Promise((done) => {
					addEventListener('hashchange', () => done(), { once: true });
					location.hash = hash;
				}),
			parameter,
		);
		assert.ok(
			(await viewer.text('#ignored')).startsWith(`${parameter} is ignored: `),
			parameter,
		);
		assert.deepEqual([await viewer.text('nav'), await viewer.counts()], plain, parameter);
		assert.equal(await viewer.text('#steps'), '');
	}
});

viewerTest(
	'threads have lifetimes, and the heat map zooms and ends with the recording',
	async (open, box) => {
		const file = svgOfRecording(box, burstsRecording(box));
		const viewer = await open(file, '?time=threads');
		assert.match(await tooltipAt(viewer, track(-0.1, 0)), /^app \(100, main\) Seen at 0-12 s/);
		await viewer.press('t');
		assert.match(
			await viewer.text('.threads'),
			/app 100 main Only 0-12 s .* compactor 101 Only 2-6.6 s/,
		);

		await viewer.load(file, '?time=heat');
		await moveTo(viewer, cell(3, 500));
		await viewer.page.keyboard.down('Control');
		await viewer.page.mouse.wheel(0, -240);
		await viewer.page.waitForURL(/window=1.75-7.75/);
		await viewer.page.keyboard.up('Control');

		await viewer.load(svgOfRecording(box, serverRecording(box)), '?time=heat');
		assert.equal(await tooltipAt(viewer, cell(0, 500)), '');
		await drag(viewer, cell(0, 900), cell(0, 0));
		assert.match(await viewer.text('#steps'), /^time 0-0.023 s/);
	},
);

viewerTest('the greatest change is not cut off on a phone', async (open, box) => {
	const file = svgOfComparison(box, 'old 50\n', 'new 50\n');
	const { page } = await open(file, '?view=table', { width: 390 });
	const cells = await page.$$eval('td.change', (all) =>
		all.map((cell) => `${cell.textContent} ${cell.scrollWidth - cell.clientWidth}`),
	);
	assert.deepEqual(cells, ['+100.00% 0', '+100.00% 0', '-100.00% 0', '-100.00% 0']);
});

viewerTest('names and source lines are the last to give way', async (open, box) => {
	const file = svgOfRecording(box, box.record([box.compile('tree.c')]));
	const viewer = await open(file, '', { width: 390, isMobile: true });
	assert.equal(await viewer.page.evaluate(() => innerWidth), 390);
	const widthOf = async (selector) =>
		(await viewer.page.locator(selector).first().boundingBox()).width;
	for (const query of ['view=table', 'view=sandwich&fn=render']) {
		for (const compared of ['', '&range=0-0.1&versus=rest']) {
			await viewer.load(file, `?${query}${compared}`);
			for (const width of [390, 640, 820, 960]) {
				await viewer.page.setViewportSize({ width, height: 800 });
				const parts = [
					'td.name',
					...(query.includes('fn') && !compared
						? ['td.source', '.sandwich .scroller']
						: []),
				];
				for (const part of parts)
					assert.ok(
						(await widthOf(part)) >= 200,
						`${part} of ${query}${compared} at ${width}`,
					);
			}
		}
	}
});
