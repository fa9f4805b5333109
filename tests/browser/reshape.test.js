// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { PLAIN, serverRecording, svgOfFolded, svgOfRecording } from './inputs.js';
import { viewerTest } from './viewer.js';

viewerTest('focus, hide and drop are steps that can be removed in any order', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.act('inner', 'Focus on this function');
	assert.equal(
		await viewer.counts(),
		'all 350; main 350; left 300; right 50; inner 300; inner 50; inner 100',
	);
	await viewer.act('left', 'Hide this function');
	assert.equal(
		await viewer.counts(),
		'all 350; main 350; inner 300; right 50; inner 100; inner 50',
	);
	await viewer.act('right', 'Drop samples with this function');
	assert.equal(await viewer.counts(), 'all 300; main 300; inner 300; inner 100');
	assert.equal(
		await viewer.text('#steps'),
		'focus inner × hide left × drop right × 30.0% of the profile is left Remove all',
	);
	await viewer.button('Remove focus inner');
	assert.equal(await viewer.counts(), 'all 500; idle 50; main 450; inner 300; inner 100');
	await viewer.press('R');
	assert.equal(await viewer.counts(), 'all 500; idle 50; main 450; inner 300');
	await viewer.button('Remove collapse recursion');
	await viewer.press('u u');
	assert.equal(await viewer.page.isVisible('#steps'), false);
});

viewerTest('the zoom outlasts the hiding of an ancestor, and short names', async (open, box) => {
	const text = 'main;void a<int>(int);x(long) 3\nmain;void a<char>(char);y 2\nmain;b 5\n';
	const viewer = await open(svgOfFolded(box, text));
	await viewer.click('void a<int>(int)');
	await viewer.act('main', 'Hide this function');
	assert.equal(await viewer.counts(), 'all 10; void a<int>(int) 3; x(long) 3');
	await viewer.button('View');
	await viewer.tick('Short names');
	assert.equal(await viewer.counts(), 'all 10; a 5; x 3; y 2');
	await viewer.press('Escape d');
	assert.equal(await viewer.counts(), 'all 5; b 5');
});

viewerTest('an image is focused on, hidden or dropped', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box), ['--by=none']));
	await viewer.act('compress', 'Hide libz.so');
	assert.equal(await viewer.counts(), 'all 85; main 85; serve 50; sys_write 10');
	await viewer.act('sys_write', 'Drop samples with [kernel.kallsyms]');
	assert.equal(await viewer.counts(), 'all 75; main 75; serve 40');
	await viewer.go(-2);
	await viewer.act('sys_write', 'Focus on [kernel.kallsyms]');
	assert.equal(await viewer.counts(), 'all 10; main 10; serve 10; write 10; sys_write 10');
	await viewer.press('D');
	assert.match(await viewer.text('main'), /No samples are left/);
});

viewerTest('events are chosen and never added', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box)));
	assert.equal((await viewer.frame('worker')).title, 'worker (15 samples, 30.00%)');
	await viewer.button('View');
	await viewer.tick('Weigh all samples alike');
	assert.equal((await viewer.frame('worker')).title, 'worker (15 samples, 17.65%)');
	await viewer.page.getByLabel('Event').selectOption('page-faults');
	assert.equal(await viewer.counts(), 'all 7; client 7; main 7');
});

viewerTest('threads show their shares, and are chosen, split and merged', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box), ['--by=cpu,comm']));
	const { page } = viewer;
	assert.match(
		await viewer.counts(),
		/^all 85; cpu0 50; cpu1 35; server 50; client 20; worker 15;/,
	);
	await viewer.button('Threads');
	assert.equal(
		(await viewer.text('.threads')).replace(/[\d.-]+ s /g, ''),
		'server 10 Only 80.00% server 10 main Only 50.00% worker 11 Only 30.00% client 20 Only 20.00%',
	);
	await viewer.tick('Split by cpu');
	await page.click('#popup button:text-is("By thread")');
	assert.match(
		await viewer.counts(),
		/^all 85; client-20\/20 20; server-10\/10 50; worker-10\/11 15;/,
	);
	await viewer.button('Merged');
	await viewer.tick('worker');
	assert.match(await viewer.counts(), /^all 70; main 70; serve 50; write 20;/);
	await page.getByPlaceholder('Find by name or id').pressSequentially('cli');
	await viewer.button('Only');
	assert.equal(await viewer.counts(), 'all 20; main 20; write 20');
	await viewer.button('Remove only client (20)');
	assert.match(await viewer.counts(), /^all 85;/);
});
