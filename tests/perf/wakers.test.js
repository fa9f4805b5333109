// SPDX-License-Identifier: GPL-2.0-only
// --wakers, in synthetic recordings. tests/guest has real ones.
import assert from 'node:assert/strict';
import { FOLDED, seeded, small } from './fixtures.js';
import { assertNotice, COMMAND, parseFolded, scenario, total } from './harness.js';
import { CHAIN_OF_WAKERS, IN_HARDIRQ, inMs, schedule, SOURCES } from './schedule.js';

const READS = 'app;main;consume;read;pipe_read';
const BY_WRITE = `${READS};[asleep];try_to_wake_up;pipe_write;write;produce;main;producer`;
const SLEEPS = [10, 100, 'sleeps main;consume;read pipe_read'];
const WAKES = [30, 200, 'wakes main;produce;write pipe_write;try_to_wake_up 100'];
const RUNS = [32, 100, 'runs'];
const PIPE = { [BY_WRITE]: 20, [`${READS};[runnable]`]: 2 };
const UNKNOWN = { [`${READS};[asleep];[unknown waker]`]: 22 };

function draw(box, data, args = [], options = {}) {
	const result = box.flameOk(data, [...FOLDED, '--wakers', '--no-inline', ...args], options);
	return { ...result, stacks: inMs(parseFolded(result.stdout)) };
}

for (const source of SOURCES) {
	const wakers = (box, steps, ...rest) => draw(box, schedule(box, steps, { source }), ...rest);

	scenario(`${source}: the waker is above the sleep, and the rest is runnable`, (box) => {
		for (const header of ['', 'zstd', 'pipe']) {
			const result = draw(box, schedule(box, [SLEEPS, WAKES, RUNS], { source, header }));
			assert.deepEqual([result.stacks, result.stderr], [PIPE, ''], header);
		}
	});

	scenario(`${source}: perf's filters hide no waker`, (box) => {
		const steps = [SLEEPS, [11, 200, 'sleeps main pipe_read'], [12, 200, 'runs'], WAKES, RUNS];
		assert.deepEqual(wakers(box, steps, [], { perfArgs: ['--pid', '100'] }).stacks, PIPE);
		assert.deepEqual(
			wakers(box, steps, [], { perfArgs: ['--time', '1.015,1.020'] }).stacks,
			{ [BY_WRITE]: 5 },
		);
	});

	scenario(`${source}: a waker that is in doubt is unknown, with a notice`, (box) => {
		for (const [middle, remedy] of [
			[[], /-a -e sched:sched_waking/],
			[[[5, ...WAKES.slice(1)]], /sched_waking/],
			[[[20, ...WAKES.slice(1)], WAKES], /sched_waking/],
			[[[20, 200, 'loses'], WAKES], /-m 16M/],
		]) {
			const result = wakers(box, [SLEEPS, ...middle, RUNS]);
			assert.deepEqual(result.stacks, UNKNOWN);
			assertNotice(result, 100, /waker was not recorded/, remedy);
		}
	});

	scenario(`${source}: a waking that comes late is not given to the next sleep`, (box) => {
		const rounds = Array(3).fill([41, 200, 'round']);
		const again = [[40, ...SLEEPS.slice(1)], [41, 200, 'runs'], ...rounds, WAKES, [45, 100, 'runs']];
		assert.deepEqual(wakers(box, [SLEEPS, RUNS, ...again]).stacks, {
			[Object.keys(UNKNOWN)[0]]: 27,
		});
	});

	scenario(`${source}: a thread that is woken on its way out never sleeps`, (box) => {
		const result = wakers(box, [[9.99, ...WAKES.slice(1)], SLEEPS, RUNS]);
		assert.deepEqual([result.stacks, result.stderr], [{ [`${READS};[runnable]`]: 22 }, '']);
	});

	scenario(`${source}: the weights add up to the time off the CPU`, (box) => {
		const random = seeded(18);
		const [steps, state] = [[], { 100: 'runs', 200: 'runs' }];
		for (let ms = 1; ms < 400; ms++) {
			const [pid, other] = random(2) ? [100, 200] : [200, 100];
			const verb = state[pid] !== 'runs' ? 'runs' : ['sleeps', 'yields', 'wakes'][random(3)];
			steps.push([ms, pid, `${verb} ${['main', 'main;read'][random(2)]} pipe_read ${other}`]);
			if (verb !== 'wakes') state[pid] = verb;
		}
		const data = schedule(box, steps, { source });
		const summed = {};
		for (const [stack, ms] of Object.entries(draw(box, data).stacks)) {
			const wait = stack.replace(/\[(asleep|runnable)\].*/, '[asleep]');
			summed[wait] = (summed[wait] ?? 0) + ms;
		}
		assert.deepEqual(summed, inMs(box.folded(data, ['--off-cpu'])));
	});
}

for (const [name, kernel, flags, expected] of [
	[
		'a timer in the kernel',
		'pipe_write;asm_sysvec_apic_timer_interrupt;hrtimer_wakeup',
		0,
		'hrtimer_wakeup;asm_sysvec_apic_timer_interrupt;[interrupt]',
	],
	[
		'a soft interrupt after a hard one',
		'asm_sysvec_apic_timer_interrupt;handle_softirqs;hrtimer_wakeup',
		0,
		'hrtimer_wakeup;handle_softirqs;asm_sysvec_apic_timer_interrupt;[interrupt]',
	],
	[
		'a soft interrupt in a thread',
		'pipe_write;handle_softirqs;hrtimer_wakeup',
		0,
		'hrtimer_wakeup;handle_softirqs;[interrupt]',
	],
	['an interrupt whose entry has no name', 'pipe_write', IN_HARDIRQ, '[interrupt]'],
	[
		'a page fault',
		'asm_exc_page_fault;try_to_wake_up',
		0,
		'try_to_wake_up;asm_exc_page_fault;main;producer',
	],
	[
		'a signal that is taken after an interrupt',
		'asm_sysvec_apic_timer_interrupt;get_signal',
		0,
		'get_signal;asm_sysvec_apic_timer_interrupt;main;producer',
	],
]) {
	scenario(`the waker of ${name}`, (box) => {
		const steps = [SLEEPS, [30, 200, `wakes main ${kernel} 100 .common_flags=${flags}`], RUNS];
		assert.deepEqual(draw(box, schedule(box, steps)).stacks, {
			[`${READS};[asleep];${expected}`]: 20,
			[`${READS};[runnable]`]: 2,
		});
	});
}

scenario('a sleep that has not ended has no waker, and no notice', (box) => {
	const result = draw(box, schedule(box, [SLEEPS, [15, 200, 'runs']]));
	assert.deepEqual([result.stacks, result.stderr], [{ [`${READS};[asleep]`]: 5 }, '']);
});

scenario("in a pid namespace, a tracepoint's ids are not taken for perf's", (box) => {
	const steps = [SLEEPS, [30, 200, `${WAKES[2]} .common_pid=5200`], RUNS];
	const result = draw(box, schedule(box, steps));
	assert.deepEqual(result.stacks, UNKNOWN);
	assertNotice(result, 100, /pid namespace/);
});

scenario("--all marks a waker's frames, in an SVG too", (box) => {
	const data = schedule(box, [SLEEPS, WAKES, RUNS]);
	const marked = 'try_to_wake_up pipe_write write produce main producer'.split(' ');
	const { stacks, stdout } = draw(box, data, ['--all']);
	assert.deepEqual(stacks, {
		[`${READS}_[k];[asleep];${marked.join('_[w];')}_[w]`]: 20,
		[`${READS}_[k];[runnable]`]: 2,
	});
	box.flameOk(data, ['--wakers', '-o', 'out.svg']);
	assert.equal(box.output([COMMAND, 'out.svg', '--wakers', '--all', ...FOLDED]), stdout);
});

scenario('with --last, a long sleep is whole under its waker, as far as it is kept', (box) => {
	const steps = [SLEEPS, WAKES, RUNS, [32, 100, 'ticks main']].map(([ms, ...rest]) => [ms * 100, ...rest]);
	const data = schedule(box, steps, { header: 'pipe' });
	for (const [last, asleep] of [[10, 2000], [1, 800]]) {
		const { stacks } = draw(box, data, [`--last=${last}`], { pipe: true });
		assert.deepEqual(stacks, { [BY_WRITE]: asleep, [`${READS};[runnable]`]: 200 });
	}
});

scenario('a recording without switches gives a perf record line that has the wakers', (box) => {
	const { status, stderr } = box.flame(small(box), ['--wakers']);
	assert.equal(status, 1);
	assert.match(stderr, /--wakers needs .* perf record -a -e sched:sched_waking -e context-sw/);
});

scenario("--own-code hides the kernel in a waker's stack too", (box) => {
	assert.deepEqual(draw(box, schedule(box, [SLEEPS, WAKES, RUNS]), ['--own-code']).stacks, {
		'app;main;consume;read;[asleep];write;produce;main;producer': 20,
		'app;main;consume;read;[runnable]': 2,
	});
});

scenario('a sleep that is cut short has no flow in a Chrome trace', (box) => {
	const data = schedule(box, CHAIN_OF_WAKERS);
	const flows = (args, perfArgs) =>
		JSON.parse(box.flameOk(data, ['--wakers', '--format=chrome', ...args], { perfArgs }).stdout)
			.traceEvents.filter(({ ph }) => ph === 'f')
			.map(({ tid, ts }) => `${tid} at ${ts}`);
	assert.deepEqual(flows(['--range=0-0.03']), ['200 at 20000']);
	assert.deepEqual(flows([], ['--time', '1.010,1.040']), ['200 at 20000']);
});

scenario('--wakers goes with --wall', (box) => {
	const data = schedule(box, [[5, 100, 'ticks main'], SLEEPS, WAKES, RUNS]);
	assert.deepEqual(draw(box, data, ['--wall']).stacks, { ...PIPE, 'app;main': 1 });
});

scenario('only the family that perf flame has named is drawn', (box) => {
	const sleep = (ms, pid) => [
		[ms, pid, 'sleeps main pipe_read'],
		[ms + 1, pid, 'runs'],
	];
	const steps = [[1, 100, 'forks 300'], [2, 200, 'forks 400'], ...[100, 200, 300, 400].flatMap((pid) => sleep(pid, pid))];
	for (const [whom, expected] of [
		['program', ['app-100', 'app-300']],
		['200-999', ['producer-200', 'producer-400']],
	]) {
		const data = schedule(box, steps, { name: `switches-of-${whom}` });
		const { stacks } = draw(box, data, ['--by', 'pid']);
		assert.deepEqual(Object.keys(stacks).map((stack) => stack.split(';')[0]), expected);
		assert.equal(total(stacks), 2);
	}
});
