// SPDX-License-Identifier: GPL-2.0-only
// Which event is drawn, and what a sample weighs.
import assert from 'node:assert/strict';
import { FOLDED, seeded, small, smallApp } from './fixtures.js';
import {
	assertNoNotice,
	assertNotice,
	assertRefused,
	COMMAND,
	PERF,
	scenario,
	total,
} from './harness.js';

const titles = (boxes) => boxes.map(({ title }) => title);

scenario('shares agree with perf report when periods run from 1 to millions', (box) => {
	const [app, random] = [smallApp(box), seeded(165)];
	const leaves = ['parse', 'render', 'draw'];
	const samples = Array.from({ length: 300 }, () => {
		const leaf = random(leaves.length);
		return `sample chain=${app.chain(['main', leaves[leaf]])} period=${1 + random(2 ** (21 + leaf))}`;
	});
	const first = `sample chain=${app.chain('main;parse')} period=1`;
	const data = box.synth(
		['event name=cycles freq=4000 sample=callchain', app.exec, first, ...samples].join('\n'),
	);
	const report = box.output([
		PERF,
		'report',
		'-i',
		data,
		'--stdio',
		'--no-children',
		'-g',
		'none',
		'-n',
		'--sort',
		'sym',
	]);
	const boxes = box.boxes(data);
	for (const leaf of leaves) {
		const [, share, count] = report.match(new RegExp(`([\\d.]+)% +(\\d+) +\\[\\.\\] ${leaf}`));
		assert.equal(
			boxes.find(({ name }) => name === leaf).title,
			`${leaf} (${count} samples, ${share}%)`,
		);
	}
});

scenario('400 samples of cpu-clock are 400 samples', (box) => {
	const data = small(box, { more: `sample chain=${smallApp(box).chain('main')} repeat=300` });
	assert.equal(box.boxes(data)[0].title, 'all (400 samples, 100%)');
});

function twoEvents(box) {
	const app = smallApp(box);
	return box.synth(`
    event name=dummy:HG sample=callchain
    event name=cache-misses sample=callchain
    event name=cycles sample=callchain
    event name=instructions sample=callchain
    ${app.exec}
    sample event=instructions chain=${app.chain('main;parse')} period=7 repeat=3
    sample event=cycles chain=${app.chain('main;parse')} period=100`);
}

scenario(
	"two events are never added: the first sampled one in the recording's order is drawn",
	(box) => {
		const data = twoEvents(box);
		const result = box.flameOk(data, FOLDED);
		assert.equal(result.stdout, 'app;main;parse 100\n');
		assertNotice(result, 75, /instructions/, /--event/);
		assert.equal(box.boxes(data)[0].title, 'all (1 samples, 100%)');
	},
);

scenario('--event chooses, and a wrong one lists the right ones', (box) => {
	const data = twoEvents(box);
	for (const option of ['--event', '--event-filter'])
		assert.deepEqual(box.folded(data, [option, 'instructions']), { 'app;main;parse': 21 });
	assertRefused(box.flame(data, ['--event', 'branches']), /branches/, /cycles/, /instructions/);
});

scenario('the SVG holds both events', (box) => {
	const result = box.flameOk(twoEvents(box), ['-o', 'both.svg']);
	assertNoNotice(result, /--event/);
	const reread = (event) => box.output([COMMAND, ...FOLDED, '--event', event, 'both.svg']);
	assert.equal(reread('cycles'), 'app;main;parse 100\n');
	assert.equal(reread('instructions'), 'app;main;parse 21\n');
});

scenario('cycles in user mode and in the kernel are two events', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=cycles:u exclude-kernel sample=callchain
    event name=cycles:k exclude-user sample=callchain
    ${app.exec}
    sample event=cycles:u chain=${app.chain('parse')} period=1
    sample event=cycles:k chain=${app.chain('parse')} period=2`);
	assert.deepEqual(box.folded(data), { 'app;parse': 1 });
	assert.deepEqual(box.folded(data, ['--event=cycles:k']), { 'app;parse': 2 });
});

for (const [atom, core] of [
	['cpu_atom/cycles/', 'cpu_core/cycles/'],
	['cpu_atom/cycles/P', 'cpu_core/cycles/P'],
	['cpu_atom/cycles:ppp/', 'cpu_core/cycles:ppp/'],
	['armv8_cortex_a53/cycles/', 'armv8_cortex_a72/cycles/'],
]) {
	scenario(`${atom} and ${core} are one event`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      event name=${atom} config=0x800000000 sample=callchain
      event name=${core} config=0x400000000 sample=callchain
      ${app.exec}
      sample event=${atom} chain=${app.chain('main;parse')} period=5
      sample event=${core} chain=${app.chain('main;parse')} period=10 repeat=99`);
		const result = box.flameOk(data, FOLDED);
		assert.equal(result.stdout, 'app;main;parse 995\n');
		assertNoNotice(result, /--event/);
	});
}

scenario('events of two devices that are no cores are not added', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=cpu/cycles/ sample=callchain
    event name=arm_dsu_0/cycles/ type=11 config=0x11 sample=callchain
    ${app.exec}
    sample event=cpu/cycles/ chain=${app.chain('main')} period=5
    sample event=arm_dsu_0/cycles/ chain=${app.chain('main')} period=10`);
	assert.deepEqual(box.folded(data), { 'app;main': 5 });
});

scenario('leader sampling weighs each member by how far it counted', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=cycles sample=callchain,read members=1
    event name=cache-misses sample=callchain,read period=0
    ${app.exec}
    sample chain=${app.chain('main;parse')} read=1000,3
    sample chain=${app.chain('main;draw')} read=2500,3
    sample chain=${app.chain('main;parse')} read=3000,10`);
	assert.deepEqual(box.folded(data), { 'app;main;parse': 1500, 'app;main;draw': 1500 });
	assert.deepEqual(box.folded(data, ['--event=cache-misses']), { 'app;main;parse': 10 });
});

scenario('weights near 2^62 are exact', (box) => {
	const app = smallApp(box);
	const big = 2n ** 62n - 1n;
	const data = box.synth(`
    event name=cycles sample=callchain
    ${app.exec}
    sample chain=${app.chain('parse')} period=${big} repeat=2
    sample chain=${app.chain('draw')} period=${big}`);
	assert.deepEqual(box.folded(data), { 'app;parse': 2n * big, 'app;draw': big });
	assert.ok(titles(box.boxes(data)).includes('parse (2 samples, 66.67%)'));
});

scenario('a sum past 2^64 does not wrap round in silence', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event name=cycles\n${app.exec}\nsample ip=${app.at('main')} period=${2n ** 62n} repeat=5`,
	);
	const { stdout, stderr } = box.flame(data, FOLDED);
	assert.ok(
		stdout === `app;main ${5n * 2n ** 62n}\n` ||
			/^flame: .*(overflow|64|too large)/m.test(stderr),
		stdout + stderr,
	);
});

scenario('a period of 0 is a sample with no weight', (box) => {
	const app = smallApp(box);
	const start = `event name=cycles sample=callchain\n${app.exec}\nsample chain=${app.chain('parse')} period=0`;
	const data = box.synth(`${start}\nsample chain=${app.chain('draw')} period=5`);
	assert.deepEqual(box.counts(data), { 'app;parse': 1, 'app;draw': 1 });
	const drawn = titles(box.boxes(data));
	assert.ok(
		drawn.includes('all (2 samples, 100%)') && drawn.includes('draw (1 samples, 100.00%)'),
		`${drawn}`,
	);

	const weightless = box.flame(box.synth(start), ['--static']);
	assert.equal(weightless.signal, null);
	assert.doesNotMatch(weightless.stdout + weightless.stderr, /\b(nan|inf)\b/i);
});

scenario('with no period in the sample, a fixed period weighs', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event name=cycles period=1000 sample=-period\n${app.exec}\nsample ip=${app.at('main')} repeat=3`,
	);
	assert.deepEqual(box.folded(data), { 'app;main': 3000 });
});

scenario('samples with no time, CPU or thread are kept', (box) => {
	const data = box.synth('event sample=-id,-tid,-time,-cpu\nsample ip=0x1000 repeat=3');
	assert.deepEqual(box.counts(data, ['--by=none']), { '[unknown]': 3 });
});

for (const [field, weight] of [
	['weight', 300],
	['weight-struct', 300 + 9 * 2 ** 32],
]) {
	scenario(`--weight latency reads PERF_SAMPLE_${field.toUpperCase()}`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      event name=cpu/mem-loads/P sample=callchain,${field} period=1
      ${app.exec}
      sample chain=${app.chain('parse')} weight=${weight} repeat=2
      sample chain=${app.chain('draw')} weight=40`);
		assert.deepEqual(box.folded(data, ['--weight=latency']), {
			'app;parse': 600,
			'app;draw': 40,
		});
		assert.deepEqual(box.folded(data), { 'app;parse': 2, 'app;draw': 1 });
	});
}

scenario('--weight latency is refused where none was recorded', (box) => {
	assertRefused(box.flame(small(box), ['--weight=latency']), /latency/, /perf mem|-W|--weight/);
});

for (const header of ['', 'swapped']) {
	scenario(`LBR call stacks: ${header || 'plain'}`, (box) => {
		const [app, kernel] = [smallApp(box), box.kernel(['entry', 'sys_read'])];
		// A branch's source is the call itself, here the first byte of its function.
		const branches = [
			app.at('render', 0),
			app.at('draw', 0),
			app.at('main'),
			app.at('render', 0),
		];
		const data = box.synth(`
      header ${header}
      event name=cycles sample=lbr
      ${app.exec}
      ${kernel.mmap}
      sample chain=${app.chain('draw')} branches=${branches}
      sample chain=${kernel.chain('entry;sys_read')},${app.chain('draw')} branches=${branches}
      sample chain=${app.chain('main')}`);
		assert.deepEqual(box.counts(data), {
			'app;main;render;draw': 1,
			'app;main;render;draw;entry;sys_read': 1,
			'app;main': 1,
		});
	});
}

scenario('a branch stack that is no call stack is not drawn as one', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=cycles sample=callchain,branches
    ${app.exec}
    sample chain=${app.chain('main;draw')} branches=${app.at('parse')},${app.at('render')}`);
	assert.deepEqual(box.counts(data), { 'app;main;draw': 1 });
});

scenario('a sample with an empty call chain keeps its own address', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event sample=callchain\n${app.exec}\nsample ip=${app.at('draw')}\nsample ip=${app.at('draw')} chain=u`,
	);
	assert.match(box.flameOk(data, FOLDED).stdout, /^app;(\[truncated\];)?draw 500000\n$/);
});

scenario('two real events, one with no call graph', (box) => {
	const data = box.record([box.compile('tree.c')], ['-g', '-e', 'task-clock/call-graph=no/']);
	const events = box.script(data, ['-F', 'event']);
	for (const event of ['cpu-clock', 'task-clock']) {
		const lines = events.match(new RegExp(`${event}.*(?=: *$)`, 'gm'));
		assert.equal(total(box.counts(data, ['--event', lines[0]])), lines.length);
	}
});

for (const [what, first, second, weight] of [
	['kinds of core that differ in precision are one event', 'cpu_core/mem-loads,ldlat=30/', 'cpu_atom/mem-loads,ldlat=30/P', 30],
	['an event under two spellings is not added to itself', 'cycles', 'armv8_pmuv3_0/cycles/', 10],
]) {
	scenario(what, (box) => {
		const data = box.synth(`
      event name=${first} type=4 config=1
      event name=${second} type=8 config=1
      comm name=app
      sample ip=0x1000 period=10
      sample event=${second} ip=0x1000 period=20`);
		assert.deepEqual(box.folded(data), { 'app;[unknown]': weight });
	});
}

scenario("perf's filters do not change the event in silence", (box) => {
	const data = box.synth(`
    event name=cycles
    event name=cpu-clock
    sample pid=1 ip=0x1000
    sample pid=2 event=cpu-clock ip=0x1000`);
	const run = (pid) => box.flameOk(data, [], { perfArgs: ['--pid', pid] }).stderr;
	assert.match(run('2'), /no sample of cycles, so this is cpu-clock/);
	assert.doesNotMatch(run('1'), /no sample of/);
});
