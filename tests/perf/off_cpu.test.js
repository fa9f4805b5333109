// SPDX-License-Identifier: GPL-2.0-only
// Off-CPU time, from each source, in synthetic recordings. tests/guest has real ones.
import assert from 'node:assert/strict';
import { FOLDED, seeded, small, smallApp } from './fixtures.js';
import { assertNotice, assertRefused, COMMAND, scenario } from './harness.js';
import { at, CONTEXT_SWITCHES, inMs, MS, SCHED_SWITCH } from './schedule.js';

const IDLE = 0;

/* Each source has its event, and the records for a thread that leaves a CPU and gets one. */
const SOURCES = {
	'switch records of a task': {
		event: CONTEXT_SWITCHES,
		leave: (who, chain, preempted) =>
			`sample ${who} chain=${chain}\nswitch out preempt=${+preempted}`,
		enter: (who) => `switch ${who}`,
	},
	'switch records of a CPU': {
		event: CONTEXT_SWITCHES,
		leave: (who, chain, preempted) =>
			`sample ${who} chain=${chain}\nswitch out preempt=${+preempted} other=${IDLE}`,
		enter: (who) => `switch ${who} other=${IDLE}`,
	},
	sched_switch: {
		event: SCHED_SWITCH,
		leave: (who, chain, preempted, tid) =>
			`sample ${who} chain=${chain} .prev_pid=${tid} .prev_state=${preempted ? 256 : 1} .next_pid=${IDLE}`,
		enter: (who, tid, when) => `sample pid=${IDLE} ${when} .prev_pid=${IDLE} .next_pid=${tid}`,
	},
};

/**
 * Threads 100 and 101 of one process, from 0 to 100 ms. A step is [ms, tid, what], where what is
 * "runs", "exits", "ticks STACK", "sleeps STACK" or "yields STACK".
 */
function schedule(box, source, steps, header = '') {
	const app = smallApp(box);
	const lines = steps.map(([ms, tid, what]) => {
		const [verb, stack] = what.split(' ');
		const when = `${at(ms)} cpu=${ms % 4}`;
		const who = `pid=100 tid=${tid} ${when}`;
		if (verb === 'runs') return source.enter(who, tid, when);
		if (verb === 'exits') return `exit ${who}`;
		if (verb === 'ticks') return `sample event=cpu-clock ${who} chain=${app.chain(stack)}`;
		return source.leave(who, app.chain(stack), verb === 'yields', tid);
	});
	const edge = (ms) =>
		`sample event=cpu-clock pid=100 tid=102 ${at(ms)} chain=${app.chain('main')}`;
	const start = [
		`header ${header}`,
		source.event,
		`event name=cpu-clock period=${MS} sample=callchain`,
	];
	const threads = [`${app.exec}`, 'comm tid=101 name=helper', 'comm tid=102 name=clock'];
	return box.synth([...start, ...threads, edge(0), ...lines, edge(100)].join('\n'));
}

const BUSY_DAY = [
	[10, 100, 'sleeps main;parse'],
	[11, 101, 'yields main;draw'],
	[14, 101, 'runs'],
	[30, 100, 'runs'],
	[31, 100, 'ticks main;parse'],
	[32, 100, 'ticks main;parse'],
	[40, 100, 'yields main;parse'],
	[45, 100, 'runs'],
	[50, 100, 'sleeps main;parse'],
	[57, 100, 'runs'],
];
const WAITS = {
	'app;main;parse;[asleep]': 27,
	'app;main;parse;[preempted]': 5,
	'helper;main;draw;[preempted]': 3,
};

for (const [name, source] of Object.entries(SOURCES)) {
	const offCpu = (box, steps, options) =>
		inMs(box.folded(schedule(box, source, steps), ['--off-cpu'], options));

	scenario(`${name}: asleep and preempted are told apart`, (box) => {
		for (const header of ['', 'zstd', 'pipe'])
			assert.deepEqual(
				inMs(box.folded(schedule(box, source, BUSY_DAY, header), ['--off-cpu'])),
				WAITS,
				header,
			);
	});

	scenario(`${name}: --wall adds the time on the CPU`, (box) => {
		assert.deepEqual(inMs(box.folded(schedule(box, source, BUSY_DAY), ['--wall'])), {
			...WAITS,
			'app;main;parse': 2,
			'clock;main': 2,
		});
	});

	scenario(`${name}: time is clipped to the recording`, (box) => {
		const steps = [
			[20, 100, 'runs'],
			[60, 100, 'sleeps main;draw'],
		];
		assert.deepEqual(offCpu(box, steps), { 'app;main;draw;[asleep]': 40 });
	});

	scenario(`${name}: a span that is open ends with its thread`, (box) => {
		const steps = [
			[20, 101, 'sleeps main;draw'],
			[35, 101, 'exits'],
		];
		assert.deepEqual(offCpu(box, steps), { 'helper;main;draw;[asleep]': 15 });
	});

	scenario(
		`${name}: perf's filters choose the threads, and do not stretch their waits`,
		(box) => {
			for (const perfArgs of [
				['--tid', '101'],
				['--comms', 'helper'],
			])
				assert.deepEqual(offCpu(box, BUSY_DAY, { perfArgs }), {
					'helper;main;draw;[preempted]': 3,
				});
		},
	);

	scenario(`${name}: --time cuts the waits at its edges`, (box) => {
		const data = schedule(box, source, BUSY_DAY, `sample-times=${1000 * MS},${1100 * MS}`);
		const [asleep, preempted, helper] = Object.keys(WAITS);
		for (const [perfArgs, expected] of [
			[['--time', '1.005,1.020'], { [asleep]: 10, [helper]: 3 }],
			[['--time', '1.012,1.020'], { [asleep]: 8, [helper]: 2 }],
			[['--time', '1.012,1.020', '--comms', 'helper'], { [helper]: 2 }],
			[['--time', ',1.011 1.042,'], { [asleep]: 8, [preempted]: 3 }],
			[['--time', '0.015,0.025', '--reltime'], { [asleep]: 10 }],
			[['--time', '10%/3'], { [asleep]: 10 }],
			[['--time', '41%-52%,0%-12%'], { [asleep]: 4, [preempted]: 4, [helper]: 1 }],
		])
			assert.deepEqual(
				inMs(box.folded(data, ['--off-cpu'], { perfArgs })),
				expected,
				perfArgs.join(' '),
			);
	});

	scenario(`${name}: a schedule at random`, (box) => {
		const random = seeded(144);
		const [steps, expected, open] = [[], {}, new Map()];
		const close = (tid, ms) => {
			const [since, key] = open.get(tid);
			expected[key] = (expected[key] ?? 0) + ms - since;
			open.delete(tid);
		};
		for (let ms = 1; ms < 100; ms++) {
			const tid = 100 + random(2);
			if (open.has(tid)) {
				steps.push([ms, tid, 'runs']);
				close(tid, ms);
				continue;
			}
			const stack = ['parse', 'draw'][random(2)];
			const [verb, leaf] = [
				['sleeps', '[asleep]'],
				['yields', '[preempted]'],
			][random(2)];
			steps.push([ms, tid, `${verb} ${stack}`]);
			open.set(tid, [ms, `${tid === 100 ? 'app' : 'helper'};${stack};${leaf}`]);
		}
		for (const tid of open.keys()) close(tid, 100);
		assert.deepEqual(offCpu(box, steps), expected);
	});
}

scenario("switch records that are out of order in the file, as CPUs' buffers are", (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    ${CONTEXT_SWITCHES}
    ${app.exec}
    switch cpu=0 ${at(30)}
    sample chain=${app.chain('draw')} ${at(40)}
    switch out
    sample cpu=1 chain=${app.chain('parse')} ${at(10)}
    switch out
    switch ${at(41)}`);
	assert.deepEqual(inMs(box.folded(data, ['--off-cpu'])), {
		'app;parse;[asleep]': 20,
		'app;draw;[asleep]': 1,
	});
});

scenario('a wait whose switch-in was lost is not counted twice', (box) => {
	const steps = [
		[10, 100, 'sleeps parse'],
		[30, 100, 'sleeps draw'],
		[35, 100, 'runs'],
	];
	for (const source of Object.values(SOURCES)) {
		const stacks = inMs(box.folded(schedule(box, source, steps), ['--off-cpu']));
		assert.equal(stacks['app;draw;[asleep]'], 5);
		assert.ok((stacks['app;parse;[asleep]'] ?? 0) <= 20, JSON.stringify(stacks));
	}
});

for (const [state, leaf] of [
	[0, '[preempted]'],
	[256, '[preempted]'],
	[1, '[asleep]'],
	[2, '[asleep]'],
	[128, '[asleep]'],
	[16, null],
	[32, null],
]) {
	scenario(`sched_switch: prev_state ${state} is ${leaf ?? 'the end of the thread'}`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      ${SCHED_SWITCH}
      ${app.exec}
      comm tid=101 name=helper
      sample tid=100 ${at(0)} chain=${app.chain('parse')} .prev_pid=100 .prev_state=${state} .next_pid=101
      sample tid=101 ${at(4)} chain=${app.chain('draw')} .prev_pid=101 .prev_state=1
      sample pid=${IDLE} ${at(10)} .next_pid=101`);
		assert.deepEqual(inMs(box.folded(data, ['--off-cpu'])), {
			...(leaf && { [`app;parse;${leaf}`]: 10 }),
			'helper;draw;[asleep]': 6,
		});
	});
}

scenario('sched_switch of one task, with switch records for the way back', (box) => {
	const source = {
		event: `${SCHED_SWITCH} switches`,
		leave: (who, chain, preempted, tid) =>
			`${SOURCES.sched_switch.leave(who, chain, preempted, tid)}\nswitch out preempt=${+preempted}`,
		enter: (who) => `switch ${who}`,
	};
	assert.deepEqual(inMs(box.folded(schedule(box, source, BUSY_DAY), ['--off-cpu'])), WAITS);
});

scenario('sched_switch of one task never sees it return, and says what to record', (box) => {
	const steps = [
		[10, 100, 'sleeps parse'],
		[30, 100, 'sleeps draw'],
		[50, 100, 'sleeps parse'],
	];
	const { stderr } = box.flame(schedule(box, SOURCES.sched_switch, steps), ['--off-cpu']);
	assert.match(stderr, /^flame: .*perf record .*(--switch-events|-a)/m);
});

scenario('offcpu-time: the period is the time already', (box) => {
	const app = smallApp(box);
	// perf record writes these last, with times that are no times.
	const data = box.synth(`
    event name=cpu-clock period=${MS} sample=callchain
    event name=offcpu-time period=1 sample=callchain
    ${app.exec}
    sample chain=${app.chain('main;draw')} repeat=2
    sample event=offcpu-time time=0xffffffff00000000 chain=${app.chain('main;parse')} period=${70 * MS}`);
	assert.deepEqual(inMs(box.folded(data, ['--off-cpu'])), { 'app;main;parse;[asleep]': 70 });
	assert.deepEqual(inMs(box.folded(data, ['--wall'])), {
		'app;main;parse;[asleep]': 70,
		'app;main;draw': 2,
	});
	assert.deepEqual(inMs(box.folded(data)), { 'app;main;draw': 2 });
});

scenario('off-CPU time is shown as a time, and the SVG opens on it again', (box) => {
	const data = schedule(box, SOURCES.sched_switch, BUSY_DAY);
	box.flameOk(data, ['--off-cpu', '-o', 'out.svg']);
	assert.match(box.output([COMMAND, 'out.svg', '--format=top']), /\b27(\.0+)? ?ms\b/);
	assert.equal(
		box.output([COMMAND, 'out.svg', ...FOLDED]),
		box.flameOk(data, ['--off-cpu', ...FOLDED]).stdout,
	);
});

for (const option of ['--off-cpu', '--wall']) {
	scenario(`${option} on a recording without switches gives the perf record line`, (box) => {
		assertRefused(
			box.flame(small(box), [option]),
			/perf record .*(--switch-events|sched_switch)/,
		);
	});
}

scenario('context-switches without switch records gives the perf record line', (box) => {
	const data = small(box, { event: 'name=context-switches period=1' });
	assertRefused(box.flame(data, ['--off-cpu']), /perf record .*--switch-events/);
});

scenario('--wall does not add cycles to nanoseconds', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    ${CONTEXT_SWITCHES}
    event name=cycles sample=callchain
    ${app.exec}
    sample event=cycles chain=${app.chain('draw')}
    sample chain=${app.chain('parse')} ${at(10)}
    switch out
    switch ${at(20)}`);
	assertRefused(box.flame(data, ['--wall']), /(cpu|task)-clock/);
});

const CLOCK_AND_SWITCHES = `
    event name=cpu-clock period=1000 sample=callchain
    ${CONTEXT_SWITCHES}`;

scenario('a thread that is sampled running is not asleep, though its switch-in was lost', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    ${CLOCK_AND_SWITCHES}
    ${app.exec}
    sample event=context-switches time=2000000000 chain=${app.chain('main;parse')}
    switch out
    sample time=2000100000 chain=${app.chain('main;draw')} repeat=5
    exit time=3000000000`);
	const result = box.flameOk(data, [...FOLDED, '--wall']);
	assert.equal(result.stdout, 'app;main;draw 5000\n');
	assert.match(result.stderr, /100% of the waits have no recorded end/);
});

scenario('sched_switch pairs its own ids, which in a pid namespace are not those of perf', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    ${SCHED_SWITCH}
    ${app.exec}
    sample time=2000000000 chain=${app.chain('main')} .prev_pid=5007 .prev_state=1
    sample pid=0 time=2000000700 .next_pid=5007
    sample time=3000000000 .next_pid=5008`);
	assert.deepEqual(box.folded(data, ['--off-cpu']), { 'app;main;[asleep]': 700 });
});

scenario('a wait that outlasts the records is said to be too short', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    ${CLOCK_AND_SWITCHES}
    ${app.exec}
    sample event=context-switches chain=${app.chain('main')}
    switch out`);
	assert.match(box.flameOk(data, ['--off-cpu']).stderr, /All threads were waiting/);
});

scenario('--wall of a thread that never waits is its time on the CPU', (box) => {
	const app = smallApp(box);
	const data = box.synth(`${CLOCK_AND_SWITCHES}\n${app.exec}\nsample chain=${app.chain('main')} repeat=5`);
	assert.deepEqual(box.folded(data, ['--wall']), { 'app;main': 5000 });
});

scenario("perf's own off-CPU stacks are cut at 32 frames", (box) => {
	const app = smallApp(box);
	const chain = app.chain(Array(32).fill('draw'));
	const data = box.synth(`event name=offcpu-time sample=callchain\n${app.exec}\nsample chain=${chain}`);
	assert.match(box.flameOk(data, [...FOLDED, '--off-cpu']).stdout, /^app;\[truncated\];draw;/);
});

scenario('--wall takes the time of missed ticks from the switches', (box) => {
	const app = smallApp(box);
	const run = (step) =>
		box.flameOk(
			box.synth(`
      event name=cpu-clock period=${MS} sample=callchain
      ${CONTEXT_SWITCHES}
      ${app.exec}
      switch ${at(0)}
      sample chain=${app.chain('main;draw')} step=${step * MS} repeat=${1000 / step}
      sample event=context-switches ${at(1000)} chain=${app.chain('main')}
      switch out
      switch ${at(1010)}`),
			[...FOLDED, '--wall', '--no-inline'],
		);
	const [punctual, late] = [run(1), run(2)];
	const drawn = ({ stdout }) => stdout.match(/draw (\d+)/)[1] / MS;
	assert.deepEqual([drawn(punctual), punctual.stderr], [1000, '']);
	assert.ok(drawn(late) >= 992 && drawn(late) <= 1000, late.stdout);
	assertNotice(late, 49, /missed samples/);
});
