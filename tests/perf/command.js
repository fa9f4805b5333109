// SPDX-License-Identifier: GPL-2.0-only
// What the tests of perf-flame share.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILD, need, parseFolded, PERF, scenario } from './harness.js';

export const COMMAND = path.join(BUILD, 'perf-flame');

export const flame = (box, args, options) => box.run([COMMAND, ...args], options);
export const output = (box, args, options) => box.output([COMMAND, ...args], options);
export const folded = (box, args, options) => parseFolded(output(box, ['--format=folded', ...args], options));
export const counts = (box, args, options) => folded(box, ['--weight=samples', ...args], options);

/** A scenario that is skipped where sampling is forbidden. */
export function live(name, body) {
	scenario(name, (box) => {
		box.recordCommand([]);
		return body(box);
	});
}

/** Runs a line of shell in which "perf flame" works. */
export function shell(box, line, env = {}) {
	const folders = [BUILD, ...(PERF.includes('/') ? [path.dirname(PERF)] : []), process.env.PATH];
	return box.run(['bash', '-o', 'pipefail', '-c', line], {
		env: { PATH: folders.join(':'), ...env },
	});
}

/** The same on a terminal, whose text is then in .stdout. */
export function onTerminal(box, line) {
	need('script');
	return shell(box, 'script -qec "$LINE" /dev/null', { LINE: line, SHELL: '/bin/sh' });
}

/** That a run failed with this status and one line, and wrote nothing. */
export function assertFails({ status, stdout, stderr }, expected, pattern) {
	assert.match(stderr, pattern);
	assert.match(stderr, /^flame: .*\n$/);
	assert.equal(stdout, '');
	assert.equal(status, expected);
}

/** A recording with app;main;work in process 100 and helper;main;rest in 200. */
export function recording(box, name, { work = 3, rest = 1, header = '' } = {}) {
	const app = box.image('app', ['main', 'work', 'rest']);
	const process = (pid, comm, leaf, repeat) => `
    comm pid=${pid} name=${comm}
    ${app.mmap}
    sample chain=${app.chain(['main', leaf])} period=1000 cpu=${pid / 100} repeat=${repeat}`;
	return box.synth(
		`header cpus=4 ${header}
     event name=cpu-clock sample=callchain
     ${process(100, 'app', 'work', work)}
     ${process(200, 'helper', 'rest', rest)}`,
		name,
	);
}

export const RECORDED = { 'app;main;work': 3, 'helper;main;rest': 1 };

export function executable(box, name, script) {
	const file = box.write(name, `#!/bin/sh\n${script}\n`);
	fs.chmodSync(file, 0o755);
	return file;
}

/** Starts a command as a shell would start a job: .ended gives { status, stderr }. */
export function start(box, [program, ...args], stdin = 'ignore') {
	const child = spawn(program, args, {
		cwd: box.dir,
		env: box.env,
		detached: true,
		stdio: [stdin, 'ignore', 'pipe'],
	});
	let stderr = '';
	child.stderr.on('data', (text) => (stderr += text));
	child.ended = once(child, 'close').then(([status, signal]) => ({
		status: status ?? signal,
		stderr,
	}));
	return child;
}

/** Runs @body beside perf-flame, whose program ends at a file "stop". Waits for it even if @body fails. */
export async function whileRecording(box, args, body) {
	const job = start(box, [COMMAND, ...args]);
	try {
		await body(job);
	} finally {
		box.write('stop', '');
		await job.ended;
	}
	return job.ended;
}

export async function until(condition) {
	for (let tries = 0; !condition(); tries++) {
		assert.ok(tries < 3000, `never true: ${condition}`);
		await sleep(20);
	}
}
