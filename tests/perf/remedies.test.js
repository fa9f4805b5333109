// SPDX-License-Identifier: GPL-2.0-only
// A notice's remedy fits the case: each is read from the notice, and applied.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { atMark, inspect, sampleAt, stacksOf } from './binaries.js';
import { assertMost, assertNotice, need, PERF, scenario, skip, word, WORKLOADS } from './harness.js';

const TREE = /;main;render;/;

/** The words after "with:" in the notice that matches @patterns. */
function remedy(result, ...patterns) {
	return /[wW]ith: (.*?)(, or .*|\.)?$/.exec(assertNotice(result, null, ...patterns).text)[1];
}

for (const [profile, flaw] of [
	['', /without debug info/],
	['strip = true', /without symbols/],
])
	scenario(`Rust ${flaw.source}: cargo's profile`, (box) => {
		need('cargo');
		box.write('Cargo.toml', `[package]\nname = "codec"\nversion = "1.0.0"\nedition = "2021"\n[profile.release]\n${profile}`);
		box.write('src/main.rs', fs.readFileSync(path.join(WORKLOADS, 'codec.rs')));
		const build = (line) => {
			box.output(['sh', '-c', `${line} --offline`], { env: { HOME: process.env.HOME } });
			return box.record([box.path('target/release/codec')], ['--call-graph', 'dwarf']);
		};
		const data = build(remedy(box.flameOk(build('cargo build --release')), flaw));
		assert.doesNotMatch(box.flameOk(data).stderr, /without (symbols|debug info)/);
		assertMost(box.counts(data), /^codec/, /;codec::encode;.*::put/, 0.9);
	});

scenario('a user who may not sample the kernel is given --user-callchains', (box) => {
	const tree = box.compile('tree.c');
	box.recordCommand([]);
	const record = (line) => {
		box.output([PERF, ...line.split(' ').slice(1), '-e', 'cpu-clock:u', '--no-bpf-event', tree]);
		return box.path('perf.data');
	};
	const line = remedy(box.flameOk(record('perf record')), /without a call graph/);
	assert.equal(line, 'perf record --user-callchains -g');
	assertMost(box.counts(record(line)), /render/, TREE, 0.9);
});

scenario('a ring that has wrapped is told how to keep its mappings', (box) => {
	const tree = box.compile('tree.c');
	// On one CPU, since each has a ring of its own.
	const pinned = ['taskset', '-c', '0'];
	need('taskset');
	const wrapped = box.flameOk(box.record([...pinned, tree], ['-g', '--overwrite', '-m', '2']));
	const words = remedy(wrapped, /without symbols/, /overwritten/).split(' ').slice(1);
	const more = ['--no-bpf-event', '--user-callchains', '-g', '-F', '1999', '-m', '2'];
	box.output([PERF, ...words, ...more, ...pinned, tree]);
	assertMost(box.counts('perf.data'), /^tree/, /;main;/, 0.8);
});

const jitRecording = (box, pid) =>
	box.synth(`
    header osrelease=${word(os.release())} arch=${os.machine()}
    event sample=callchain
    mmap2 pid=${pid} path=//anon start=0x70000000 size=0x1000
    sample chain=u,0x70000010,0x70000110`);

scenario('a map that gives an address to several functions is told of', (box) => {
	const pid = 4000000 + (process.pid % 100000);
	box.write(box.adopt(`/tmp/perf-${pid}.map`), '70000000 80 old\n70000000 80 new\n70000100 80 a->b\n');
	const data = jitRecording(box, pid);
	assert.deepEqual(box.counts(data, ['--by=none']), { 'a;b;new': 1 });
	assertNotice(box.flameOk(data), 100, /wrong names/, /--perf-prof/, /-k mono/);
});

scenario('a map that a third user has put in /tmp is not believed', (box) => {
	if (process.getuid()) skip('only root can give a file away');
	const map = box.write(box.adopt(`/tmp/perf-${process.pid}.map`), '70000000 200 planted\n');
	const data = jitRecording(box, process.pid);
	assert.deepEqual(box.counts(data, ['--by=none']), { 'planted;planted': 1 });
	fs.chownSync(map, 65534, 65534);
	assertNotice(box.flameOk(data), 100, /another user's/);
	assert.doesNotMatch(Object.keys(box.counts(data)).join(), /planted/);
});

scenario('a symbol that cannot be demangled is named by its DWARF', (box) => {
	const code = `namespace shop { int total() asm("_Z1fITnDaLi5EEvv"); int total() { asm("mark: nop"); return 1; } }
		int main() { return 0; }`;
	assert.equal(atMark(box, inspect(box, box.compile(box.write('app.cc', code)))), 'shop::total');
});

scenario("a Rust symbol with a constant string has perf's name, if it has one", (box) => {
	need('rustc');
	box.write('tag.rs', `#![feature(adt_const_params, unsized_const_params)]
		#[inline(never)] fn tag<const S: &'static str>() -> usize { std::hint::black_box(S.len()) }
		fn main() { tag::<"abc">(); }`);
	box.output(['rustc', '-Csymbol-mangling-version=v0', 'tag.rs'], {
		env: { HOME: process.env.HOME, RUSTC_BOOTSTRAP: '1' },
	});
	const app = inspect(box, box.path('tag'));
	const data = sampleAt(box, app, [app.symbols.find(({ name }) => name.includes('KRe616263')).start]);
	const perfs = box.script(data, ['-F', 'ip,sym']).trim().split(/\s+/)[1];
	assert.deepEqual(stacksOf(box, data), [perfs]);
});

scenario('--srcline does not repeat the place that a JIT name has', (box) => {
	const pid = 4000000 + (process.pid % 100000);
	box.write(box.adopt(`/tmp/perf-${pid}.map`), '70000000 80 JS:*f /a.js:3:1\n70000100 80 py::g:/b.py\n');
	assert.deepEqual(box.counts(jitRecording(box, pid), ['--by=none', '--srcline']), {
		'g /b.py;f /a.js:3:1': 1,
	});
});
