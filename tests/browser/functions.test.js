// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { WORKLOADS } from '../perf/harness.js';
import { PLAIN, svgOfFolded, svgOfRecording } from './inputs.js';
import { viewerTest } from './viewer.js';

const lastWords = (rows) => rows.map((row) => row.split(' ').at(-1)).join(' ');

viewerTest('the table counts recursion once, sorts and filters', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.button('Functions');
	assert.deepEqual(await viewer.rows(), [
		'350 35.00% 350 35.00% inner',
		'250 25.00% 500 50.00% right',
		'200 20.00% 200 20.00% Other',
		'100 10.00% 400 40.00% left',
		'50 5.00% 950 95.00% main',
		'50 5.00% 50 5.00% idle',
	]);
	await viewer.button('Total');
	assert.equal(lastWords(await viewer.rows()), 'main right left inner Other idle');
	await viewer.page.click('th[aria-sort=descending] button');
	assert.equal(lastWords(await viewer.rows()), 'idle Other inner left right main');
	await viewer.button('Function');
	await viewer.page.fill('#search', 't');
	assert.equal(lastWords(await viewer.rows()), 'Other left right');
});

viewerTest('scrolling reaches every function', async (open, box) => {
	const lines = Array.from({ length: 300 }, (_, at) => `f${at} ${1000 - at}\n`);
	const viewer = await open(svgOfFolded(box, lines.join('')), '?view=table');
	assert.ok((await viewer.rows()).length < 300);
	await viewer.page.hover('#functions');
	for (let turns = 0; turns < 500 && (await viewer.rows()).length < 300; turns++)
		await viewer.page.mouse.wheel(0, 2000);
	assert.match((await viewer.rows())[299], /^701 .* f299$/);
});

viewerTest('callers and callees are merged', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN), '?view=table');
	await viewer.page.click('td:text-is("inner")');
	assert.equal(
		await viewer.counts('callers'),
		'inner 350; left 300; right 50; main 300; main 50',
	);
	assert.equal(await viewer.counts('callees'), 'inner 350; inner 100');
	await viewer.press('ArrowDown');
	assert.equal(await viewer.counts('callees'), 'right 500; Other 200; inner 50');
	await viewer.click('Other', { group: 'callees' });
	assert.equal(await viewer.counts('callees'), 'right 500; Other 200');
	await viewer.press('s');
	assert.equal(await viewer.counts('callers'), 'Other 200; right 200; main 200');
});

viewerTest('a real recording has source lines and inlined frames', async (open, box) => {
	const source = fs.readFileSync(path.join(WORKLOADS, 'tree.c'), 'utf8').split('\n');
	const lineOf = (text) => `tree.c:${source.indexOf(`\t${text}`) + 1}`;
	const viewer = await open(svgOfRecording(box, box.record([box.compile('tree.c')])));
	await viewer.click('measure');
	assert.ok(
		(await viewer.text('#selection')).startsWith(
			`measure tree · ${lineOf('draw();')} · inlined`,
		),
	);
	await viewer.press('I');
	// A sample in a prologue lacks its caller, and gives a thin frame of the same name.
	const wide = (await viewer.frames()).filter(({ width }) => width > 50);
	const tops = ['main', 'render', 'draw'].map((name) => wide.find((frame) => frame.name === name).y);
	assert.deepEqual(tops, [tops[0], tops[0] - 18, tops[0] - 36]);
	await viewer.act('render', 'Show callers and callees');
	const lines = (await viewer.rows('#lines')).map((row) => row.match(/tree\.c:\d+/)[0]);
	assert.deepEqual(lines.slice(0, 2).sort(), [lineOf('layout();'), lineOf('blend();')]);
});
