// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { buildDivide, findInstruction } from '../perf/annotation.js';
import { hex, word } from '../perf/harness.js';
import { at, CONTEXT_SWITCHES, SCHED_WAKING } from '../perf/schedule.js';
import { BASE, draw, record } from './source-recording.js';
import { crossBrowserTest, viewerTest } from './viewer.js';

/** The rows that match, each as its cells' texts; "-" is an empty cell. */
const rows = (viewer, selector) =>
	viewer.page.$$eval(selector, (found) =>
		found.map((row) =>
			[...row.children]
				.map(({ textContent }) => textContent.trim().replace(/\s+/g, ' ') || '-')
				.join(' '),
		),
	);

const hotLines = async (viewer) =>
	(await rows(viewer, '#source-lines [role=row]'))
		.filter((row) => row.includes('%'))
		.map((row) => /^(?:\S*[%-] )+\d+/.exec(row)[0]);

crossBrowserTest(
	'a double click opens the source, and lines and instructions mark each other',
	async (open, box) => {
		const file = draw(box, record(box), '--annotate');
		const viewer = await open(file);
		const { x, y } = (await viewer.frames()).findLast(({ name }) => name === 'divide');
		await viewer.page.mouse.dblclick(x + 20, y + 8);
		// Firefox's driver sends two single clicks.
		if (viewer.page.context().browser().browserType().name() !== 'chromium')
			await viewer.press('l');
		const chosen = () => rows(viewer, '#source [aria-selected=true]');
		assert.deepEqual(await chosen(), ['75.00% 75.00% - 17 sum += ~sum / divisor;']);
		assert.match(
			(await rows(viewer, '#instructions .marked')).join('\n'),
			/^75.00% 75.00% - \w+ u?div /m,
		);
		assert.match(
			await viewer.text('.source-bar'),
			/Within the zoom to divide.*just after the instruction/,
		);
		assert.equal(await viewer.page.locator('.jumps .loop').count(), 1);

		await viewer.page.locator('#instructions [role=row]', { hasText: /mul / }).click();
		const marked = [
			'- - 50.00% 9 return (value ^ value >> 13) * 0x9e3779b97f4a7c15; /* <b>&amp;</b> ]]> */',
			'- - 50.00% 18 sum = mix(sum);',
		];
		assert.deepEqual(await rows(viewer, '#source-lines .marked'), marked);
		await viewer.load(await viewer.address());
		assert.deepEqual(await rows(viewer, '#source-lines .marked'), marked);
		await viewer.press('ArrowLeft ArrowDown');
		assert.deepEqual(await chosen(), ['- - - 10 }']);
	},
);

viewerTest(
	'the figures follow the zoom, the threads, the range and the event',
	async (open, box) => {
		const file = draw(box, record(box), '--annotate');
		const viewer = await open(file);
		const hot = async (query) =>
			hotLines(await viewer.load(file, `?view=source&fn=divide${query}`));
		assert.deepEqual(await hot(''), [
			'25.00% 25.00% 50.00% 9',
			'75.00% 75.00% 50.00% 17',
			'- 25.00% 50.00% 18',
		]);
		assert.deepEqual(await hot('&threads=2'), [
			'100.00% 100.00% - 9',
			'- - 100.00% 17',
			'- 100.00% - 18',
		]);
		assert.deepEqual(await hot('&range=0-3'), ['100.00% 100.00% - 17']);
		assert.equal((await hot('&event=misses:pp'))[1], '50.00% 50.00% 75.00% 17');
		assert.doesNotMatch(await viewer.text('.source-bar'), /just after/);

		await viewer.load(file);
		await viewer.click('descend');
		await viewer.press('ArrowUp l');
		assert.deepEqual(await hotLines(viewer), [
			'- - 50.00% 9',
			'75.00% 75.00% - 17',
			'- - 50.00% 18',
		]);
		await viewer.press('0');
		assert.equal((await hotLines(viewer))[0], '25.00% 25.00% 50.00% 9');

		// An inlined function is shown where it was inlined.
		await viewer.press('Escape');
		await viewer.act('mix', 'Show source');
		assert.match((await rows(viewer, '#source [aria-selected=true]'))[0], / 9 return/);
		await viewer.button('About');
		assert.match(await viewer.text('#popup'), /Embedded source \S+src.divide.c/i);
	},
);

viewerTest('what is hidden is the own time of the line that calls it', async (open, box) => {
	const file = draw(box, record(box), '--annotate');
	const viewer = await open(file);
	const hot = async (query) => hotLines(await viewer.load(file, `?view=source&${query}`));
	const hiding = (...names) =>
		`steps=${JSON.stringify(names.map((name) => ['hide', 'function', name]))}`;
	for (const query of [hiding('mix'), 'noinline=1'])
		assert.deepEqual(await hot(`fn=divide&${query}`), [
			'75.00% 75.00% 50.00% 17',
			'25.00% 25.00% 50.00% 18',
		]);
	assert.deepEqual(await hot(`fn=descend&${hiding('divide', 'mix')}`), [
		'75.00% 75.00% 50.00% 28',
	]);
});

viewerTest('a wait is the own time of the code that waited, whoever ended it', async (open, box) => {
	const binary = buildDivide(box);
	const call = hex(BASE + binary.offset(findInstruction(box, binary, 'main', /strtol/)[0]));
	const data = box.synth(`
		build-id path=${word(binary.path)} id=${binary.id}
		${CONTEXT_SWITCHES} type=1 config=3
		${SCHED_WAKING}
		comm pid=1 name=app
		mmap2 path=${word(binary.path)} start=${hex(BASE)} size=${hex(BASE)}
		sample pid=1 ${at(10)} chain=u,${call}
		switch out preempt=0
		sample event=sched:sched_waking pid=1 tid=2 ${at(20)} chain=u,${call} .pid=1
		switch pid=1 tid=1 ${at(30)}`);
	const viewer = await open(draw(box, data, '--wakers', '--annotate'), '?view=source&fn=main');
	assert.deepEqual(await hotLines(viewer), ['100.00% 100.00% 34']);
});

viewerTest('lines of two files with one name are told apart', async (open, box) => {
	const text = fs
		.readFileSync(buildDivide(box).source, 'utf8')
		.replace('\treturn (value', `#line 17 "${box.path('other/divide.c')}"\n$&`)
		.replace('static __attribute__', `#line 12 "${box.path('src/divide.c')}"\n$&`);
	const file = draw(box, record(box, { text }), '--annotate');
	const viewer = await open(file, '?view=source&fn=divide');
	const chosen = () => rows(viewer, '#source [aria-selected=true]');
	await viewer.press('End');
	assert.deepEqual(await chosen(), ['25.00% 25.00% 50.00% 17 -']);
	await viewer.load(await viewer.address());
	assert.deepEqual(await chosen(), ['25.00% 25.00% 50.00% 17 -']);
});

viewerTest('a line belongs to its function, and one that is not there is named', async (open, box) => {
	const file = draw(box, record(box), '--annotate');
	const viewer = await open(file, '?view=source&fn=divide&line=nope.c:1');
	assert.equal(await viewer.text('#ignored'), 'nope.c:1 is not in this code.');
	assert.equal(await viewer.page.getAttribute('#search', 'placeholder'), 'Search');
	await viewer.press('Home 2 End 4');
	assert.doesNotMatch(await viewer.address(), /fn=divide|line=/);
	await viewer.press('Home 1');
	await viewer.click('descend');
	await viewer.press('4');
	assert.doesNotMatch(await viewer.address(), /line=/);
});

viewerTest('a source that is missing is named above the lists', async (open, box) => {
	const data = record(box);
	fs.rmSync(box.path('src/divide.c'));
	const viewer = await open(draw(box, data, '--annotate'), '?view=source&fn=divide');
	assert.match(await viewer.text('.source-bar'), /divide.c was not found/);
});

viewerTest('the hottest line can be read on a phone', async (open, box) => {
	const file = draw(box, record(box), '--annotate');
	const { page } = await open(file, '?view=source&fn=divide', { width: 390 });
	const { x, width } = await page.locator('#source [aria-selected=true] > :last-child').boundingBox();
	assert.ok(x + width <= 390, `it ends at ${x + width}`);
});

viewerTest('a comparison of two builds follows the lines that have moved', async (open, box) => {
	fs.renameSync(
		draw(box, record(box, { divisions: 2, name: 'old' }), '--annotate'),
		box.path('old.svg'),
	);
	const text = `\n\n\n${box.read('src/divide.c')}`;
	const viewer = await open(
		draw(box, record(box, { text }), '--diff=old.svg', '--annotate'),
		'?view=source&fn=divide',
	);
	assert.deepEqual(await hotLines(viewer), [
		'50.00% 25.00% ~-25.00% 12',
		'50.00% 75.00% ~+25.00% 20',
		'50.00% 25.00% ~-25.00% 21',
	]);
	const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
	assert.equal(await viewer.page.$$eval('[role=row] .figure', isCut), false);
	await viewer.page.selectOption('.source-bar select', { index: 1 });
	assert.equal((await hotLines(viewer))[1], '50.00% 75.00% ~+25.00% 17');
});

viewerTest('without --annotate the list of lines says how to get the code', async (open, box) => {
	const viewer = await open(draw(box, record(box)), '?view=sandwich&fn=divide');
	assert.match(await viewer.text('#lines'), /--annotate.*divide.c:17/);
	await viewer.press('l 4');
	assert.equal(await viewer.page.locator('#source').count(), 0);

	await viewer.load(
		draw(box, record(box), '--annotate', '--function=main'),
		'?view=source&fn=divide',
	);
	assert.match(await viewer.text('.source-bar'), /not embedded/);
	assert.equal((await hotLines(viewer))[1], '75.00% 75.00% 50.00% 17');
});
