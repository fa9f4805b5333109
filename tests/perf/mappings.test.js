// SPDX-License-Identifier: GPL-2.0-only
// Each sample gets the names that were right at its time, from the file that really ran.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { DWARF, FOLDED, smallApp, unusedPid } from './fixtures.js';
import { assertMost, assertNotice, parseFolded, PERF, scenario, total, word } from './harness.js';

const LIBRARY = { start: 0x7f0000000000 };

scenario('a library is replaced in the middle of a stack whose leaf stays', (box) => {
	const app = smallApp(box);
	const [first, later] = ['first', 'later'].map((name) =>
		box.image(`${name}.so`, [name], LIBRARY),
	);
	const sample = `sample chain=u,${app.at('draw')},${first.at('first')},${app.at('main')}`;
	const data = box.synth(`
    event sample=callchain
    ${app.exec}
    ${first.mmap}
    ${sample} repeat=3
    ${later.mmap}
    ${sample} repeat=5
    ${first.mmap}
    ${sample}`);
	assert.deepEqual(box.counts(data), { 'app;main;first;draw': 4, 'app;main;later;draw': 5 });
});

scenario('exec in the same pid, of a program with the same name and addresses', (box) => {
	const [before, after] = ['a', 'b'].map((name) => box.image(`${name}/app`, ['main', name]));
	const data = box.synth(`
    event sample=callchain
    ${before.exec}
    sample chain=${before.chain('main;a')}
    ${after.exec}
    sample chain=${after.chain('main;b')} repeat=2`);
	assert.deepEqual(box.counts(data), { 'app;main;a': 1, 'app;main;b': 2 });
});

scenario('an address that had no mapping gets one', (box) => {
	const [app, library] = [smallApp(box), box.image('lib.so', ['late'], LIBRARY)];
	const sample = `sample chain=u,${app.at('draw')},${library.at('late')}`;
	const data = box.synth(
		`event sample=callchain\n${app.exec}\n${sample}\n${library.mmap}\n${sample}`,
	);
	assert.deepEqual(box.counts(data), { 'app;[unknown];draw': 1, 'app;late;draw': 1 });
});

scenario('a mapping that comes later in the file, but earlier in time, counts', (box) => {
	const [first, later] = ['first', 'later'].map((name) => box.image(name, [name]));
	const data = box.synth(`
    event sample=callchain
    ${first.exec} time=1000
    sample chain=${first.chain('first')} time=2000
    sample chain=${first.chain('first')} time=4000
    ${later.mmap} time=3000`);
	assert.deepEqual(box.counts(data, ['--by=none']), { first: 1, later: 1 });
});

scenario('a mapping that changes under a sample that perf filters out is not missed', (box) => {
	const app = smallApp(box);
	const [first, later] = ['first', 'later'].map((name) => box.image(name, [name], LIBRARY));
	const sample = `sample chain=u,${app.at('draw')},${first.at('first')}`;
	const data = box.synth(`
		event sample=callchain
		${app.exec}
		${first.mmap}
		${sample}
		${later.mmap} cpu=1
		${sample}
		${sample} cpu=0`);
	assert.deepEqual(box.counts(data, [], { perfArgs: ['--cpu=0'] }), {
		'app;first;draw': 1,
		'app;later;draw': 1,
	});
});

scenario('two builds that ran under one path each have their own names', (box) => {
	const lines = ['old', 'new'].map((name) => {
		const app = box.image('app', [name]);
		box.output([PERF, 'buildid-cache', '--add', app.path]);
		fs.rmSync(app.path);
		return `${app.exec} id=${app.id}\nsample chain=${app.chain(name)}`;
	});
	const data = box.synth(['event sample=callchain', ...lines].join('\n'));
	assert.deepEqual(box.counts(data), { 'app;old': 1, 'app;new': 1 });
});

scenario('JIT code that is replaced at its address, after perf inject', (box) => {
	const lines = ['first', 'later'].map((name, i) => {
		const code = box.image(`jitted-100-${i}.so`, [name]);
		return `${code.mmap}\nsample chain=${code.chain(name)}`;
	});
	const data = box.synth(['event sample=callchain', 'mmap2 start=0x400000', ...lines].join('\n'));
	assert.deepEqual(box.counts(data, ['--by=none', '--jit']), { 'first_[j]': 1, 'later_[j]': 1 });
});

scenario('a part of a mapping is covered by another file', (box) => {
	const app = box.image(
		'app',
		Array.from({ length: 48 }, (_, i) => `f${i}`),
	);
	const patch = box.image('patch.so', ['patched']);
	const sample = `sample chain=${app.chain('f32;f16;f0')}`;
	const data = box.synth(`
    event sample=callchain
    ${app.exec}
    ${sample}
    mmap2 path=${word(patch.path)} start=${app.at('f16', 0)} size=0x1000 offset=0x1000
    ${sample} repeat=2`);
	assert.deepEqual(box.counts(data), { 'app;f32;f16;f0': 1, 'app;f32;patched;f0': 2 });
});

scenario('two processes have their own JIT code at one address', (box) => {
	const lines = ['one', 'two'].map((name) => {
		const pid = unusedPid();
		box.write(box.adopt(`/tmp/perf-${pid}.map`), `70000000 100 ${name}\n`);
		return `mmap2 pid=${pid} path=//anon start=0x70000000\nsample chain=u,0x70000010`;
	});
	const data = box.synth(['event sample=callchain', ...lines].join('\n'));
	assert.deepEqual(box.counts(data, ['--by=none']), { one: 1, two: 1 });
});

for (const where of ['header', 'mmap2', 'saved pipe']) {
	scenario(`a file whose build id is not the one in the ${where} gives no name`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      header pipe=${Number(where === 'saved pipe')}
      ${where === 'mmap2' ? '' : `build-id path=${word(app.path)} id=${app.id}`}
      event sample=callchain
      ${app.exec} ${where === 'mmap2' ? `id=${app.id}` : ''}
      sample chain=${app.chain('main')}`);
		assert.deepEqual(box.counts(data), { 'app;main': 1 });
		box.image('app', ['impostor']);
		const result = box.flameOk(data, FOLDED);
		assert.equal(result.stdout, 'app;[app] 250000\n');
		assertNotice(result, 100, /\bapp\b/, /changed|rebuilt|build.id/);
	});
}

for (const [fate, change] of Object.entries({
	deleted: (box, tree) => fs.rmSync(tree),
	rebuilt: (box) => box.compile('edges.c', [], { name: 'tree' }),
})) {
	scenario(`a binary that was ${fate} after recording comes from the build-id cache`, (box) => {
		const tree = box.compile('tree.c', ['-fomit-frame-pointer']);
		const data = box.record([tree], DWARF);
		const before = box.counts(data);
		assertMost(before, /;draw$/, /;main;render;layout;measure;draw$/, 0.9);
		change(box, tree);
		assert.deepEqual(box.counts(data), before);

		fs.rmSync(box.path('.debug'), { recursive: true });
		const result = box.flameOk(data, [...FOLDED, '--weight=samples']);
		assert.equal(total(parseFolded(result.stdout)), total(before));
		assert.doesNotMatch(result.stdout, /;(main|scan|draw|work)\b/);
		assertNotice(result, null, /\btree\b/);
	});
}

scenario('--symfs gives symbols, inlines and unwind tables', (box) => {
	const tree = box.compile('tree.c', ['-static', '-fomit-frame-pointer']);
	const data = box.record([tree], ['-N', ...DWARF]);
	box.write(`root${tree}`, fs.readFileSync(tree));
	fs.rmSync(tree);
	for (const perfArgs of [['--symfs', box.path('root')], ['--symfs=root']])
		assertMost(
			box.counts(data, [], { perfArgs }),
			/;draw$/,
			/;_start;.*;layout;measure;draw$/,
			0.9,
		);
});

scenario('two files that ran under one path with no build id of their own raise a notice', (box) => {
	const program = box.path('tree');
	const copy = box.compile('tree.c', [], { name: 'first' });
	box.output(['cp', copy, 'second']);
	const script = 'ln first tree && ./tree && rm tree && ln second tree && ./tree';
	const { stderr } = box.flameOk(box.record(['sh', '-c', script], ['-g', '--no-buildid-mmap']));
	assert.ok(stderr.includes(`several files ran under one path: ${program}`), stderr);
});
