// SPDX-License-Identifier: GPL-2.0-only
// --format annotate and --annotate: the figures, and where code and source come from.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { annotate, buildDivide, findInstruction, parseAnnotation, sampled } from './annotation.js';
import { copy, inspect, sampleAt, source } from './binaries.js';
import { assertFails, flame, output } from './command.js';
import { hex, need, PERF, scenario, skip, word, WORKLOADS } from './harness.js';
import { CHAIN_OF_WAKERS, schedule } from './schedule.js';

/** Three samples on the division, and one on the inlined multiplication. */
function divideRecording(box, flags, options) {
	const binary = buildDivide(box, flags, options);
	const [division] = findInstruction(box, binary, 'divide', /^u?div/);
	const [product] = findInstruction(box, binary, 'divide', /^i?mul/);
	const data = sampleAt(box, binary, [division, division, division, product]);
	return { binary, data, counts: { [division.toString(16)]: 3, [product.toString(16)]: 1 } };
}

const linesOf = (box, args) => annotate(box, args).divide.lines;
const hasSource = (box, args) => linesOf(box, args).some(({ text }) => text.includes('~sum / divisor'));

scenario('the samples of each instruction are those of perf annotate', (box) => {
	need('objdump');
	const data = box.record([buildDivide(box).path], ['--call-graph=dwarf,1024']);
	const theirs = box.output([PERF, 'annotate', '--stdio', '-n', '-i', data, 'divide']);
	const counts = [...theirs.matchAll(/^ +([1-9]\d*) +: +([0-9a-f]+):/gm)].map(([, n, at]) => [at, +n]);
	const { divide, descend } = annotate(box, [data, '--function=^(divide|descend)$']);
	assert.ok(counts.length > 1);
	assert.deepEqual(sampled(divide.instructions), Object.fromEntries(counts));

	// A recursion counts once, and the calls and the loop have names.
	const calls = descend.instructions.filter(({ text }) => text.startsWith('call'));
	assert.deepEqual(calls.map(({ text }) => /<(.*)>/.exec(text)[1]).sort(), ['descend', 'divide']);
	for (const { total } of calls) assert.ok(total >= divide.total && total <= descend.total);
	assert.ok(descend.total <= 100);
	assert.match(divide.text, /j\w+ +[0-9a-f]+ <divide\+0x\w+>/);
});

scenario('a line has its own share and that of what is inlined there', (box) => {
	const { data, counts } = divideRecording(box);
	const { divide } = annotate(box, [data]);
	const shares = divide.lines.filter(({ total }) => total).map(({ key, self, total }) => [key, self, total]);
	assert.deepEqual(shares, [
		[17, 75, 75],
		[18, 0, 25],
		[9, 25, 25],
	]);
	assert.deepEqual(sampled(divide.instructions), counts);
	assert.match(divide.text, /divide.c:9 .* \[inlined\] mix at divide.c:18\n/);
	assert.deepEqual(Object.keys(annotate(box, [data, '--function=^mix$'])), ['divide']);
	assert.equal(box.flameOk(data, ['--format=annotate']).stdout, output(box, [data, '--format=annotate']));
	assertFails(flame(box, [data, '-q', '--format=annotate', '--function=none']), 1, /no function/);
	assertFails(flame(box, [data, '--format=annotate', '--source-map=a']), 2, /OLD=NEW/);
});

scenario('the samples of inlined code that is hidden go to the line that calls it', (box) => {
	const { data, counts } = divideRecording(box);
	for (const option of ['--hide=mix', '--no-inline']) {
		const { divide } = annotate(box, [data, option]);
		assert.deepEqual([sampled(divide.lines), sampled(divide.instructions)], [{ 17: 3, 18: 1 }, counts]);
	}
});

scenario('a wait is the own time of the function that waited, whoever ended it', (box) => {
	const data = schedule(box, CHAIN_OF_WAKERS);
	for (const option of ['--off-cpu', '--wakers']) {
		const { stdout } = box.flameOk(data, ['--format=annotate', option]);
		assert.equal(parseAnnotation(stdout).pipe_read.self, 100, option);
	}
});

scenario('several baselines are summed up as their mean', (box) => {
	output(box, [divideRecording(box).data, '-o', 'a.svg']);
	const text = output(box, ['a.svg', '--diff=a.svg', '--diff=a.svg', '--no-normalize', '--format=annotate']);
	assert.match(text, /^Old: (.*); the mean of 2 runs\nNew: \1\n/);
	assert.match(text, /(75.00% +){4}17 /);
});

scenario('a static picture says that it takes no source', (box) => {
	const { stderr } = flame(box, [divideRecording(box).data, '--annotate', '--static', '-o', 'a.svg']);
	assert.match(stderr, /--annotate has no effect with --static/);
});

scenario('an SVG is annotated from what it embeds, or from the binaries', (box) => {
	const { binary, data, counts } = divideRecording(box);
	const expected = annotate(box, [data]);
	const { stderr } = flame(box, [data, '--annotate', '-o', 'whole.svg']);
	assert.ok(stderr.includes(`embedded lines of ${binary.source}\n`));
	output(box, [data, '-o', 'plain.svg']);
	assert.deepEqual(annotate(box, ['plain.svg']), expected);

	fs.rmSync(binary.path);
	fs.rmSync(binary.source);
	assert.deepEqual(annotate(box, ['whole.svg']), expected);
	assert.match(annotate(box, ['plain.svg']).divide.text, /its binary was not found/);
	assert.deepEqual(sampled(linesOf(box, ['plain.svg'])), { 17: 3, 9: 1 });

	output(box, ['plain.svg', 'whole.svg', 'whole.svg', '--rename=divide=split', '--hide=mix', '-o', 'sum.svg']);
	const tripled = Object.fromEntries(Object.entries(counts).map(([at, n]) => [at, 3 * n]));
	assert.deepEqual(sampled(annotate(box, ['sum.svg']).split.instructions), tripled);
	const compared = output(box, ['plain.svg', '--diff=whole.svg', '--format=annotate']);
	assert.match(compared, /(75.00% +){4}17 +sum \+= ~sum/);
});

scenario('without objdump there is source, and without source there are instructions', (box) => {
	const { binary, data, counts } = divideRecording(box);
	output(box, [data, '-o', 'plain.svg']);
	const { divide } = annotate(box, ['plain.svg'], { env: { PATH: box.dir } });
	assert.match(divide.text, /no objdump.*~sum \/ divisor/s);
	assert.deepEqual([sampled(divide.lines), divide.instructions], [{ 17: 3, 9: 1 }, []]);

	fs.renameSync(box.path('src'), box.path('moved'));
	assert.match(annotate(box, [data]).divide.text, /divide.c was not found/);
	assert.deepEqual(sampled(annotate(box, [data]).divide.instructions), counts);
	assert.ok(hasSource(box, [data, `--source-map=${box.path('src')}=moved`]));
	assert.ok(!hasSource(box, [data, `--source-map=${box.path('sr')}=moved/..`]));
	const debug = copy(box, binary.path, 'debug/whole');
	box.output(['strip', '-g', binary.path]);
	assert.match(annotate(box, [data]).divide.text, /no debug info.* div /s);
	assert.ok(hasSource(box, ['plain.svg', '--debug-dir', debug, `--source-map=${box.path('src')}=moved`]));
});

scenario('a call into a library is named, through the PLT or the GOT', (box) => {
	for (const flags of [['-fplt'], ['-fno-plt']]) {
		const binary = buildDivide(box, flags);
		const [call] = findInstruction(box, binary, 'main', /strtol/);
		const { instructions } = annotate(box, [sampleAt(box, binary, [call])]).main;
		assert.match(instructions.find(({ samples }) => samples).text, /^call .*<strtol(@plt)?>$/);
	}
});

scenario('debuginfod gives the source', (box) => {
	const { binary, data } = divideRecording(box);
	box.write(`server/buildid/${binary.id}/source${binary.source}`, fs.readFileSync(binary.source));
	fs.rmSync(binary.source);
	box.env.DEBUGINFOD_URLS = `file://${box.path('server')}`;
	assert.ok(hasSource(box, [data]));
	assert.doesNotMatch(annotate(box, [data]).divide.text, /newer/);
});

scenario('a source that has changed is marked, by its checksum if there is one', (box) => {
	const later = new Date(Date.now() + 60_000);
	const textOf = ({ data }) => annotate(box, [data]).divide.text;
	const dated = divideRecording(box, ['-gdwarf-4']);
	assert.doesNotMatch(textOf(dated), /newer/);
	fs.utimesSync(dated.binary.source, later, later);
	assert.match(textOf(dated), /divide.c is newer than the binary/);

	const summed = divideRecording(box, ['-gdwarf-5', '-w'], { compiler: 'clang' });
	fs.utimesSync(summed.binary.source, later, later);
	assert.doesNotMatch(textOf(summed), /newer|checksum/);
	fs.appendFileSync(summed.binary.source, '\n');
	assert.match(textOf(summed), /divide.c has changed: it fails the checksum/);
});

scenario('another build is not shown for the one that ran, with a build id or without', (box) => {
	const text = `\n${fs.readFileSync(path.join(WORKLOADS, 'divide.c'))}`;
	for (const flags of [[], ['-Wl,--build-id=none']]) {
		output(box, [divideRecording(box, flags).data, '-o', 'plain.svg']);
		assert.ok(hasSource(box, ['plain.svg']));
		buildDivide(box, flags, { text });
		const { divide } = annotate(box, ['plain.svg']);
		assert.match(divide.text, /rebuilt/);
		assert.deepEqual(divide.instructions, []);
	}
});

scenario('skid is mentioned for the events that have it', (box) => {
	const app = box.image('app', ['main']);
	const mentions = (event) => {
		const data = box.synth(`event ${event} sample=callchain\n${app.exec}\nsample chain=${app.chain('main')}`);
		return output(box, [data, '--format=annotate']).match(/just after/g)?.length ?? 0;
	};
	const names = ['cycles:u', 'cpu-clock:ppp', 'cycles:pp', 'page-faults', 'kmem:kmalloc'];
	assert.deepEqual(names.map((name) => mentions(`name=${name}`)), [1, 1, 0, 0, 0]);
});

for (const [triple, division] of [
	['i686-linux-gnu', /^div/],
	['aarch64-linux-gnu', /^udiv/],
	['riscv64-linux-gnu', /^divu/],
])
	scenario(`code for ${triple} is disassembled`, (box) => {
		need(`${triple}-objdump`);
		const binary = buildDivide(box, ['-w'], { compiler: `${triple}-gcc` });
		const find = (name, pattern) => findInstruction(box, binary, name, pattern, `${triple}-objdump`)[0];
		const [at, call] = [find('divide', division), find('descend', /<divide>/)];
		const { divide, descend } = annotate(box, [sampleAt(box, binary, [at, call])]);
		assert.deepEqual(sampled(divide.lines), { 17: 1 });
		assert.match(divide.instructions.find(({ samples }) => samples).text, division);
		assert.match(descend.instructions.find(({ samples }) => samples).text, /<divide>$/);
	});

for (const [file, build] of [
	['names.cc', ['g++', '-O2', '-g', '-o', 'app']],
	['codec.rs', ['rustc', '-O', '-g', '-o', 'app']],
	['txn.go', ['go', 'build', '-o', 'app']],
])
	scenario(`the entry of main in ${file} has its line of source`, (box) => {
		need(build[0]);
		const env = { HOME: process.env.HOME };
		box.output([...build, path.join(WORKLOADS, file)], { env });
		const binary = inspect(box, box.path('app'));
		const main = binary.symbols.find(({ name }) => /^main\.main$|5codec4main/.test(name));
		const { start } = main ?? binary.symbols.find(({ name }) => name === 'main');
		const [listed] = Object.values(annotate(box, [sampleAt(box, binary, [start])]));
		const lines = fs.readFileSync(path.join(WORKLOADS, file), 'utf8').split('\n');
		const { key, text } = listed.lines.find(({ samples }) => samples);
		assert.match(text, /main|^{/);
		assert.equal(text.trim(), lines[key - 1].trim());
		assert.deepEqual(sampled(listed.instructions), { [start.toString(16)]: 1 });
	});

scenario('kernels that were moved apart, and modules, add up by instruction', (box) => {
	if (process.arch !== 'x64') skip('the test is written for x86-64');
	const flags = ['-nostdlib', '-fno-pie', '-mcmodel=kernel', '-fno-reorder-functions'];
	const text = box.write('text.s', '.text\n.globl _text\n_text: nop\n');
	const link = ['-static', '-Wl,-Ttext=0xffffffff81000000,-e,_text,-z,noexecstack'];
	const kernel = inspect(box, box.compile(text, [source('inlines.c'), ...flags, ...link]));
	const module = buildDivide(box, ['-r', ...flags], { name: 'demo.ko' });
	const [mark] = kernel.marks();
	const [call] = findInstruction(box, module, 'main', /call/);
	const [radix] = findInstruction(box, module, 'main', /^mov +\$0xa,/);
	const record = (name, slide, address) => {
		const [start, base] = [hex(kernel.marks('_text')[0] + slide), 0xffffffffc0000000n + slide];
		const symbols = kernel.symbols.filter(({ name }) => name !== 'mark').map((symbol) => `${(symbol.start + slide).toString(16)} T ${symbol.name}\n`);
		const main = `${(base + 0x200n).toString(16)} t main\t[demo]\n`;
		const inMain = (at) => hex(base + 0x200n + at - module.marks('main')[0]);
		const data = box.synth(`
			build-id kernel path=[kernel.kallsyms] id=${kernel.id}
			build-id kernel path=${word(module.path)} id=${module.id}
			event sample=callchain
			mmap kernel path=[kernel.kallsyms]_text start=${start} size=0x400000 offset=${start}
			mmap kernel path=${word(module.path)} start=${hex(base)} size=0x1000
			sample chain=k,${hex(address + slide)}
			sample chain=k,${inMain(call)},${inMain(radix + 1n)}`);
		output(box, [data, '--kallsyms', box.write('kallsyms', symbols.join('') + main), '-o', name]);
		return name;
	};
	const [entry] = kernel.marks('outer');
	// The module is away while they are drawn, so that its names are those of kallsyms.
	fs.renameSync(module.path, box.path('away'));
	const inputs = [record('a.svg', 0x200000n, mark), record('b.svg', 0x1e00000n, entry), record('c.svg', 0n, mark)];
	fs.renameSync(box.path('away'), module.path);
	assert.match(annotate(box, inputs).outer.text, /--vmlinux/);

	output(box, [...inputs, '--vmlinux', kernel.path, '--annotate', '-o', 'sum.svg']);
	const { outer, main } = annotate(box, ['sum.svg']);
	assert.deepEqual(sampled(outer.instructions), { [entry.toString(16)]: 1, [mark.toString(16)]: 2 });
	assert.equal(sampled(outer.lines)[8], 2);
	assert.match(main.instructions.find(({ samples }) => samples === 3).text, /^call .*<descend>$/);
	assert.match(main.text, /call .*<strtol>/);
});
