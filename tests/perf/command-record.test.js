// SPDX-License-Identifier: GPL-2.0-only
// perf flame as a recorder: live on processes of our own, and otherwise against a stand-in for perf.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
	assertFails,
	COMMAND,
	counts,
	executable,
	flame,
	folded,
	live,
	output,
	RECORDED,
	recording,
	start,
	until,
} from './command.js';
import { assertMost, FLAME, need, parseFolded, PERF, ROOT, scenario, skip, total } from './harness.js';

const SPIN = 'i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done';
const FOREVER = ['sh', '-c', `${SPIN}; : >started; while :; do :; done`];
const CLOCK = ['-e', 'cpu-clock', '-F', '499'];

/** Returns the environment in which "perf record" notes its arguments and hands back @data. */
function standIn(box, data, status = 0) {
	const perf = executable(
		box,
		'bin/stand-in',
		`
    [ "$1" = record ] || exec '${box.env.PERF ?? PERF}' "$@"
    [ "$2" = -h ] && exit 129
    printf '%s\\n' "$@" >arguments
    for word; do [ "$last" = -o ] && file=$word; last=$word; done
    ${data ? `cp '${data}' "$file"` : ''}
    exit ${status}`,
	);
	executable(box, 'bin/sudo', 'echo "$@" >>sudo.log; [ "$1" = -E ] && shift; exec "$@"');
	return { env: { PERF: perf, PATH: `${box.path('bin')}:${process.env.PATH}` } };
}

const paranoia = () => Number(fs.readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const argumentsOf = (box) => box.read('arguments').trimEnd().split('\n').join(' ');

live('with no flags, a program without frame pointers gets whole stacks', (box) => {
	output(box, ['--', box.compile('tree.c', ['-fomit-frame-pointer'])]);
	const stacks = folded(box, ['flamegraph.svg']);

	assertMost(stacks, /;scan$/, /^tree;_start;.*;main;parse;scan$/, 0.95);
	assert.deepEqual(folded(box, []), stacks);
});

live('the program keeps its input, output, arguments and status', (box) => {
	const program = ['--', 'sh', '-c', `cat; echo "$0"; ${SPIN}; exit 3`, "$(a) 'b' *"];
	const { status, stdout } = flame(box, program, { input: 'text\n' });

	assert.deepEqual([status, stdout], [3, "text\n$(a) 'b' *\n"]);
	assert.ok(total(counts(box, ['flamegraph.svg']), /^sh;/));
	assert.equal(flame(box, ['--ignore-status', '-q', '-z', ...program]).status, 0);
	assert.equal(flame(box, ['-o', 'killed.svg', '--', 'sh', '-c', `${SPIN}; kill -9 $$`]).status, 137);
	assert.ok(total(counts(box, ['killed.svg'])));
});

live('Ctrl-C ends the recording and draws it, whoever gets the signal', async (box) => {
	box.env.PATH = `${path.dirname(COMMAND)}:${box.env.PATH}`;
	for (const [target, command] of [
		[-1, [COMMAND]],
		[1, [COMMAND]],
		[-1, [PERF, 'flame']],
		[1, [PERF, 'flame']],
	]) {
		fs.rmSync(box.path('flamegraph.svg'), { force: true });
		fs.rmSync(box.path('started'), { force: true });
		const job = start(box, [...command, ...CLOCK, '--', ...FOREVER]);
		await until(() => fs.existsSync(box.path('started')));
		process.kill(target * job.pid, 'SIGINT');
		const { status, stderr } = await job.ended;

		assert.equal(status, command[0] === COMMAND ? 0 : 'SIGINT', stderr);
		assert.ok(total(counts(box, ['flamegraph.svg']), /^sh;/));
	}
});

live('a running process is recorded for a time, and runs on', (box) => {
	const server = start(box, FOREVER);
	try {
		output(box, ['-p', `${server.pid}`, '-F', '499', '-d', '0.3', '--by=pid']);
		assertMost(counts(box, ['flamegraph.svg']), /^/, new RegExp(`^sh-${server.pid};`));
		process.kill(server.pid, 0);
	} finally {
		server.kill();
	}
});

live('perf script record flame records stacks', (box) => {
	fs.cpSync(path.join(ROOT, 'scripts/perf'), box.path('exec/scripts/so/bin'), { recursive: true });
	const env = { PERF_EXEC_PATH: box.path('exec') };
	box.output([PERF, 'script', 'record', 'flame', '-F499', box.compile('tree.c')], { env });

	assertMost(folded(box, []), /;scan$/, /;main;parse;scan$/, 0.9);
});

scenario('-d ends a program that runs on', (box) => {
	const data = recording(box);
	const perf = executable(
		box,
		'slow',
		`[ "$1" = record ] || exec '${PERF}' "$@"
    [ "$2" != -h ] || exit
    cp '${data}' perf.data; exec sleep 100`,
	);
	output(box, ['-d', '1', '--', 'true'], { env: { PERF: perf } });

	assert.deepEqual(counts(box, ['flamegraph.svg']), RECORDED);
});

scenario('-a records the system with frame pointers', (box) => {
	const options = standIn(box, recording(box));
	assert.equal(
		output(box, ['-a', '-d', '2m', '-F99', '-z3', '--format=folded', '--weight=samples'], options),
		'',
	);

	assert.match(argumentsOf(box), /^record --call-graph fp .*-F 99 -z3 .*-o perf.data -a -- sleep 120$/);
	assert.deepEqual(parseFolded(box.read('flamegraph.folded')), RECORDED);
});

scenario('--off-cpu and --wall record switches, and draw the waits', (box) => {
	const app = box.image('app', ['main', 'work', 'rest']);
	const options = standIn(
		box,
		box.synth(`
    event name=cpu-clock sample=callchain
    event name=context-switches sample=callchain switches
    comm time=1 pid=100 name=app
    ${app.mmap}
    sample time=1000 chain=${app.chain('main;work')} period=700
    sample event=context-switches time=2000 chain=${app.chain('main;rest')} period=1
    switch event=context-switches time=2000 out
    switch event=context-switches time=7000`),
	);
	const asleep = { 'app;main;rest;[asleep]': 5000 };
	// Under --root, as an ordinary user may not sample switches.
	const record = (flag) => output(box, [flag, '--root', '--', 'true'], options);

	record('--off-cpu');
	assert.match(argumentsOf(box), /--sample-cpu -e context-switches\/period=1\/ --switch-events /);
	assert.deepEqual(folded(box, ['flamegraph.svg']), asleep);
	record('--wall');
	assert.match(argumentsOf(box), /-e cpu-clock -F 997 -e context-switches\/period=1\/ --switch-events /);
	assert.deepEqual(folded(box, ['flamegraph.svg']), { ...asleep, 'app;main;work': 700 });
	assert.deepEqual(folded(box, ['--wall', 'perf.data']), folded(box, ['flamegraph.svg']));
});

scenario('--root runs both halves under sudo, and writes the graph itself', (box) => {
	output(box, ['--root=-E', '--', 'true'], standIn(box, recording(box)));
	const [record, script] = box.read('sudo.log').split('\n');

	assert.match(record, /^-E \S+stand-in record .* -- true$/);
	assert.match(script, /^-E \S+stand-in script -i perf.data --force /);
	assert.doesNotMatch(script, /flamegraph/);
	assert.deepEqual(counts(box, ['flamegraph.svg']), RECORDED);
});

scenario("--cmd replaces our arguments, and -e keeps perf's rate", (box) => {
	const options = standIn(box, recording(box));
	output(box, ['--cmd', "record -g -o 'my $HOME.data'", '--', 'true'], options);
	assert.match(box.read('arguments'), /^record\n-g\n-o\nmy \$HOME.data\n(--user-callchains\n)?--\ntrue\n$/);
	assert.deepEqual(counts(box, ['flamegraph.svg']), RECORDED);

	output(box, ['-e', 'a:b', '-e', 'c', '--call-graph=lbr', '--', 'true'], options);
	assert.match(argumentsOf(box), /--call-graph lbr .*-e a:b -e c /);
	assert.doesNotMatch(argumentsOf(box), /-F/);
});

scenario('Go and JIT runtimes are recorded with frame pointers', (box) => {
	need('objcopy');
	const options = standIn(box, recording(box));
	box.output(['objcopy', '--add-section', `.go.buildinfo=${box.write('info', 'x')}`, '/bin/true', 'go']);
	for (const target of [
		['--', './go'],
		['-p', `${process.pid}`],
	]) {
		output(box, target, options);
		assert.match(argumentsOf(box), /--call-graph fp /);
	}
});

scenario('an old recording is never drawn in place of one that failed', (box) => {
	recording(box, 'perf.data');
	const { status, stderr } = flame(box, ['--ignore-status', '--', 'true'], standIn(box, null, 255));

	assert.equal(status, 255);
	assert.match(stderr, /recorded nothing/);
	assert.ok(!fs.existsSync(box.path('flamegraph.svg')));
});

scenario('mistakes are found before anything is recorded', (box) => {
	const refused = (args, ...rest) => assertFails(flame(box, args, standIn(box, null)), ...rest);
	refused(['--', './none'], 127, /cannot run \.\/none/);
	refused(['-p', '999999999'], 1, /no process 999999999/);
	refused(['-o', 'no/dir.svg', '--', 'true'], 1, /cannot write/);
	refused(['-o', 'perf.data', '--', 'true'], 1, /-o names the graph/);
	refused(['--diff', 'gone.svg', '--', 'true'], 1, /gone\.svg/);
	refused(['--colors=pink', '--', 'true'], 2, /pink/);
	refused(['-a', 'sleep', '1'], 2, /after --/);

	assert.ok(!fs.existsSync(box.path('arguments')));
});

/** Copies perf-flame and perf to where a user who may not sample the kernel can run them; returns the uid. */
function ordinaryUser(box) {
	if (process.getuid() || paranoia() < 2) skip('needs root, and kernel.perf_event_paranoid of 2 or more');
	fs.chmodSync(box.dir, 0o777);
	for (const file of [COMMAND, FLAME]) fs.copyFileSync(file, box.path(path.basename(file)));
	if (PERF.includes('/')) fs.copyFileSync(PERF, (box.env.PERF = box.path('perf')));
	return 65534;
}

live('an ordinary user gets the stacks of user space', (box) => {
	if (paranoia() > 2) skip('ordinary users may not sample here');
	box.output(['./perf-flame', '--', box.compile('tree.c')], { uid: ordinaryUser(box) });

	assertMost(folded(box, ['flamegraph.svg']), /;scan$/, /;main;parse;scan$/, 0.95);
});

scenario('a user who may not sample is told the setting and the command', (box) => {
	const options = { uid: ordinaryUser(box), ...standIn(box, null, 255) };

	for (const [args, needed] of [
		[['-a'], 0],
		[['--off-cpu', '--', 'true'], 1],
	]) {
		const { status, stderr } = box.run(['./perf-flame', ...args], options);
		assert.notEqual(status, 0);
		assert.match(
			stderr,
			new RegExp(`is ${paranoia()},.*sudo sysctl kernel.perf_event_paranoid=${needed}`),
		);
	}
});

scenario('behind a wrapper script, perf is asked what it may do', (box) => {
	const uid = ordinaryUser(box);
	for (const mayCount of [true, false]) {
		const PERF = executable(box, 'wrapper', `[ "$1" = stat ] && exit ${+!mayCount}; echo "$@"; exit 255`);
		const { stdout } = box.run(['./perf-flame', '--off-cpu', '--', 'true'], { uid, env: { PERF } });

		// Where nobody may sample at all, perf is left to try.
		if (mayCount || paranoia() === 2) assert.equal(/^record .*--switch-events/.test(stdout), mayCount);
	}
});
