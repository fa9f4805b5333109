// SPDX-License-Identifier: GPL-2.0-only
// What only perf 7.3 and later can read. check-series runs these.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FOLDED, small, SMALL, smallApp } from './fixtures.js';
import { assertNoNotice, assertNotice, PERF, scenario, skip } from './harness.js';
import { at, CONTEXT_SWITCHES, inMs, SCHED_WAKING } from './schedule.js';

function newerScenario(name, body) {
	scenario(name, (box) => {
		const [, major, minor] = box.output([PERF, '--version']).match(/(\d+)\.(\d+)/);
		if (major * 100 + +minor < 703) skip('this perf is older than 7.3');
		body(box);
	});
}

const addresses = (app, stack) => app.chain(stack).replace('u,', '');

newerScenario('--symfs takes a layout', (box) => {
	const data = small(box);
	box.write(`tree${box.path('app')}`, fs.readFileSync(box.path('app')));
	box.write('flat/app', fs.readFileSync(box.path('app')));
	fs.rmSync(box.path('app'));
	for (const symfs of ['tree,hierarchy', 'flat,flat']) {
		const perfArgs = ['--symfs', symfs];
		assert.deepEqual(box.counts(data, [], { perfArgs }), SMALL);
		// perf could have given the names. Only our own reading tells what the file lacks.
		assert.match(box.flameOk(data, FOLDED, { perfArgs }).stderr, /without debug info/);
	}
});

newerScenario('a deferred chain is not cut at 127 frames', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event sample=callchain defer
    ${app.exec}
    sample chain=defer,7 ip=${app.at('draw')}
    deferred cookie=7 chain=${addresses(app, Array(127).fill('draw'))}`);
	assert.deepEqual(box.counts(data), { [`app${';draw'.repeat(127)}`]: 1 });
});

newerScenario('a deferred chain that never came is not blamed on frame pointers', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event sample=callchain defer period=1
    ${app.exec}
    sample chain=defer,7 ip=${app.at('draw')}`);
	const result = box.flameOk(data, FOLDED);
	assert.equal(result.stdout, 'app;[truncated];draw 1\n');
	assertNotice(result, 100, /deferred call chain/);
	assertNoNotice(result, /frame pointers/);
});

newerScenario('waits and wakers whose samples come late, with their deferred chains', (box) => {
	const app = smallApp(box);
	// The waker leaves the kernel after the thread that it has woken.
	const wait = (ms) => `
    sample tid=100 ${at(ms)} chain=defer,${ms}
    switch out
    sample event=sched:sched_waking tid=101 ${at(ms + 8)} chain=defer,${ms} .pid=100
    switch tid=100 ${at(ms + 10)}
    deferred ${at(ms + 11)} cookie=${ms} chain=${addresses(app, 'main;parse')}
    deferred tid=101 ${at(ms + 12)} cookie=${ms} chain=${addresses(app, 'main;draw')}
    round`;
	const data = box.synth(`
    ${CONTEXT_SWITCHES} defer
    ${SCHED_WAKING} defer
    ${app.exec}
    comm tid=101 name=helper
    ${[10, 110, 210].map(wait).join('')}`);
	assert.deepEqual(inMs(box.folded(data, ['--off-cpu'])), { 'app;main;parse;[asleep]': 30 });
	assert.deepEqual(inMs(box.folded(data, ['--wakers'])), {
		'app;main;parse;[asleep];draw;main;helper': 24,
		'app;main;parse;[runnable]': 6,
	});
});
