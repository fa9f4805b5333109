// SPDX-License-Identifier: GPL-2.0-only
// The manual, the help and the completions agree with the option table, and the examples run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { counts, output, recording, shell, start } from './command.js';
import { FLAME, need, PERF, ROOT, scenario, total, WORKLOADS } from './harness.js';

const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8');
const page = (name) => read(`Documentation/${name}.txt`);
const found = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), (m) => m[1]))].sort();
const entries = (text) => found(text, /^(--?[a-zA-Z][a-z-]*).*::$/gm);
const inHelp = (text) => found(text.replace(/^Examples:[^]*?\n\n/, ''), /[ |](--?[a-zA-Z][a-z-]*)/g);

const JIT = /-- (node|java) /;

/** Runs the page's lines that start with $: those of runtimes that compile, or the others. */
function runExamples(box, name, env, ofJit = false) {
	const joined = page(name).replaceAll('\\\n', '');
	const lines = Array.from(joined.matchAll(/^ \$ (.*)$/gm), (match) => match[1]);
	const chosen = lines.filter((line) => JIT.test(line) === ofJit);
	assert.ok(chosen.length);
	for (const line of chosen) {
		// Under ASan, the perf that can load flame.so has another name.
		const command = line.replace(/^perf script/, '"$PERF" script');
		const { status, stdout, stderr } = shell(box, command, { PERF, ...env });
		assert.equal(status, 0, `${line}\n${stderr}`);
		if (!ofJit) continue;
		box.adopt(`/tmp/perf-${stdout.match(/^\d+$/m)}.map`);
		box.adopt(`/tmp/jit-${stdout.match(/^\d+$/m)}.dump`);
		assert.ok(total(counts(box, ['flamegraph.svg']), /hot\.js|Hot\.\w+/), line);
	}
}

scenario('each manual page has an entry for each of its options, and no other', (box) => {
	assert.deepEqual(entries(page('options') + page('perf-flame')), inHelp(output(box, ['-h'])));
	if (!process.env.ASAN_RUNTIME)
		assert.deepEqual(entries(page('options')), inHelp(box.output([FLAME, '--help'])));
	for (const name of found(read('lib/options.c'), /FOREIGN\("([a-z-]+)"/g))
		assert.ok(page('perf-flame').includes(`\`--${name}`), name);
});

scenario('the help starts with examples and fits about a screen', (box) => {
	const lines = output(box, ['-h']).split('\n');

	assert.equal(lines[0], 'Examples:');
	assert.ok(lines.length <= 50);
	assert.deepEqual(
		lines.filter((line) => line.length > 80),
		[],
	);
});

scenario('bash completes options and their values', (box) => {
	const complete = (words) =>
		shell(
			box,
			`. <(perf-flame --completions bash); COMP_WORDS=(perf-flame ${words})
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _perf_flame; echo "\${COMPREPLY[*]}"`,
		).stdout.trim();

	assert.equal(complete('--rev'), '--reverse');
	assert.equal(complete('--format fol'), 'folded');
	assert.equal(complete('--colors = j'), 'java js');
	assert.equal(complete('-- ls --rev'), '');
});

scenario('zsh completes options and their values', (box) => {
	need('zsh');
	box.write('functions/_perf-flame', output(box, ['--completions', 'zsh']));
	box.write(
		'.zshrc',
		`fpath=(~/functions $fpath); autoload compinit; compinit -u -D
    perf-flame() { print -r -- "$*" >~/completed; exit }`,
	);
	box.output([
		'zsh',
		'-fc',
		`zmodload zsh/zpty; zpty z zsh -di
    zpty -w z $'perf-flame --rev\\t--colors=ja\\t'; zpty -r z >/dev/null; true`,
	]);

	assert.equal(box.read('completed'), '--reverse --colors=java\n');
});

scenario('the tutorial runs', (box) => {
	box.recordCommand([]);
	fs.symlinkSync(path.join(ROOT, 'tests'), box.path('tests'));
	runExamples(box, 'tutorial');

	assert.ok(total(counts(box, ['render.svg']), /^render;layout;measure;draw/));
});

scenario('the recipes run', (box) => {
	const data = box.record([box.compile('tree.c', [], { name: 'program' })]);
	for (const name of ['host1.svg', 'host2.svg']) output(box, [data, '-o', name]);
	const server = start(box, ['sh', '-c', 'while :; do ./program; done']);
	try {
		runExamples(box, 'recipes', { PID: `${server.pid}` });
	} finally {
		process.kill(-server.pid);
	}
	assert.equal(total(counts(box, ['all.svg'])), 2 * total(box.counts(data)));
});

scenario('the recipes for JIT code run', (box) => {
	need('node', 'java', 'javac');
	box.recordCommand([]);
	fs.copyFileSync(path.join(WORKLOADS, 'hot.js'), box.path('hot.js'));
	box.output(['javac', '-d', '.', path.join(WORKLOADS, 'Hot.java')]);
	runExamples(box, 'recipes', {}, true);
});

scenario('the examples of comparing and exporting run', (box) => {
	for (const name of ['perf.data', 'old.data', 'new.data']) recording(box, name);
	output(box, ['old.data', '-o', 'yesterday.svg']);
	fs.symlinkSync(FLAME, box.path('flame.so'));
	for (const name of ['comparing', 'exports', 'text']) runExamples(box, name);

	assert.match(box.read('change.svg'), /<title>work \(.*; \+?0\.00%\)/);
	assert.ok(JSON.parse(box.read('profile.speedscope.json')).profiles.length);
});
