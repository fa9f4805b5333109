// SPDX-License-Identifier: GPL-2.0-only
// Names arrive whole, and stay text.
import assert from 'node:assert/strict';
import { FOLDED, small, smallApp, unusedPid } from './fixtures.js';
import { assertLikely, assertMost, need, scenario, total, word, xpath } from './harness.js';

const names = (boxes) => boxes.map(({ name }) => name).sort();

/** One sample in each function, called from main. */
function calls(box, functions) {
	const app = box.image('app', ['main', ...functions]);
	const samples = functions.map((name) => `sample chain=${app.chain(['main', name])}`);
	return box.synth(['event sample=callchain', app.exec, ...samples].join('\n'));
}

scenario('C++ names are whole', (box) => {
	const data = box.record([box.compile('names.cc')]);
	for (const args of [[], ['--no-inline']]) {
		const stacks = Object.keys(box.counts(data, args));
		for (const name of [
			'pool<void (int)>::operator()',
			'grid<(axis)1>::step',
			'handle::operator->',
			'(anonymous namespace)::parse',
		])
			assertLikely(
				stacks.some((stack) => stack.endsWith(`;main;${name}`)),
				`${name}: ${stacks}`,
			);
	}
});

for (const [symbol, name] of [
	['_ZN4poolIFviEEclEv', 'pool<void (int)>::operator()'],
	['_ZN12_GLOBAL__N_15parseEv', '(anonymous namespace)::parse'],
	['store/kv.(*Txn).Commit', 'store/kv.(*Txn).Commit'],
	[
		'_ZN49_$LT$$u5b$u8$u3b$$u20$4$u5d$$u20$as$u20$Codec$GT$3put17h0123456789abcdefE',
		'<[u8; 4] as Codec>::put',
	],
	['_RNvCs15kBYyAo9fc_7mycrate7example', 'mycrate::example'],
	['_RNvXCs15kBYyAo9fc_5codecAhj4_NtB2_5Codec3put', '<[u8; 4] as codec::Codec>::put'],
]) {
	scenario(`the symbol of ${name} is one frame`, (box) => {
		const data = calls(box, [symbol]);
		assert.deepEqual(box.counts(data), { [`app;main;${name.replaceAll(';', ':')}`]: 1 });
		assert.deepEqual(names(box.boxes(data)), ['all', 'app', 'main', name].sort());
	});
}

scenario('run is one box beside run.cold', (box) => {
	const app = box.image('app', ['main', 'run', 'run.cold', 'step']);
	const samples = ['main;run', 'main;run.cold', 'main;run;step'].map(
		(stack) => `sample chain=${app.chain(stack)}`,
	);
	const boxes = box.boxes(box.synth(['event sample=callchain', app.exec, ...samples].join('\n')));
	assert.deepEqual(names(boxes), ['all', 'app', 'main', 'run', 'run.cold', 'step']);
	assert.equal(boxes.find(({ name }) => name === 'run').samples, 2);
});

scenario('a return address is looked up one byte back, and a sampled address is not', (box) => {
	const [app, kernel] = [box.image('app', ['caller', 'next']), box.kernel(['kcaller', 'knext'])];
	const twice = (address) => `${address},${address}`;
	const data = box.synth(`
    event sample=callchain
    ${app.exec}
    ${kernel.mmap}
    sample chain=k,${twice(kernel.at('knext', 0))},u,${twice(app.at('next', 0))}`);
	assert.deepEqual(box.counts(data), { 'app;caller;next;kcaller;knext': 1 });
});

for (const [comm, folded, drawn = comm] of [
	['Worker 1', 'Worker_1'],
	['7', '7'],
	['#w', '#w'],
	['a;b', 'a:b'],
	['[NET 0]', '[NET_0]'],
	[Buffer.from('größer').subarray(0, 3), 'gr\ufffd', 'gr\ufffd'],
]) {
	scenario(`the thread name "${comm}" is one root frame`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      event sample=callchain
      comm name=${word(comm)}
      ${app.mmap}
      sample chain=${app.chain('main')} repeat=2`);
		assert.deepEqual(box.counts(data), { [`${folded};main`]: 2 });
		assert.deepEqual(names(box.boxes(data)), ['all', drawn, 'main'].sort());
	});
}

scenario('a thread with an empty name keeps its samples, and has no root frame', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event sample=callchain\ncomm name=\n${app.mmap}\nsample chain=${app.chain('main')}`,
	);
	assert.match(box.flameOk(data, FOLDED).stdout, /^main 250000\n$/);
	assert.deepEqual(
		box.boxes(data).map(({ samples }) => samples),
		[1, 1],
	);
});

scenario('a thread that is renamed has each name for its time', (box) => {
	const app = smallApp(box);
	const sample = `sample chain=${app.chain('main')}`;
	const data = box.synth(
		`event sample=callchain\n${app.exec}\n${sample}\ncomm name=later\n${sample} repeat=2`,
	);
	assert.deepEqual(box.counts(data), { 'app;main': 1, 'later;main': 2 });
});

const HOSTILE = [']]>', 'a--b', '</script>', '&amp;', '"\'', '<a onload=x>', '%s%n'];

scenario('markup in a symbol, a thread name or a file name is shown as text', (box) => {
	const app = box.image('app', HOSTILE);
	const lines = HOSTILE.flatMap((text, i) => [
		`comm name=${word(text)}`,
		`mmap2 path=/no/${word(text.replace('/', ''))} start=0x7000000`,
		`sample chain=u,0x7000010,${app.at(i)}`,
	]);
	const data = box.synth(['event sample=callchain', app.mmap, ...lines].join('\n'));
	const expected = HOSTILE.flatMap((text) => [text, text, `[${text.replace('/', '')}]`]);
	assert.deepEqual(names(box.boxes(data)), ['all', ...expected].sort());
	assert.equal(
		xpath(
			box.flameOk(data, ['--static']).bytes,
			"count(//*[local-name()='script' or @onload])",
		),
		'0',
	);
});

scenario('bytes that are not text become U+FFFD, and reach no terminal', (box) => {
	const bad = Buffer.from('a\x1bb\xffc', 'latin1');
	const app = box.image('app', [bad]);
	const data = box.synth(`
    header hostname=${word(bad)} cmdline=perf,${word(bad)},${word(']]></script>')}
    event name=${word(bad)} sample=callchain
    comm name=${word(bad)}
    ${app.mmap}
    mmap2 path=/no/${word(bad)} start=0x7000000
    sample chain=u,0x7000010,${app.at(0)}`);
	const shown = 'a\ufffdb\ufffdc';
	assert.deepEqual(names(box.boxes(data)), [`[${shown}]`, 'all', shown, shown]);
	const { notices } = box.flameOk(data);
	assert.ok(notices.length > 0);
	for (const { text } of notices) assert.doesNotMatch(text, /\x1b/);
});

scenario('markup in the title and the notes is shown as text', (box) => {
	need('xmllint');
	const text = HOSTILE.join('');
	const svg = box.flameOk(small(box), ['--title', `${text}\x1b`, '--notes', `${text}\x1b`]).bytes;
	assert.equal(
		xpath(svg, "string(//*[local-name()='text'][starts-with(., ']]>')])"),
		`${text}\ufffd`,
	);
});

scenario('a line break in a name does not break folded text', (box) => {
	assert.deepEqual(box.counts(calls(box, ['two\nlines'])), { 'app;main;two lines': 1 });
});

scenario('a name of 100,000 bytes is whole', (box) => {
	const name = 'x'.repeat(100_000);
	assert.deepEqual(box.counts(calls(box, [name])), { [`app;main;${name}`]: 1 });
});

scenario('with no symbol a frame is its file, and with no mapping it is unknown', (box) => {
	const data = box.synth(`
    event sample=callchain
    comm name=app
    mmap2 path=/no/such/libgone.so.1 start=0x7000000
    sample chain=u,0x7000010,0x9000010,0x7000110`);
	assert.deepEqual(box.counts(data), { 'app;[libgone.so.1];[unknown];[libgone.so.1]': 1 });
});

scenario('--addrs tells frames with no symbol apart', (box) => {
	const data = box.synth(`
    event sample=callchain
    comm name=app
    mmap2 path=/no/such/libgone.so start=0x7000000
    sample chain=u,0x7000abc*2 repeat=2`);
	assert.deepEqual(box.counts(data), { 'app;[libgone.so]': 2 });
	assert.match(
		box.flameOk(data, [...FOLDED, '--addrs']).stdout,
		/^app;.*libgone.*abc.*\napp;.*libgone.*bbc.*\n$/,
	);
});

scenario('--srcline names the line of each frame, and the call site for a caller', (box) => {
	const data = box.record([box.compile('tree.c')]);
	const at = (name, line) => `;${name}[^;]*tree\\.c:${line}\\b[^;]*`;
	const frames = [
		at('main', 48),
		at('render', 41),
		at('layout', 31),
		at('measure', 26),
		at('draw', 21),
	];
	assertMost(
		box.counts(data, ['--srcline']),
		/;draw[^;]*$/,
		new RegExp(`${frames.join('')}$`),
		0.9,
	);
});

scenario('the kind of a frame follows from its mapping, not from its name', (box) => {
	const pid = unusedPid();
	const app = box.image('vmlinux', ['Ljava/lang/Thread.run', 'entry_SYSCALL_64']);
	const jitted = box.image('jitted-1-2.so', ['injected'], { start: 0x500000 });
	const kernel = box.kernel(['main'], 'ffffffffc0000000 t xfs_read\t[xfs]\n');
	box.write(box.adopt(`/tmp/perf-${pid}.map`), '70000000 100 malloc\n');
	const user = [0x70000010, jitted.at(0), 0x71000010, 0x72000010, app.at(1), app.at(0)];
	const data = box.synth(`
    event sample=callchain
    comm name=app pid=${pid}
    ${kernel.mmap}
    mmap kernel path=/lib/modules/0/xfs.ko.xz start=0xffffffffc0000000 size=0x1000
    ${app.mmap}
    ${jitted.mmap}
    mmap2 path=//anon start=0x70000000
    mmap2 path=[vdso] start=0x71000000 size=0x2000
    mmap2 path=${word('/no/libx.so (deleted)')} start=0x72000000
    sample chain=k,${kernel.at('main')},0xffffffffc0000010,${kernel.at('main')},u,${user}`);
	const stack = (k, j) =>
		new RegExp(
			'^app;Ljava/lang/Thread.run;entry_SYSCALL_64;\\[libx.so( \\(deleted\\))?\\];\\[vdso\\];' +
				`injected${j};malloc${j};main${k};xfs_read${k};main${k} 250000\n$`,
		);
	const [k, j] = ['_\\[k\\]', '_\\[j\\]'];
	for (const [args, expected] of [
		[[], stack('', '')],
		[['--kernel'], stack(k, '')],
		[['--jit'], stack('', j)],
		[['--all'], stack(k, j)],
	])
		assert.match(box.flameOk(data, [...FOLDED, ...args]).stdout, expected);
});

scenario('real thread names survive', (box) => {
	const stacks = box.counts(box.record([box.compile('edges.c'), 'threads', 'Worker 1', 'a;b']));
	assert.ok(total(stacks, /^Worker_1;.*work$/) > 0 && total(stacks, /^a:b;.*work$/) > 0);
});
