// SPDX-License-Identifier: GPL-2.0-only
// The graph explains its own flaws: each notice has a share, a cause and a remedy.
import assert from 'node:assert/strict';
import { DWARF, FOLDED, SMALL, small, smallApp, unusedPid } from './fixtures.js';
import {
	assertLikely,
	assertNoNotice,
	assertNotice,
	COMMAND,
	parseFolded,
	scenario,
	total,
} from './harness.js';

const COUNTS = [...FOLDED, '--weight=samples'];

for (const [mode, flags] of [
	['frame pointers', ['-g']],
	['DWARF', DWARF],
]) {
	scenario(`a good recording raises none: ${mode}`, (box) => {
		const data = box.record([box.compile('tree.c')], ['--all-user', ...flags]);
		assert.equal(box.flameOk(data).stderr, '');
	});
}

for (const header of ['', 'zstd', 'swapped', 'pipe', 'pipe zstd']) {
	scenario(`lost: ${header || 'plain'}`, (box) => {
		const result = box.flameOk(
			small(box, { header, more: 'lost count=20\nlost count=5' }),
			COUNTS,
		);
		assert.deepEqual(parseFolded(result.stdout), SMALL);
		assertNotice(result, 20, /lost/, /-m|--mmap-pages/);
	});
}

scenario('lost: samples that the hardware dropped', (box) => {
	assertNotice(box.flameOk(small(box, { more: 'lost-samples count=100' })), 50, /lost/);
});

scenario("lost: perf's closing tally of the same losses is not counted again", (box) => {
	assertNotice(
		box.flameOk(
			small(box, {
				event: 'counts-lost',
				more: 'lost count=25\nlost-samples count=25 time=0',
			}),
		),
		20,
		/lost/,
	);
});

scenario('throttled', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event sample=callchain period=1000000
    ${app.exec} step=1000000 time=1000000000
    sample chain=${app.chain('main')} repeat=50
    throttle
    unthrottle time=1150000000
    sample chain=${app.chain('main')} repeat=50`);
	assertNotice(box.flameOk(data), 50, /throttl/, /-F|perf_event_max_sample_rate/);
});

scenario('max-stack: a chain as long as the limit is cut, and a shorter one is not', (box) => {
	const app = smallApp(box);
	const deep = (depth) => `sample chain=${app.chain(Array(depth).fill('draw'))}`;
	const data = box.synth(
		`event sample=callchain max-stack=20\n${app.exec}\n${deep(20)}\n${deep(19)} repeat=3`,
	);
	const result = box.flameOk(data, COUNTS);
	assert.deepEqual(parseFolded(result.stdout), {
		[`app;[truncated]${';draw'.repeat(20)}`]: 1,
		[`app${';draw'.repeat(19)}`]: 3,
	});
	assertNotice(result, 25, /perf_event_max_stack|fp,\d/);
});

scenario('max-stack: there is no limit of ours', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event sample=callchain max-stack=8000\n${app.exec}\nsample chain=${app.chain(Array(7000).fill('draw'))}`,
	);
	const result = box.flameOk(data, COUNTS);
	assert.equal(result.stdout, `app${';draw'.repeat(7000)} 1\n`);
	assertNoNotice(result, /max_stack/);
});

scenario('no-call-graph', (box) => {
	const app = smallApp(box);
	const result = box.flameOk(
		box.synth(`event\n${app.exec}\nsample ip=${app.at('draw')}`),
		COUNTS,
	);
	assert.equal(result.stdout, 'app;draw 1\n');
	assertNotice(result, 100, /perf record.* (-g|--call-graph)/);
	assertNoNotice(result, /frame.pointer/);
});

scenario('frame-pointers', (box) => {
	const data = box.record([box.compile('tree.c', ['-fomit-frame-pointer'])]);
	const notice = assertNotice(box.flameOk(data), null, /-fno-omit-frame-pointer/, /dwarf/);
	assertLikely(notice.share > 80, notice.text);
});

scenario('symbols: the heaviest image is named first, and its samples stay', (box) => {
	const app = smallApp(box);
	const data = small(box, {
		more: `
      mmap2 path=/no/liblight.so start=0x7000000
      mmap2 path=/no/libheavy.so start=0x8000000
      sample chain=u,0x7000010,${app.at('main')} repeat=20
      sample chain=u,0x8000010,0x8000110,${app.at('main')} repeat=80`,
	});
	const result = box.flameOk(data, COUNTS);
	assert.equal(total(parseFolded(result.stdout)), 200);
	assertNotice(result, 50, /symbol/, /libheavy\.so.*liblight\.so/);
});

scenario('symbols: a stripped program', (box) => {
	const result = box.flameOk(box.record([box.compile('tree.c', ['-s'])]));
	assertLikely(assertNotice(result, null, /symbol/, /\btree\b/).share > 80, result.stderr);
});

scenario('debug-info: unless inlined frames are not wanted', (box) => {
	const data = box.record([box.compile('tree.c', ['-g0'])]);
	const notice = assertNotice(box.flameOk(data), null, /debug info/, /\btree\b/);
	assertLikely(notice.share > 80, notice.text);
	assertNoNotice(box.flameOk(data, ['--no-inline']), /debug info/);
});

scenario('jit-map: the missing file is named, and the samples stay', (box) => {
	const pid = unusedPid();
	const more = `comm name=node pid=${pid}\nmmap2 path=//anon start=0x70000000\nsample chain=u,0x70000010 repeat=300`;
	const result = box.flameOk(small(box, { more }), COUNTS);
	assert.equal(total(parseFolded(result.stdout), /^node;/), 300);
	assertNotice(result, 75, /JIT/, new RegExp(`/tmp/perf-${pid}\\.map`));
});

for (const [name, mmap] of [
	['kallsyms is all zeros', 'start=0xffffffff81000000 offset=0xffffffff81000000'],
	['addresses were hidden from perf record', 'start=0 size=0'],
]) {
	scenario(`kernel-symbols: ${name}`, (box) => {
		const app = smallApp(box);
		box.perfArgs.push(
			'--kallsyms',
			box.write('kallsyms', '0000000000000000 T _text\n0000000000000000 T sys_read\n'),
		);
		const more = `
      mmap kernel path=[kernel.kallsyms]_text ${mmap}
      sample chain=k,0xffffffff81000110,${app.chain('main')} repeat=25`;
		const result = box.flameOk(small(box, { more }), COUNTS);
		assert.equal(total(parseFolded(result.stdout), /^app;main;\[[^;]*\]$/), 25);
		assertNotice(result, 20, /kptr_restrict/);
	});
}

scenario('architecture: registers that we cannot unwind', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    header arch=s390x
    event regs=0x3 stack=64
    ${app.exec}
    sample ip=${app.at('draw')} regs=1,2 stack=0000000000000000`);
	const result = box.flameOk(data, COUNTS);
	assert.equal(result.stdout, 'app;[truncated];draw 1\n');
	assertNotice(result, 100, /s390x/);
	assertNoNotice(result, /dwarf,\d/);
});

scenario('--quiet prints none, and the SVG keeps them', (box) => {
	const data = small(box, { more: 'lost count=25' });
	assert.deepEqual(box.flameOk(data, ['-q', '-o', 'out.svg']).notices, []);
	assert.equal(box.read('out.svg'), box.flameOk(data).stdout);
	assert.match(box.run([COMMAND, 'out.svg', ...FOLDED]).stderr, /20(\.0+)?% .*lost/);
});

scenario("a flaw among samples that perf's filters leave out raises none", (box) => {
	const more =
		'comm name=other pid=200\nmmap2 path=/no/libgone.so start=0x7000000\nsample chain=u,0x7000010 repeat=100';
	const data = small(box, { more });
	assertNotice(box.flameOk(data), 50, /symbols/, /libgone/);
	assertNoNotice(box.flameOk(data, [], { perfArgs: ['--comms', 'app'] }), /libgone/);
});
