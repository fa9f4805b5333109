// SPDX-License-Identifier: GPL-2.0-only
// Runs flame.so through a real perf.
//
//   BUILD       holds flame.so and synth (default: build)
//   PERF        the perf to test; one that is patched is run with -s, any other with --dlfilter
//   RECORDINGS  a folder of public recordings, with their expected.tsv
//   BOTH_WAYS   if set, each file that is drawn must give the same through a live pipe
//   KEEP        if set, each scenario leaves its folder behind
//   ONCE        if set, no scenario is repeated
//
//   scenario("a stack is folded", (box) => {
//     const app = box.image("app", ["main", "work"]);
//     const data = box.synth(`
//       event sample=callchain
//       comm name=app
//       ${app.mmap}
//       sample chain=${app.chain("main;work")} repeat=3`);
//     assert.deepEqual(box.counts(data), { "app;main;work": 3 });
//   });
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { elfWithSymbols, FUNCTION_SIZE, TEXT } from './elf.js';
import { parseFolded, parseNotices, parseSvg, SamplingMiss } from './results.js';

export * from './results.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BUILD = path.resolve(process.env.BUILD || path.join(ROOT, 'build'));
export const FLAME = path.join(BUILD, 'flame.so');
export const COMMAND = path.join(BUILD, 'perf-flame');
export const SYNTH = path.join(BUILD, 'synth');
export const WORKLOADS = path.join(ROOT, 'tests/workloads');
export const RECORDINGS = process.env.RECORDINGS && path.resolve(process.env.RECORDINGS);
export const PERF = process.env.PERF?.includes('/')
	? path.resolve(process.env.PERF)
	: process.env.PERF || 'perf';

const KERNEL_TEXT = 0xffffffff81000000n;
const patched = new Map();

class Skip extends Error {}

/** Ends the scenario as skipped. Under STRICT that fails the run: see tests/allowed-skips.txt. */
export function skip(reason) {
	throw new Skip(reason);
}

export function need(...tools) {
	for (const tool of tools)
		if (spawnSync('sh', ['-c', 'command -v "$0"', tool]).status)
			skip(`${tool} is not installed`);
}

export function isPatched(perf) {
	if (!patched.has(perf)) {
		const { stdout, stderr } = spawnSync(perf, ['script', '-s', 'lang'], { encoding: 'utf8' });
		patched.set(perf, /^\s*so\s/im.test(`${stdout}${stderr}`));
	}
	return patched.get(perf);
}

/** Skips on a stock perf, but never on one that was built to have our patch. */
export function needPatchedPerf() {
	if (!process.env.PERF_PATCHED && !isPatched(PERF)) skip('this perf is not patched');
}

/** A string or a Buffer as a value in a script for synth. */
export function word(text) {
	return Array.from(Buffer.from(text), (byte) => `%${byte.toString(16).padStart(2, '0')}`).join(
		'',
	);
}

export const hex = (number) => `0x${number.toString(16)}`;

/** Functions that lie FUNCTION_SIZE apart from @first on, and the chains through them. */
function code(context, names, first) {
	const start = (name) => {
		const index = typeof name === 'number' ? name : names.indexOf(name);
		assert.ok(index >= 0, `no function is called ${name}`);
		return BigInt(first) + BigInt(index * FUNCTION_SIZE);
	};
	const at = (name, offset = 0x10) => hex(start(name) + BigInt(offset));
	const chain = (stack) => {
		const frames = Array.isArray(stack) ? stack : stack.split(';');
		return [context, ...frames.map((name) => at(name)).reverse()].join(',');
	};
	return { at, chain, start };
}

/** A folder that is also HOME, so that it has its own build-id cache and no perf configuration. */
export class Sandbox {
	#serial = 0;
	#outside = [];

	/** Given to perf script in every run. */
	perfArgs = [];

	/** Whether it has recorded live. */
	sampled = false;

	constructor() {
		this.dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'flame-test-')));
		this.env = { ...process.env, HOME: this.dir, PERF_CONFIG_NOSYSTEM: '1', LC_ALL: 'C.UTF-8' };
		for (const name of [
			'DEBUGINFOD_URLS',
			'XDG_CACHE_HOME',
			'PERF_CONFIG',
			'NODE_TEST_CONTEXT',
		])
			delete this.env[name];
	}

	remove() {
		for (const file of [this.dir, ...this.#outside])
			fs.rmSync(file, { recursive: true, force: true });
	}

	/** Removes @file with the sandbox, as for /tmp/perf-PID.map. */
	adopt(file) {
		this.#outside.push(file);
		return file;
	}

	path(name) {
		return path.resolve(this.dir, name);
	}

	write(name, content) {
		fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
		fs.writeFileSync(this.path(name), content);
		return this.path(name);
	}

	read(name) {
		return fs.readFileSync(this.path(name), 'utf8');
	}

	/** { status, signal, stdout, stderr, bytes }; options are those of spawnSync(). */
	run([program, ...args], options = {}) {
		const result = spawnSync(program, args, {
			cwd: this.dir,
			timeout: 120_000,
			killSignal: 'SIGKILL',
			maxBuffer: Infinity,
			stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
			...options,
			env: { ...this.env, ...options.env },
		});
		// A program may fail before it has read its input.
		if (result.error && result.error.code !== 'EPIPE') throw result.error;
		const { status, signal, stdout, stderr } = result;
		return {
			status,
			signal,
			stdout: `${stdout ?? ''}`,
			stderr: `${stderr ?? ''}`,
			bytes: stdout,
		};
	}

	/** Starts a command in a process group of its own. .done gives what run() returns. */
	start([program, ...args]) {
		const child = spawn(program, args, { cwd: this.dir, env: this.env, detached: true });
		const seen = { stdout: '', stderr: '' };
		const signal = (name) => process.kill(-child.pid, name);
		const timer = setTimeout(signal, 120_000, 'SIGKILL');
		for (const stream of Object.keys(seen))
			child[stream].setEncoding('utf8').on('data', (text) => (seen[stream] += text));
		const done = once(child, 'close').then(([status, signal]) => {
			clearTimeout(timer);
			return { status, signal, ...seen };
		});
		return { child, seen, signal, done };
	}

	/** The output of a command that must succeed. */
	output(command, options) {
		const { status, signal, stdout, stderr } = this.run(command, options);
		assert.equal(signal ?? status, 0, `${command.join(' ')}: ${signal ?? status}\n${stderr}`);
		return stdout;
	}

	/** Builds a file of tests/workloads, or any absolute path, with frame pointers and debug info. */
	compile(source, flags = [], { name = path.parse(source).name, compiler } = {}) {
		compiler ??= source.endsWith('.cc') ? 'g++' : 'gcc';
		need(compiler);
		const common = ['-O2', '-g', '-fno-omit-frame-pointer', '-fno-optimize-sibling-calls'];
		const files = ['-o', this.path(name), path.resolve(WORKLOADS, source)];
		this.output([compiler, ...common, '-pthread', '-Wl,--build-id', ...files, ...flags]);
		return this.path(name);
	}

	/** The start of a command that samples what follows it. Skips where sampling is forbidden. */
	recordCommand(flags) {
		this.sampled = true;
		const record = [PERF, 'record', '--no-bpf-event', '-e', 'cpu-clock', '-F', '1999'];
		Sandbox.probe ??= this.run([...record, '-B', '-o', 'probe.data', 'true']);
		if (Sandbox.probe.status)
			skip('perf record is not allowed here: see kernel.perf_event_paranoid');
		// Some kernels refuse an ordinary user's call graph unless it leaves the kernel's part out.
		const ownFrames = process.getuid() ? ['--user-callchains'] : [];
		return [...record, ...ownFrames, ...flags, '--'];
	}

	/** Records a command of our own, and returns the recording's path. */
	record(command, flags = ['-g'], options = {}) {
		const data = this.path(`${++this.#serial}.data`);
		this.output([...this.recordCommand([...flags, '-o', data]), ...command], options);
		return data;
	}

	/** Writes a recording from a script (see tests/synth/synth.h), and returns its path. */
	synth(script, name = `${++this.#serial}.data`) {
		const file = fs.openSync(this.path(name), 'w');
		this.output([SYNTH], { input: script, stdio: ['pipe', file, 'pipe'] });
		fs.closeSync(file);
		return this.path(name);
	}

	/**
	 * An ELF file with these functions, for a synthetic recording: .mmap is the line that maps it,
	 * .exec names the thread too, .chain("outer;inner") is a user call chain, and
	 * .at(name or index, offset) one address.
	 */
	image(name, functions, { start = 0x400000, id } = {}) {
		id ??= createHash('sha1')
			.update([name, ...functions].join())
			.digest('hex');
		const file = this.write(name, elfWithSymbols(functions, id));
		const size = TEXT + (functions.length + 16) * FUNCTION_SIZE;
		const mmap = `mmap2 path=${word(file)} start=${hex(start)} size=${size}`;
		const exec = `comm name=${word(path.basename(name))} exec\n${mmap}`;
		return {
			path: file,
			id,
			mmap,
			exec,
			...code('u', functions, BigInt(start) + BigInt(TEXT)),
		};
	}

	/** The same for a kernel; its kallsyms, with the lines @more, goes into .perfArgs. */
	kernel(functions, more = '') {
		const names = ['_text', ...functions, '_etext'];
		const kernel = code('k', names, KERNEL_TEXT);
		const lines = names.map((name) => `${kernel.start(name).toString(16)} T ${name}\n`);
		const [start, size] = [hex(KERNEL_TEXT), names.length * FUNCTION_SIZE];
		const mmap = `mmap kernel path=[kernel.kallsyms]_text start=${start} size=${size} offset=${start}`;
		this.perfArgs.push('--kallsyms', this.write('kallsyms', lines.join('') + more));
		return { mmap, ...kernel };
	}

	/** What perf script itself prints. */
	script(data, args = []) {
		return this.output([PERF, 'script', '-i', data, ...this.perfArgs, ...args]);
	}

	/** perf 7.3 no longer reads some recordings that older ones have written. */
	perfReads(data) {
		return !this.run([PERF, 'script', '-f', '-i', data, '-F', 'comm'], { stdio: 'ignore' }).status;
	}

	/** How many samples perf script prints. */
	sampleCount(data) {
		return this.script(data, ['-G', '-F', 'event']).match(/^ *\S+: /gm).length;
	}

	/** @way is "-s" or "--dlfilter"; @perfArgs are perf script's options and @args flame.so's. */
	flameCommand(data, args = [], { perf = PERF, way, perfArgs = [] } = {}) {
		way ??= isPatched(perf) ? '-s' : '--dlfilter';
		const ours = way === '-s' ? ['--', ...args] : args.map((arg) => `--dlarg=${arg}`);
		return [perf, 'script', '-i', data, ...this.perfArgs, ...perfArgs, way, FLAME, ...ours];
	}

	/** As run(), with .notices too. With { pipe: true } the recording comes through a real pipe. */
	flame(data, args = [], { perf, way, perfArgs, pipe, ...options } = {}) {
		const command = this.flameCommand(pipe ? '-' : data, args, { perf, way, perfArgs });
		const feed = pipe ? ['sh', '-c', 'cat "$0" | "$@"', data] : [];
		const result = this.run([...feed, ...command], options);
		return { ...result, notices: parseNotices(result.stderr) };
	}

	/** As flame(), for a run that must succeed. */
	flameOk(data, args, options) {
		const result = this.flame(data, args, options);
		assert.equal(result.signal ?? result.status, 0, `${result.signal ?? ''} ${result.stderr}`);
		if (process.env.BOTH_WAYS) this.#assertSameThroughPipe(result, data, args, options);
		return result;
	}

	#assertSameThroughPipe(expected, data, args = [], options = {}) {
		// perf refuses these options on a pipe. The other runs leave their result elsewhere.
		const needsFile = /%|--reltime|--cpu|-C\b/.test(options.perfArgs ?? '');
		if (needsFile || options.pipe || options.stdio || !expected.stdout) return;
		const piped = this.path('.piped');
		const file = fs.openSync(piped, 'w');
		const { status } = this.run([path.join(BUILD, 'to-pipe'), data], { stdio: ['ignore', file, 'pipe'] });
		fs.closeSync(file);
		const actual = status === 3 ? expected : this.flame(piped, args, { ...options, pipe: true });
		fs.rmSync(piped);
		assert.deepEqual(actual.notices, expected.notices, `through a pipe: ${actual.stderr}`);
		assert.equal(actual.stdout, expected.stdout, 'the result differs through a pipe');
	}

	/** { "root;outer;inner": weight } */
	folded(data, args = [], options = {}) {
		return parseFolded(this.flameOk(data, ['--format', 'folded', ...args], options).stdout);
	}

	/** { "root;outer;inner": samples } */
	counts(data, args = [], options = {}) {
		return this.folded(data, ['--weight', 'samples', ...args], options);
	}

	/** The boxes of the static picture, which must be well-formed. */
	boxes(data, args = [], options = {}) {
		need('xmllint');
		return parseSvg(this.flameOk(data, args, options).bytes);
	}
}

/** Throws any failure, but if @mayRepeat returns the miss of a bound on a live recording. */
async function attempt(body, t, mayRepeat) {
	const box = new Sandbox();
	try {
		need(PERF);
		await body(box, t);
	} catch (error) {
		if (error instanceof Skip) t.skip(error.message);
		else if (mayRepeat && box.sampled && error instanceof SamplingMiss) return error;
		else throw error;
	} finally {
		if (process.env.KEEP) t.diagnostic(`kept ${box.dir}`);
		else box.remove();
	}
	return null;
}

/**
 * A test whose body gets a Sandbox and the test's context, and may call skip(). Where a timer's
 * samples fall is chance, so one that records and then fails in assertLikely() or assertMost() gets
 * a second recording, unless ONCE is set. The first miss is printed. Nothing else is repeated.
 */
export function scenario(name, body) {
	test(name, async (t) => {
		const failure = await attempt(body, t, !process.env.ONCE);
		if (!failure) return;
		t.diagnostic(`REPEATED on a new recording, after: ${failure.message}`);
		await attempt(body, t, false);
	});
}
