// SPDX-License-Identifier: GPL-2.0-only
// A --then or a reader that hangs. These wait out the limits, so only `make check-scale` runs them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { executable, live, start, until, whileRecording } from './command.js';

/** A little work all the time, until there is a file "stop". */
const SERVICE = ['sh', '-c', 'while [ ! -e stop ]; do i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done; sleep 0.05; done'];

/** Records the service until @message is told. */
function recordUntil(box, args, message) {
	return whileRecording(box, [...args, '--', ...SERVICE], (job) => {
		let told = '';
		job.stderr.on('data', (text) => (told += text));
		return until(() => message.test(told));
	});
}

live('a --then that hangs is ended with its children, and holds up no result', async (box) => {
	const hook = executable(box, 'hook', 'echo "$1" >>seen; [ -e child ] && exit; sleep 1000 & echo $! >child; wait');
	const { status, stderr } = await recordUntil(box, ['--every=1', '-o', '%s.svg', '--then', hook], /--then was ended after 30 s/);
	const stat = `/proc/${box.read('child').trim()}/stat`;

	assert.equal(status, 1, stderr);
	assert.ok(box.read('seen').split('\n').length > 10);
	await until(() => !fs.existsSync(stat) || /\) Z/.test(fs.readFileSync(stat, 'utf8')));
});

// One does not open the FIFO. The other holds it open, and takes seconds over each SVG.
const READERS = {
	stuck: 'until [ -e stop ]; do sleep 0.1; done',
	slow: 'exec <>fifo; until [ -e stop ]; do head -c 16384 >>read; sleep 0.5; done',
};
for (const [kind, lag] of Object.entries(READERS)) {
	live(`results are dropped for a reader that is ${kind}`, async (box) => {
		box.output(['mkfifo', 'fifo']);
		const reader = start(box, ['sh', '-c', `${lag}; exec cat <>fifo >>read`]);
		try {
			const { status, stderr } = await recordUntil(box, ['--every=0.1', '-o', 'fifo'], /so results are dropped/);

			assert.match(stderr, /\d+ results were dropped/);
			assert.equal(status, 1);
			await until(() => /<title>sh \(/.test(box.read('read')));
		} finally {
			process.kill(-reader.pid);
		}
	});
}
