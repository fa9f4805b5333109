// SPDX-License-Identifier: GPL-2.0-only
// perf flame on real runtimes, with no flags.
//
//   PYTHON  3.12 or later, if that on PATH is older
//   DOTNET  the dotnet of an SDK, if there is none on PATH
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { assertFails, COMMAND, counts, executable, flame, recording, until } from './command.js';
import {
	assertLikely,
	assertMost,
	assertNotice,
	need,
	parseNotices,
	PERF,
	ROOT,
	scenario,
	skip,
	total,
	WORKLOADS,
} from './harness.js';

const source = (name) => path.join(WORKLOADS, name);
const JS = /;outer \S*busy\.js:8:15;inner \S*busy\.js:3:15(;|$)/;
const JAVA = /;Busy\.outer;Busy\.inner(;|$)/;
const NODE_FLAGS = '--perf-basic-prof --perf-prof --interpreted-frames-native-stack';

function adopt(box, pid) {
	box.adopt(`/tmp/perf-${pid}.map`);
	box.adopt(`/tmp/jit-${pid}.dump`);
}

/** Runs perf flame, and returns the graph's stacks and notices. */
function draw(box, args, options) {
	box.recordCommand([]);
	const { status, stderr } = flame(box, args, options);
	assert.equal(status, 0, stderr);
	for (const root of Object.keys(counts(box, ['flamegraph.svg', '--by=pid'])))
		adopt(box, /^[^;]*?(\d+)(;|$)/.exec(root)?.[1]);
	return { stacks: counts(box, ['flamegraph.svg']), stderr, notices: parseNotices(stderr) };
}

/** Calls @body with the pid that a running @command has printed. */
async function whileRunning(box, command, body) {
	const server = box.start(command);
	try {
		const [line] = await once(server.child.stdout, 'data');
		adopt(box, Number(line));
		await body(`${Number(line)}`, server);
	} finally {
		if (!server.child.signalCode) server.signal('SIGKILL');
		await server.done;
	}
}

const litter = (box, folder = '.') => fs.readdirSync(box.path(folder)).filter((name) => /\.(log|dump)$/.test(name));

scenario('Node.js: its functions, one frame for all tiers, and no litter', (box) => {
	box.write('isolate-0x1-4000000-v8.log', 'from before');
	fs.utimesSync(box.path('isolate-0x1-4000000-v8.log'), 1, 1);
	const { stacks } = draw(box, ['--', 'node', source('busy.js'), '3']);
	assertMost(stacks, /^/, JS, 0.9);
	assert.deepEqual(litter(box), ['isolate-0x1-4000000-v8.log']);
	assertMost(counts(box, ['perf.data']), /^/, JS, 0.9);
});

scenario('Node.js behind npm, in another folder', (box) => {
	need('npm');
	box.write('app/package.json', JSON.stringify({ scripts: { start: `node ${source('busy.js')} 0.2` } }));
	const { stacks } = draw(box, ['--', 'npm', '--prefix', 'app', '--no-update-notifier', 'start']);
	assertMost(stacks, /inner/, JS, 0.9);
	assert.deepEqual([...litter(box), ...litter(box, 'app')], []);
});

scenario('Node.js: code that takes the place of other code has its own name', (box) => {
	const right = /;even [^;]*;evenStep |;odd [^;]*;oddStep /;
	const { stacks, stderr } = draw(box, ['--', 'node', '--no-turbo-inlining', source('churn.js')]);
	assertMost(stacks, /;(even|odd) /, right, 0.85);
	assert.doesNotMatch(stderr, /wrong names/);
	assertMost(counts(box, ['perf.data']), /;(even|odd) /, right, 0.85);
});

scenario('a running Node.js cannot be asked, and the line that the notice gives works', async (box) => {
	const program = [source('busy.js'), '60'];
	let line;
	await whileRunning(box, ['node', ...program], (pid) => {
		const { text } = assertNotice(draw(box, ['-p', pid, '-d', '0.3']), null, /cannot be asked/);
		line = /with: (.*?)\.?$/.exec(text)[1].split(' ');
	});
	await whileRunning(box, [...line, ...program], (pid) =>
		assertMost(draw(box, ['-p', pid, '-d', '0.3']).stacks, /^/, JS, 0.9),
	);
});

const BUSY = ['java', '-XX:+PreserveFramePointer', '-XX:-Inline', '-cp', '.', 'Busy', '30000000'];

function buildJava(box) {
	need('java', 'javac', 'jcmd');
	box.output(['javac', '-J-XX:TieredStopAtLevel=1', '-d', '.', source('Busy.java')]);
}

scenario('Java: its methods', (box) => {
	buildJava(box);
	const { stacks } = draw(box, ['--', 'java', '-cp', '.', 'Busy', '700000']);
	assertMost(stacks, /^java;/, /;Busy\.inner(;|$)/, 0.9);
	assertMost(stacks, /Busy\.inner/, /;Busy\.(outer|run);Busy\.inner(;|$)/, 0.9);
});

scenario('a running JVM is asked for its map', async (box) => {
	buildJava(box);
	await whileRunning(box, BUSY, (pid) => {
		const unasked = draw(box, ['-p', pid, '-d', '0.2', '--runtime=none']);
		assertNotice(unasked, null, /JIT code/, /jcmd PID Compiler\.perfmap/);
		assertMost(draw(box, ['-p', pid, '-d', '0.3']).stacks, /^java;/, JAVA, 0.9);
	});
});

scenario('a JVM that ends under -p has been asked before', async (box) => {
	buildJava(box);
	box.recordCommand([]);
	await whileRunning(box, BUSY, async (pid, server) => {
		const recorder = box.start([COMMAND, '-p', pid]);
		const map = `/tmp/perf-${pid}.map`;
		await until(() => fs.existsSync(map) && fs.readFileSync(map, 'utf8').includes('Busy.inner'));
		server.signal('SIGKILL');
		await recorder.done;
		assertMost(counts(box, ['flamegraph.svg']), /^java;/, JAVA, 0.9);
	});
});

scenario('a JVM that outlives the script that started it is asked', (box) => {
	buildJava(box);
	const script = `${BUSY.join(' ')} >pid 2>log & until [ -s pid ]; do sleep 0.1; done; sleep 1`;
	try {
		const { stacks } = draw(box, ['--runtime=java', '--', 'sh', '-c', script]);
		assertMost(stacks, /^java;/, /;Busy\.inner(;|$)/, 0.5);
	} finally {
		process.kill(Number(box.read('pid')), 'SIGKILL');
	}
});

scenario('no samples are lost while jcmd is slow', (box) => {
	box.write('jvm.c', 'void spin(void) { for (;;); }');
	box.write('java.c', '#include <signal.h>\nvoid spin(void);\nint main() { signal(SIGQUIT, (void *)spin); spin(); }');
	box.output(['cc', '-shared', '-fPIC', 'jvm.c', '-o', 'libjvm.so']);
	box.output(['cc', 'java.c', box.path('libjvm.so'), '-o', 'java']);
	executable(box, 'jcmd', `/bin/sleep 2; echo >>${box.path('asked')}`);
	const { stderr } = draw(box, ['--every=1', '-d', '3.5', '--call-graph=dwarf,32768', '--', './java']);
	assert.ok(fs.existsSync(box.path('asked')));
	assertLikely(!/were lost/.test(stderr), stderr);
});

scenario('a JVM that the signal of jcmd would end is left alone', async (box) => {
	buildJava(box);
	await whileRunning(box, ['java', '-Xrs', '-cp', '.', 'Busy', '30000000'], (pid) => {
		assert.match(draw(box, ['-p', pid, '-d', '0.2']).stderr, /cannot ask the JVM \d+ .*-Xrs/);
		assert.doesNotMatch(fs.readFileSync(`/proc/${pid}/status`, 'utf8'), /zombie/);
	});
});

scenario('the JVM of another user, with a /tmp and pids of its own, is asked and read', async (box) => {
	need('unshare', 'setpriv');
	const unshare = ['unshare', '--mount', '--pid', '--fork', '--mount-proc'];
	if (box.run([...unshare, 'true']).status) skip('mount namespaces are not allowed here');
	buildJava(box);
	fs.chmodSync(box.dir, 0o755);
	const script = `exec 3<Busy.class; mount -t tmpfs none /tmp; cd /tmp; cat <&3 >Busy.class
		setpriv --reuid 65534 --regid 65534 --clear-groups \\
			java -XX:+PreserveFramePointer -XX:-Inline -cp . Busy 30000000; :`;
	await whileRunning(box, [...unshare, 'sh', '-c', script], (_, server) => {
		const child = (pid) => fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();
		const { stacks } = draw(box, ['-p', child(child(server.child.pid)), '-d', '0.3']);
		assertMost(stacks, /^java;/, JAVA, 0.9);
	});
});

const INSTALLED = path.join(ROOT, 'build/python/bin/python3'); // by scripts/bootstrap
const PYTHON = process.env.PYTHON || (fs.existsSync(INSTALLED) ? INSTALLED : 'python3');

function isRecent(box) {
	need(PYTHON);
	return !box.run([PYTHON, '-c', 'import sys; sys.exit(sys.version_info < (3, 12))']).status;
}

scenario('Python: its functions, without frame pointers', (box) => {
	if (!isRecent(box)) skip('Python is older than 3.12, and PYTHON names no other');
	const { stacks, stderr } = draw(box, ['--', PYTHON, source('hot.py')]);
	assertMost(stacks, /^/, /^python[^;]*;_start;.*;outer \S*hot\.py;.*;inner \S*hot\.py;/, 0.9);
	assert.doesNotMatch(stderr, /Python|truncated/);
});

scenario('Python that has not named its code gets a notice, whose line works', (box) => {
	const recent = isRecent(box);
	const result = draw(box, ['--runtime=none', '--', PYTHON, source('hot.py')]);
	const { text } = assertNotice(result, null, /Python code/, /3\.12/);
	const [, flags] = /perf flame -- python3 (.*?)\.?$/.exec(text);
	if (!recent) return;
	const { stacks } = draw(box, ['--runtime=none', '--', PYTHON, ...flags.split(' '), source('hot.py')]);
	assertLikely(total(stacks, /;inner /) > 0.8 * total(stacks), 'too little is in inner');
});

scenario('.NET: its methods', (box) => {
	const dotnet = process.env.DOTNET || 'dotnet';
	if (box.run(['sh', '-c', 'command -v "$0"', dotnet]).status) skip('there is no dotnet, and DOTNET names none');
	const [, version, sdks] = /^(\S+) \[(.*)\]$/m.exec(box.output([dotnet, '--list-sdks']));
	const [, runtime, shared] = /NETCore\.App (\S+) \[(.*)\]$/m.exec(box.output([dotnet, '--list-runtimes']));
	const options = { env: { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' } };
	const libraries = ['System.Private.CoreLib', 'System.Runtime', 'System.Console'];
	const references = libraries.map((name) => `-r:${shared}/${runtime}/${name}.dll`);
	const compiler = `${sdks}/${version}/Roslyn/bincore/csc.dll`;
	box.output([dotnet, compiler, '-o', '-out:hot.dll', ...references, source('Hot.cs')], options);
	const framework = { name: 'Microsoft.NETCore.App', version: runtime };
	box.write('hot.runtimeconfig.json', JSON.stringify({ runtimeOptions: { framework } }));
	const { stacks } = draw(box, ['--', dotnet, 'hot.dll'], options);
	assertMost(stacks, /^/, /;Shop\.Hot\.Outer;Shop\.Hot\.Inner(;|$)/, 0.9);
});

/** What -v says is set for @args, with a perf that records nothing. */
function settings(box, args, env = {}) {
	const perf = executable(box, 'bin/perf', `[ "$1" = record ] || exec '${PERF}' "$@"; env >seen`);
	const { stderr } = box.run([COMMAND, '-v', ...args], { env: { PERF: perf, ...env } });
	const set = Array.from(stderr.matchAll(/^flame: setting (.*)$/gm), (match) => match[1]);
	for (const line of set) assert.ok(box.read('seen').split('\n').includes(line), line);
	return set;
}

scenario('a runtime is recognised behind #!, env and its launchers', (box) => {
	const names = (...args) => settings(box, args).map((line) => line.split('=')[0]);
	const script = (name, line) => {
		fs.chmodSync(box.write(name, `${line}\n`), 0o755);
		return `./${name}`;
	};
	assert.deepEqual(names('--', script('a', '#!/usr/bin/env -S X=1 node --flag\r')), ['NODE_OPTIONS']);
	assert.deepEqual(names('--', 'env', '-u', 'java', script('b', '#! ./a')), ['NODE_OPTIONS']);
	assert.deepEqual(names('--', script('c', '#!/opt/bin/python3.13 -u')), ['PYTHONPERFSUPPORT']);
	assert.deepEqual(names('--', script('mvn', '#!/bin/sh')), ['JAVA_TOOL_OPTIONS']);
	assert.deepEqual(names('--', script('loop', '#!./loop')), []);
	assert.deepEqual(names('--runtime=none', '--', 'node'), []);
	assert.deepEqual(names('--runtime=java,dotnet', '--', 'true'), ['JAVA_TOOL_OPTIONS', 'DOTNET_PerfMapEnabled']);
	for (const bad of ['ruby', 'node,', 'auto,node', 'no'])
		assertFails(flame(box, [`--runtime=${bad}`, '--', 'true']), 2, /--runtime takes/);
	assertFails(flame(box, ['--runtime=node', recording(box)]), 2, /is for recording/);
});

scenario('what the user has set is added to, also under --root', (box) => {
	const theirs = '--max-old-space-size=100';
	const expected = [`NODE_OPTIONS=${NODE_FLAGS} ${theirs}`];
	executable(box, 'bin/sudo', 'exec env -i "$@"');
	const env = { NODE_OPTIONS: theirs, PATH: `${box.path('bin')}:${process.env.PATH}` };
	assert.deepEqual(settings(box, ['--', 'node'], env), expected);
	assert.deepEqual(settings(box, ['--root', '--', 'node'], env), expected);
	assert.deepEqual(settings(box, ['--runtime=python', '--', 'true'], { PYTHONPERFSUPPORT: '0' }), ['PYTHONPERFSUPPORT=0']);
	draw(box, ['--', 'env', `NODE_OPTIONS=${theirs}`, 'node', '-e', 'fs.writeFileSync("got", process.env.NODE_OPTIONS)']);
	assert.deepEqual([`NODE_OPTIONS=${box.read('got')}`], expected);
});
