// SPDX-License-Identifier: GPL-2.0-only
// perf flame on a real x86-64 kernel: all that the other tests must not record.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertLikely, assertMost, assertNoNotice, ROOT, total } from '../perf/harness.js';
import { assertNear, assertSpin, assertWaits, assertWakers, roots } from './checks.js';
import { testsIn } from './guest.js';

const test = testsIn('x86_64');
const TIMER = 'asm_sysvec_apic_timer_interrupt';
const THREADS = ['consumer', 'contender', 'holder', 'planted', 'producer', 'sleeper'];

/** Has @background run for as long as a command does. Its process is $PID. */
const beside = (background) => (command) =>
	`${background} >/dev/null 2>&1 & PID=$!; trap 'kill -9 $PID' EXIT; sleep 1; ${command}`;

const asUser = (paranoia) => (command) =>
	`echo ${paranoia} >/proc/sys/kernel/perf_event_paranoid; su user -c 'cd; ${command}'`;

/** The words of the manual's "#" recipe that starts with @start, for a shorter time. */
function recipe(start, program) {
	const manual = fs.readFileSync(path.join(ROOT, 'Documentation/recipes.txt'), 'utf8');
	const [, words] = manual.match(new RegExp(`^ # perf flame (${start}.*)$`, 'm'));
	const shorter = words.replace(/-d \d+/, '-d 1').replace('./program', program);
	// The system is given work for just as long as it is recorded.
	return words.startsWith('-a') ? `${words.replace(/-d \d+/, '')} -- sh -c '${program}'` : shorter;
}

/** With frame pointers. libc has none, so the function that called it is missing. */
function assertConsumer(stacks, stdout) {
	assertNear(total(stacks, /^consumer;.*pipe_read;/), +stdout.match(/consumer (\d+)/)[1], 'consumer');
	assertMost(stacks, /^consumer;.*pipe_read;.*\[asleep\];/, /pipe_write;.*;play;.*producer$/, 0.9);
}

test('-a names the kernel, a module and a program', async (guest) => {
	const work = 'planted spin; dd if=/dev/zero of=/dev/ram0 bs=1M count=16 oflag=direct';
	const { stacks } = await guest.flame(`--kernel -F 299 ${recipe('-a -d 10 --no-idle', work)}`);
	assertSpin(stacks);
	assertMost(stacks, /brd_submit_bio/, /^dd;.*;vfs_write_\[k\];.*;brd_submit_bio_\[k\]/, 0.9);
	assert.equal(total(stacks, /^swapper;.*halt_\[k\]$/), 0);
});

test('-p of a process in another mount and pid namespace', async (guest) => {
	const inside = 'mount -t tmpfs tmpfs /root; cp /usr/bin/planted /root/hidden; exec /root/hidden spin 9999';
	const { stacks } = await guest.flame('-p $PID -d 1 -F 199', (command) =>
		beside(`unshare -m -p -f sh -c '${inside}'`)(
			`until PID=$(pidof hidden); do sleep 1; done; [ ! -e hidden ]; ${command}`,
		),
	);
	assertSpin(stacks, 'hidden;_start;.*');
});

test('--off-cpu -p', async (guest) => {
	const { stacks } = await guest.flame(recipe('--off-cpu'), beside('planted naps 9999'));
	assertMost(stacks, /^consumer;.*\[asleep\]/, /;play;consume;.*pipe_read;.*;\[asleep\]$/, 0.95);
	assertNear(total(stacks, /^consumer;/), total(stacks, /^sleeper;/), 'two waiting threads', 0.3);
});

test('--wall makes a busy thread as wide as its life', async (guest) => {
	const result = await guest.flame(recipe('--wall', 'planted waits'));
	assertWaits(result);
	assertNear(total(result.stacks, /;main;waits;spin;/), +result.stdout.match(/main (\d+)/)[1], 'main');
});

test('--wakers draws only the waits of its program, also from the file', async (guest) => {
	const result = await guest.flame(recipe('--wakers', 'planted waits 5'), beside('while usleep 500000; do :; done'));
	assertWaits(result);
	assertWakers(result.stacks, TIMER);
	assertNoNotice(result, /waker/);
	assert.deepEqual(roots(result.stacks).filter((root) => !THREADS.includes(root)), []);
	assert.deepEqual((await guest.flame('--wakers perf.data')).stacks, result.stacks);
});

test('--wakers -p finds a waker in another process', async (guest) => {
	const pipeline = 'while usleep 200000; do echo; done | cat';
	const { stacks } = await guest.flame('--wakers --wall -F 99 -p $PID -d 1', beside(pipeline));
	assert.deepEqual(roots(stacks), ['cat']);
	assertMost(stacks, /\[asleep\];/, /;try_to_wake_up;.*pipe_write;.*;sh$/, 0.95);
});

for (const [name, record] of [
	['perf sched record -g', 'sched record -g'],
	[
		'deferred call chains',
		'record -a --call-graph fp,defer -e sched:sched_waking -e context-switches/period=1/ --switch-events',
	],
]) {
	test(`--wakers reads a recording of ${name}`, async (guest) => {
		const { stdout } = await guest.ok(`perf ${record} -- planted waits 5`);
		const { stacks } = await guest.flame('--wakers --comms consumer,sleeper perf.data');
		assertConsumer(stacks, stdout);
		assertMost(stacks, /^sleeper;.*nanosleep;.*\[asleep\]/, new RegExp(`${TIMER};\\[interrupt\\]$`), 0.9);
	});
}

test('page faults', async (guest) => {
	const { stacks } = await guest.flame(recipe('-e page-faults', 'planted faults'));
	assertNear(total(stacks, /^planted;_start;.*;main;touch_pages$/), 2000, 'pages', 0.25);
});

test('a tracepoint, weighed by its field', async (guest) => {
	const { stacks } = await guest.flame(recipe('-a -d 5 -e kmem', 'echo | cat'));
	const pipes = Object.entries(stacks).filter(([stack]) => /;alloc_pipe_info;/.test(stack));
	assertLikely(pipes.length > 0, 'no pipe was made');
	for (const [stack, bytes] of pipes) assert.ok(bytes >= 64 && bytes % 8 === 0, `${stack} ${bytes}`);
});

test('--every divides the waits among its periods, with no file', async (guest) => {
	const { stdout } = await guest.ok(`rm -rf periods; mkdir periods; cd periods
		perf flame --wakers --every 1s --format folded -o %s.txt -- planted naps 30`);
	const files = (await guest.ok('ls periods')).stdout.trim().split('\n');
	const sums = await guest.flame(files.map((file) => `periods/${file}`).join(' '));
	assert.ok(files.length >= 3 && files.every((file) => /^\d+\.txt$/.test(file)), `${files}`);
	assertConsumer(sums.stacks, stdout);
});

test('--root records what the user may not, and leaves the graph theirs', async (guest) => {
	const result = await guest.flame('--root --wakers -- planted waits 3', asUser(3));
	assertWakers(result.stacks, TIMER);
	assert.equal((await guest.ok('stat -c %U /tmp/user/stacks')).stdout, 'user\n');
});

test('an ordinary user, at each level of perf_event_paranoid', async (guest) => {
	const refused = async (paranoia, words, advice) => {
		const result = await guest.run(asUser(paranoia)(`perf flame -o out.svg ${words}`));
		assert.notEqual(result.status, 0);
		assert.match(result.stderr, advice);
	};
	const draw = async (paranoia, words) => (await guest.flame(words, asUser(paranoia))).stacks;

	await refused(3, '-- planted', /paranoid is 3, which forbids sampling. Add --root/);
	assertSpin(await draw(2, '-F 199 -- planted'), 'planted;_start;.*');
	await refused(2, '--off-cpu -- planted', /paranoid=1$/m);
	assertWaits(await guest.flame('--off-cpu -- planted waits 5', asUser(1)));
	await refused(1, '-a -d 1', /paranoid=0$/m);
	assert.ok(roots(await draw(0, '-a -d 0.5 -F 99')).includes('swapper'));
	await refused(0, '--wakers -- planted', /Add --root, or .*paranoid=-1/);
	await guest.ok('mount -o remount,gid=1000,mode=750 /sys/kernel/tracing');
	assertMost(await draw(-1, '--wakers -- planted waits 3'), /^sleeper;.*;nap;.*\[asleep\]/, /\[interrupt\]$/, 0.9);
});
