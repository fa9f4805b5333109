// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { launchBrowser, PROGRAMS } from '../browser/browsers.js';
import { convert, HOSTILE, recording, STACKS } from './exports.js';
import { scenario, skip } from './harness.js';
import { CHAIN_OF_WAKERS, schedule } from './schedule.js';

/** Runs in DevTools: the self time of each stack of each thread, by its trace engine. */
async function readTrace(text) {
	const { TraceModel } = await import('./models/trace/trace.js');
	const model = TraceModel.Model.createWithAllHandlers();

	await model.parse(JSON.parse(text).traceEvents);

	const parsed = model.parsedTrace();
	const threads = {};

	for (const process of (parsed.data ?? parsed).Renderer.processes.values()) {
		for (const { name, tree } of process.threads.values()) {
			const stacks = threads[name] = {};
			const visit = (node, above) => {
				const stack = [...above, node.entry.name];

				if (node.selfTime)
					stacks[stack.join(';')] = (stacks[stack.join(';')] ?? 0) + node.selfTime / 1000;
				node.children.forEach((child) => visit(child, stack));
			};

			tree.roots.forEach((root) => visit(root, []));
		}
	}
	return threads;
}

/** Runs in DevTools: the slices that each flow joins. */
async function readFlows(text) {
	const { TraceModel } = await import('./models/trace/trace.js');
	const model = TraceModel.Model.createWithAllHandlers();

	await model.parse(JSON.parse(text).traceEvents);

	const parsed = model.parsedTrace();

	return (parsed.data ?? parsed).Flows.flows.map((flow) => flow.map(({ name, tid, ts }) => `${name} of ${tid} at ${ts}`));
}

const slices = (text) => JSON.parse(text).traceEvents.filter(({ ph }) => ph === 'X');

scenario('chrome: DevTools gives each thread its stacks and times', async (box) => {
	if (!PROGRAMS.chromium)
		skip('chromium is not installed');

	const data = recording(box);
	const browser = await launchBrowser();

	try {
		const page = await browser.newPage();

		await page.goto('devtools://devtools/bundled/devtools_app.html');
		for (const args of [[], ['--timeline=0']])
			assert.deepEqual(await page.evaluate(readTrace, convert(box, data, 'chrome', args).stdout), STACKS);
	} finally {
		await browser.close();
	}
});

scenario('chrome: samples in a row are one slice, and a pause ends it', (box) => {
	const all = slices(convert(box, recording(box), 'chrome').stdout);
	const spans = (name) => all.filter((slice) => slice.name === name).map(({ ts, dur, args }) => [ts, dur, args.samples]);

	assert.deepEqual(spans('main'), [[0, 7000, 7]]);
	assert.deepEqual(spans(HOSTILE), [[7000, 2000, 2], [20000, 1000, 1]]);
	assert.equal(all.find(({ name }) => name === 'sys_write').cat, 'Kernel');
});

scenario('chrome: an event that is no time keeps its weight', (box) => {
	const { stdout } = convert(box, recording(box, { twoEvents: true }), 'chrome', ['--event=page-faults']);

	assert.deepEqual(slices(stdout).map(({ name, dur, args }) => [name, dur, args.weight]),
		[['run', 2000, 100], ['bad\ufffd\x1b[2Jbyte', 2000, 100]]);
});

scenario('chrome: too many slices are thinned, with a notice, and keep their total', (box) => {
	const app = box.image('app', ['a', 'b', 'c']);
	const chain = (name) => app.chain(Array(100).fill(name));
	const data = box.synth(`
		event sample=callchain period=250000
		comm name=app
		${app.mmap}
		${['a', 'b', 'c', 'c'].map((name) => `sample chain=${chain(name)}\n`).join('').repeat(1700)}`);
	const { stdout, notices } = convert(box, data, 'chrome');
	const all = slices(stdout);

	assert.match(notices[0].text, /one stack in 2/);
	assert.ok(all.length <= 500000);
	assert.equal(all.reduce((sum, { args }) => sum + args.samples, 0), 100 * 6800);
});

scenario('chrome: DevTools links each waker to the end of the sleep', async (box) => {
	if (!PROGRAMS.chromium)
		skip('chromium is not installed');

	const { stdout } = convert(box, schedule(box, CHAIN_OF_WAKERS), 'chrome', ['--wakers']);
	const browser = await launchBrowser();

	try {
		const page = await browser.newPage();

		await page.goto('devtools://devtools/bundled/devtools_app.html');
		assert.deepEqual((await page.evaluate(readFlows, stdout)).sort().reverse(), [
			['wake of 300 at 19999', '[runnable] of 200 at 20000'],
			['wake of 200 at 39999', '[runnable] of 100 at 40000'],
		]);
	} finally {
		await browser.close();
	}
});
