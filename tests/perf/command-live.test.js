// SPDX-License-Identifier: GPL-2.0-only
// perf flame folds while it records: processes of our own, through a real perf.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import { assertFails, COMMAND, counts, executable, flame, folded, live, onTerminal, output, recording, shell, start, until, whileRecording } from './command.js';
import { assertLikely, assertMost, parseFolded, PERF, scenario, total } from './harness.js';

const SPIN = 'i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done';
/** It spins until there is a file "stop". */
const SERVICE = ['sh', '-c', 'while [ ! -e stop ]; do :; done; : >ended'];

const exists = (box, name) => fs.existsSync(box.path(name));
const reported = (box) => Number(/^# Event count \(approx.\): (\d+)/m.exec(box.output([PERF, 'report', '--stdio']))[1]);
const isRunning = (pid) => fs.existsSync(`/proc/${pid}`) && !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));

/** The child of @pid whose arguments have @word. */
function childOf(pid, word) {
	const tasks = fs.readdirSync(`/proc/${pid}/task`);
	const children = tasks.flatMap((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []);
	return Number(children.find((child) => fs.readFileSync(`/proc/${child}/cmdline`, 'utf8').split('\0').includes(word)));
}

/** Calls @body once samples have come through perf: the first rounds hold side-band records only. */
function serving(box, body) {
	return whileRecording(box, ['--', ...SERVICE], async (job) => {
		await until(() => fs.statSync(box.path('perf.data'), { throwIfNoEntry: false })?.size > 100_000);
		await body(job);
	});
}

live('perf.data is small, private, and what perf and we read again', (box) => {
	const tree = box.compile('tree.c', ['-fomit-frame-pointer']);
	box.write('perf.data', 'earlier');
	output(box, ['--', tree]);
	const stacks = folded(box, ['flamegraph.svg', '--srcline']);
	const { size, mode } = fs.statSync(box.path('perf.data'));

	assert.equal(box.read('perf.data.old'), 'earlier');
	assert.equal(mode & 0o777, 0o600);
	assertLikely(size < 40_000 + 1000 * box.sampleCount('perf.data'), `${size} bytes`);
	assert.equal(reported(box), total(stacks));
	// perf 7.3 keeps none of its arguments.
	assert.match(box.output([PERF, 'report', '--header-only']), /cmdline : \S+ (.* -o - -- \S+\/tree )?\n[^]*time of first sample : [1-9]/);
	assert.match(box.output([PERF, 'annotate', '--stdio', '-s', 'scan']), /Percent.*tree/);
	assert.match(box.script('perf.data', ['-F', 'ip,sym']), /scan\n.* parse\n.* main\n/);
	assert.ok(total(counts(box, ['--time', '50%/2'])));

	// Its build id leads to the cache.
	assert.match(box.output([PERF, 'buildid-list']), /^[\da-f]{40} \S+\/tree$/m);
	fs.rmSync(tree);
	assert.deepEqual(folded(box, ['perf.data', '--srcline']), stacks);
	assert.match(box.output([PERF, 'report', '--stdio']), /scan/);
});

live('an explicit --call-graph dwarf keeps every stack, and --no-file no file', (box) => {
	const tree = box.compile('tree.c', ['-fomit-frame-pointer']);
	output(box, ['--no-file', '--', tree]);
	assertMost(folded(box, ['flamegraph.svg']), /;scan$/, /;main;parse;scan$/, 0.95);
	assert.ok(!exists(box, 'perf.data'));

	output(box, ['--call-graph=dwarf', '--', tree]);
	const dump = box.output([PERF, 'report', '-D']);
	assert.equal(dump.match(/ustack: size/g).length, dump.match(/PERF_RECORD_SAMPLE/g).length);
	assertLikely(dump.match(/ustack: size 0/g)?.length < 5 || !/ustack: size 0/.test(dump), 'stacks are missing');
	assert.deepEqual(folded(box, ['perf.data']), folded(box, ['flamegraph.svg']));
});

live('the program has our three descriptors, and its launcher is not drawn', (box) => {
	executable(box, 'bin/sudo', 'for fd in 3 4 5 6 7 8 9; do eval "exec $fd>&-"; done; exec "$@"');
	box.write('in', '');
	const program = `sh -c 'echo one; ls -l /proc/$$/fd | grep -o "[0-9]* -> .*" >fds; ${SPIN}'`;
	for (const root of ['', '--root']) {
		const { status, stderr } = shell(box, `{ echo zero; PATH=bin:$PATH perf-flame -q -F 4999 ${root} -- ${program}; echo two; } <in >out 2>err`);
		assert.equal(status, 0, stderr + box.read('err'));
		assert.equal(box.read('out'), 'zero\none\ntwo\n');
		assert.deepEqual(box.read('fds').replaceAll(`${box.dir}/`, '').split('\n').filter((line) => !/pipe:|eventfd|^$/.test(line)),
			['0 -> in', '1 -> out', '2 -> err']);
		assert.equal(total(counts(box, ['flamegraph.svg']), /^perf-/), 0);
		assert.doesNotMatch(box.script('perf.data', ['-F', 'comm']), /perf-flame/);
	}
	assert.match(onTerminal(box, `perf-flame -- sh -c '${SPIN}; [ -t 0 -a -t 1 -a -t 2 ] && echo all three'`).stdout, /all three/);
});

live('a nearly idle service gets a file each period, which add up', async (box) => {
	const service = start(box, ['sh', '-c', 'while :; do i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done; sleep 0.2; done']);
	const job = start(box, [COMMAND, '-p', `${service.pid}`, '--every=1', '-o', '%s.folded', '--weight=samples', '--then', "sh -c 'cat $0 >>all'"]);
	const written = () => fs.readdirSync(box.dir).filter((name) => /^\d+\.folded$/.test(name));
	try {
		// perf's own buffer would take a minute to fill.
		await until(() => written().length >= 2);
	} finally {
		job.kill('SIGINT');
		process.kill(-service.pid);
	}
	const { status, stderr } = await job.ended;

	assert.equal(status, 0, stderr);
	assert.doesNotMatch(stderr, /out of order/);
	assert.equal(box.read('all'), written().map((name) => box.read(name)).join(''));
	assert.ok(Math.abs(parseInt(written()[0]) - Date.now() / 1000) < 120);
	assert.ok(!exists(box, 'perf.data'));
});

live('SIGUSR1 writes what --last holds, though the program sleeps', async (box) => {
	const job = start(box, [COMMAND, '--last=1h', '-o', 'now.folded', '--', 'sh', '-c', `${SPIN}; : >started; exec sleep 100`]);
	try {
		await until(() => exists(box, 'started'));
		for (let i = 0; i < 2; i++) {
			job.kill('SIGUSR1');
			await until(() => exists(box, 'now.folded'));
			assert.ok(total(parseFolded(box.read('now.folded')), /^sh;/));
			fs.rmSync(box.path('now.folded'));
		}
	} finally {
		job.kill('SIGTERM');
	}
	const { status, stderr } = await job.ended;

	assert.equal(status, 0);
	assert.match(stderr, new RegExp(`kill -USR1 ${job.pid}\n`));
	assert.ok(exists(box, 'now.folded'));
});

live('--when-cpu catches a burst', (box) => {
	const burst = ['sh', '-c', 'sleep 0.5; timeout 1.5 sh -c "while :; do :; done"; sleep 0.2'];
	output(box, ['--last=2', '--when-cpu=2', '--format=folded', '--', ...burst]);
	const written = fs.readdirSync(box.dir).filter((name) => /^flamegraph-\d{8}-\d{6}\.folded$/.test(name));

	assertLikely(written.length === 1, `${written}`);
	assert.ok(total(parseFolded(box.read(written[0])), /^sh;/));
});

live('a terminal gets a status line', (box) => {
	const { stdout } = onTerminal(box, `perf-flame --every=1h -d 2.5 -- sh -c '${SPIN}; sleep 100'`);
	assert.match(stdout, /flame: 0:00:0\d, [1-9]\d* samples, 0 lost; kill -USR1 \d+ writes/);
	assert.match(stdout, /-d has ended the program after 2.5 s/);
});

live('-d does not count the time that perf takes to start', (box) => {
	const slow = executable(box, 'slow', `case $* in *' -o - '*) sleep 1.5; esac; exec '${PERF}' "$@"`);
	const { status, stderr } = flame(box, ['-d', '1', '--', ...SERVICE], { env: { PERF: slow } });
	assert.match(stderr, /-d has ended the program after 1 s/);
	assertLikely(status === 0, stderr);
});

live('a full disk is told and sets the status, and the program and the graph go on', (box) => {
	const { status, stderr } = shell(box, `ulimit -f 8; perf-flame -o /dev/stdout --format=folded -- sh -c '${SPIN}; ${SPIN}; : >ended' | wc -l >lines`);
	assert.match(stderr, /cannot write perf.data: File too large/);
	assert.equal(status, 1);
	assert.ok(exists(box, 'ended') && Number(box.read('lines')));
});

live('a full disk under periodic results stops nothing', (box) => {
	const { status, stderr } = flame(box, ['--every=0.1', '--format=folded', '-o', '/dev/full', '--', 'sh', '-c', `${SPIN}; sleep 0.3; ${SPIN}; : >ended`]);
	assert.ok(stderr.match(/cannot write \/dev\/full: No space left/g).length > 1);
	assert.equal(status, 1);
	assert.ok(exists(box, 'ended'));
});

live('the program and --then ignore and block no signal of ours', (box) => {
	const show = 'grep -hE ^Sig(Blk|Ign) /proc/self/status';
	const ours = ['SIGINT', 'SIGTERM', 'SIGUSR1', 'SIGPIPE', 'SIGXFSZ'].reduce((mask, name) => mask | 1 << os.constants.signals[name] - 1, 0);
	const masks = (text) => text.match(/^Sig.*/gm).map((line) => parseInt(line.slice(-8), 16) & ours);

	const seen = masks(output(box, ['--every=0.05', '--then', show, '-o', 'out.folded', '--', 'sh', '-c', `${SPIN}; exec $0`, show]));
	assert.ok(seen.length >= 4 && !seen.some(Boolean), `${seen}`);
	box.flameOk(recording(box, 'in.data'), ['--every=1', '-o', 'out.folded', '--then', `sh -c "exec >masks; exec '${show.replaceAll(' ', "' '")}'"`]);
	assert.deepEqual(masks(box.read('masks')), [0, 0]);
});

scenario('periodic results do not wait for a pager', (box) => {
	recording(box, 'perf.data');
	const pager = executable(box, 'pager', 'cat; echo paged');
	const shown = (options) => onTerminal(box, `PERF_PAGER=${pager} perf-flame perf.data --format=tree ${options}`).stdout;

	assert.match(shown(''), /work[^]*paged/);
	assert.match(shown('--every=1'), /work/);
	assert.doesNotMatch(shown('--every=1'), /paged/);
});

scenario('a pipe that is cut inside a record gives a partial result', (box) => {
	const whole = fs.readFileSync(recording(box, 'whole.data', { header: 'pipe', rest: 20 }));
	box.write('cut.data', whole.subarray(0, whole.length - 203));
	for (const reader of [[COMMAND, '-o', 'out.folded'], box.flameCommand('-', ['-o', 'out.folded'])]) {
		box.write('out.folded', 'old');
		const { status, stderr } = box.run(['sh', '-c', 'cat cut.data | "$@"', 'sh', ...reader]);

		assert.match(stderr, /partial, so it went to .*out.folded.partial/);
		assert.equal(status, 1);
		assert.equal(box.read('out.folded'), 'old');
		assert.match(box.read('out.folded.partial'), /^app;main;work 3000$/m);
		fs.rmSync(box.path('out.folded.partial'));
	}
});

live('if perf record is killed, what was folded is written as partial', async (box) => {
	const { status, stderr } = await serving(box, async (job) => {
		process.kill(childOf(job.pid, 'record'), 'SIGKILL');
		await until(() => exists(box, 'flamegraph.svg.partial'));
	});
	assert.equal(status, 137);
	assert.match(stderr, /perf record has failed/);
	assert.ok(!exists(box, 'flamegraph.svg'));
	assert.ok(total(parseFolded(flame(box, ['flamegraph.svg.partial', '--format=folded']).stdout), /^sh;/));
});

live('if perf script is killed, the program goes on, and the file gives a partial result', async (box) => {
	const { status, stderr } = await serving(box, (job) => {
		process.kill(childOf(job.pid, 'script'), 'SIGKILL');
	});
	assert.equal(status, 137);
	assert.ok(exists(box, 'ended') && exists(box, 'flamegraph.svg.partial'), stderr);
});

live('if we are killed, perf does not stay behind', async (box) => {
	for (const args of [[], ['-z']]) {
		fs.rmSync(box.path('started'), { force: true });
		const job = start(box, [COMMAND, ...args, '--', 'sh', '-c', ': >started; exec sleep 100']);
		await until(() => exists(box, 'started') && (args.length || childOf(job.pid, 'script')));
		const perfs = [childOf(job.pid, 'record'), childOf(job.pid, 'script')].filter(Boolean);
		job.kill('SIGKILL');
		await until(() => !perfs.some(isRunning));
		box.run(['sh', '-c', `kill -- -${job.pid}`]);
	}
});

live("with -p, the program's failure is not taken for perf's", async (box) => {
	const target = start(box, ['sh', '-c', 'while :; do :; done']);
	const run = (end) => flame(box, ['-p', `${target.pid}`, '-o', 'x.svg', '--', 'sh', '-c', `sleep 0.3; ${end}`]);
	try {
		for (const [end, status] of [['exit 255', 255], ['kill -KILL $$', 137]]) {
			const result = run(end);
			assert.equal(result.status, status, result.stderr);
			assert.match(result.stderr, /the recording is in perf.data/);
			fs.rmSync(box.path('x.svg'));
		}
	} finally {
		target.kill('SIGKILL');
	}
});

live('what cannot go through a pipe is recorded to a file, or refused without one', (box) => {
	const tree = box.compile('tree.c');
	const ran = (...args) => flame(box, ['-v', ...args, '--', tree]).stderr;
	const cmd = 'record --no-bpf-event -e cpu-clock -F 499 -g --user-callchains';

	assert.match(ran('--cmd', cmd), /-o - --control/);
	assert.match(ran('--cmd', `${cmd} --threads`), /cannot go through a pipe[^]*-o perf.data/);
	fs.rmSync(box.path('perf.data'), { recursive: true });
	assert.match(ran('--cpu', `0-${os.cpus().length - 1}`), /no --cpu on a pipe/);
	assert.match(ran('-e', '{cpu-clock,page-faults}:S'), /cannot go through a pipe/);
	assert.match(ran('-z'), /-o perf.data[^]*script -i - /);
	assertMost(folded(box, ['flamegraph.svg']), /;scan$/, /;main;parse;scan$/, 0.95);
	assert.match(ran('--cmd', `${cmd} --switch-output=1s`), /in several files. To draw them: perf flame perf.data/);
	assertFails(flame(box, ['--every=1', '--cmd', `${cmd} --threads`, '--', tree]), 1, /without a file/);
});

scenario("--root asks for large buffers, whatever the user's own rights", (box) => {
	const perf = executable(box, 'bin/stand-in', 'echo "$@" >arguments; exit 1');
	executable(box, 'bin/sudo', 'exec "$@"');
	fs.copyFileSync(COMMAND, box.path('perf-flame'));
	fs.copyFileSync(COMMAND.replace(/perf-flame$/, 'flame.so'), box.path('flame.so'));
	fs.chmodSync(box.dir, 0o777);
	const env = { PERF: perf, PATH: `${box.path('bin')}:${process.env.PATH}` };
	box.run(['sh', '-c', 'ulimit -l 0; ./perf-flame --root -- true'], { env, uid: process.getuid() || 65534 });
	assert.match(box.read('arguments'), / -m [124]M /);
});
