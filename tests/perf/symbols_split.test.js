// SPDX-License-Identifier: GPL-2.0-only
// Debug info in other files than the code: .dwo and .dwp, --debug-dir, and perf's cache.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {
	assertAsLlvm,
	atMark,
	copy,
	INLINED,
	inspect,
	sampleAt,
	source,
	spread,
	stacksOf,
} from './binaries.js';
import { assertFails, counts, flame } from './command.js';
import { assertMost, assertNotice, need, PERF, scenario } from './harness.js';

const build = (box, flags = []) => inspect(box, box.compile(source('inlines.c'), flags, { name: 'app' }));
const dwoFiles = (box) => fs.readdirSync(box.dir).filter((name) => name.endsWith('.dwo'));
const draw = (box, app, args = []) => box.flameOk(sampleAt(box, app, app.marks()), args);

function move(box, from, to) {
	copy(box, from, to);
	fs.rmSync(box.path(from));
}

for (const [compiler, version, packer] of [
	['g++', 4, 'dwp'],
	['g++', 5, null],
	['clang++', 4, 'llvm-dwp'],
	['clang++', 5, 'llvm-dwp'],
]) {
	scenario(`split DWARF ${version} of ${compiler}, packed by ${packer}, reads as if whole`, (box) => {
		need(packer ?? compiler);
		const link = (name, split) => {
			const flags = [`-gdwarf-${version}`, '-c', ...split];
			const objects = [
				box.compile(source('inlines.c'), [...flags, '-Dmain=unused'], {
					name: `${name}1.o`,
					compiler: compiler === 'g++' ? 'gcc' : 'clang',
				}),
				box.compile(source('scopes.cc'), flags, { name: `${name}2.o`, compiler }),
			];
			box.output([compiler, '-o', name, ...objects]);
			return inspect(box, box.path(name));
		};
		const [whole, split] = [link('whole', []), link('split', ['-gsplit-dwarf'])];
		if (packer) {
			box.output([packer, '-o', 'split.dwp', ...dwoFiles(box)]);
			for (const name of dwoFiles(box)) fs.rmSync(box.path(name));
		}
		const addresses = spread(whole, 1000);
		const stacks = (app) => stacksOf(box, sampleAt(box, app, addresses), ['--srcline']);
		const found = stacks(split);
		assert.deepEqual(found, stacks(whole));
		assert.equal(atMark(box, { ...split, marks: () => split.marks().slice(0, 1) }).split(';').length, 3);
		if (compiler !== 'g++') assertAsLlvm(box, whole.path, addresses, found);
	});
}

scenario('a .dwo file is found beside a program that has moved, or in --debug-dir', (box) => {
	const built = build(box, ['-gsplit-dwarf']);
	const [dwo] = dwoFiles(box);
	const app = { ...built, path: copy(box, 'app', 'moved/app') };
	move(box, dwo, `moved/${dwo}`);
	assert.equal(atMark(box, app), INLINED);
	move(box, `moved/${dwo}`, `kept/deep/${dwo}`);
	assertNotice(draw(box, app), 100, /\.dwo or \.dwp/, /moved\/app/, /--debug-dir/);
	assert.equal(atMark(box, app, ['--debug-dir=kept']), INLINED);
	assert.deepEqual(draw(box, app, ['--debug-dir=kept']).notices.filter(({ text }) => /dwo/.test(text)), []);
});

scenario('the .dwo file of another build, or a damaged package, is not believed', (box) => {
	need('llvm-dwp');
	const app = build(box, ['-gsplit-dwarf', '-gdwarf-4']);
	const [dwo] = dwoFiles(box);
	box.output(['llvm-dwp', '-o', 'kept.dwp', dwo]);
	copy(box, 'app', 'first');
	build(box, ['-gsplit-dwarf', '-gdwarf-4', '-Dleaf=wrong']);
	move(box, 'first', 'app');
	assert.equal(atMark(box, app), 'outer');
	box.write('junk', Buffer.alloc(256, 0xfe));
	box.output(['objcopy', '--update-section', '.debug_cu_index=junk', 'kept.dwp', 'app.dwp']);
	assertNotice(draw(box, app), 100, /\.dwo or \.dwp/);
	assert.equal(atMark(box, app, ['--debug-dir=kept.dwp']), INLINED);
});

function strip(box, ...flags) {
	box.output(['objcopy', '--only-keep-debug', 'app', 'app.debug']);
	box.output(['objcopy', ...flags, 'app']);
}

scenario('--debug-dir takes files and folders, and matches by build id', (box) => {
	build(box, ['-Dleaf=wrong']);
	move(box, 'app', 'store/a/app.debug');
	const app = build(box);
	strip(box, '--strip-all');
	move(box, 'app.debug', 'store/b/any name');
	assertNotice(draw(box, app), 100, /without symbols/, /--debug-dir/);
	assert.equal(atMark(box, app, ['--debug-dir=store/a']), '[app]');
	assert.equal(atMark(box, app, ['--debug-dir=store/']), INLINED);
	const data = sampleAt(box, app, app.marks());
	assert.deepEqual(counts(box, [data, '--debug-dir', 'store/a', '--debug-dir', 'store/b/any name']), {
		[`0;${INLINED}`]: 1,
	});
	const { status, stderr } = flame(box, [data, '--debug-dir', 'nowhere']);
	assert.notEqual(status, 0);
	assert.match(stderr, /cannot read --debug-dir nowhere: No such file/);
	assertFails(flame(box, ['--debug-dir']), 2, /--debug-dir/);
});

scenario('a debug file that a link promises is told of', (box) => {
	const app = build(box);
	strip(box, '--strip-debug', '--add-gnu-debuglink=app.debug');
	move(box, 'app.debug', 'store/app.debug');
	assertNotice(draw(box, app), 100, /debug file was not found/, /--debug-dir/);
	assert.equal(atMark(box, app, ['--debug-dir=store']), INLINED);
});

const TREE = /^app;_start;.*;main;/;

scenario('a debug file that perf buildid-cache has put in place of the code is used', (box) => {
	box.compile('tree.c', [], { name: 'app' });
	strip(box, '--strip-all');
	const data = box.record([box.path('app')], ['--call-graph', 'dwarf']);
	box.output([PERF, 'buildid-cache', '-u', 'app.debug']);
	fs.rmSync(box.path('app.debug'));
	assertMost(box.counts(data), /^app/, TREE, 0.9);
});

scenario('--symfs that lacks a library of this machine loses no stack', (box) => {
	const app = box.compile('tree.c', [], { name: 'app' });
	const data = box.record([app], ['--call-graph', 'dwarf', '--no-buildid']);
	move(box, app, `root${app}`);
	assertMost(box.counts(data, [], { perfArgs: ['--symfs', 'root'] }), /^app/, TREE, 0.9);
});
