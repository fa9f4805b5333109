// SPDX-License-Identifier: GPL-2.0-only
// --fail-above, several baselines, and the change of the total.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertFails, flame, output, recording, shell } from './command.js';
import { ROOT, scenario } from './harness.js';

/** A recording of samples of 1 ms. */
function timed(box, name, checksum, parse = 1000, event = 'cpu-clock') {
	const app = box.image('app', ['main', 'checksum', 'parse']);
	return box.synth(
		`event name=${event} sample=callchain
		comm name=app
		${app.mmap}
		sample chain=${app.chain('main;checksum')} period=1000000 repeat=${checksum}
		sample chain=${app.chain('main;parse')} period=1000000 repeat=${parse}`,
		name,
	);
}

const diffs = (files) => files.flatMap((file) => ['--diff', file]);
const folded = (box, ...counts) =>
	counts.map(([a, b], i) => box.write(`${i}.folded`, `main;a ${a}\nmain;b ${b}\n`));

scenario('--fail-above names what grew, and the result is written all the same', (box) => {
	output(box, [timed(box, 'old.data', 412), '-o', 'old.svg']);
	const data = timed(box, 'new.data', 577);
	const args = ['-q', '--diff=old.svg', '--format=folded', '--no-normalize', '--weight=period'];

	for (const run of [(limit) => flame(box, [data, ...args, limit]), (limit) => box.flame(data, [...args, limit])]) {
		const { status, stdout, stderr } = run('--fail-above=5');
		assert.match(stderr, /^flame: grew by more than 5% .*\nflame: +checksum 412 ms to 577 ms, \+40%\nflame: +the total 1.41 s to 1.58 s, \+12%\n$/);
		assert.match(stdout, /^app;main;checksum 412000000 577000000$/m);
		assert.equal(status, 3);
		assert.equal(run('--fail-above=12%').status, 0);
	}
});

scenario('weights count, not shares', (box) => {
	const [old, slower, faster, moved] = folded(box, [4000, 6000], [5000, 7500], [4000, 2000], [5000, 5000]);
	const status = (file) => flame(box, ['--diff', old, file, '--fail-above=5']).status;

	assert.deepEqual([old, slower, faster, moved].map(status), [0, 3, 0, 3]);
});

scenario('a bad threshold is status 2, and a baseline that cannot be used is status 1', (box) => {
	const [old, now] = folded(box, [400, 600], [400, 600]);
	for (const limit of ['', 'x', '-1', 'nan', 'inf', '5%%', '5,5'])
		assertFails(flame(box, ['--diff', old, `--fail-above=${limit}`, '--', 'touch', 'ran']), 2, /percentage/);
	assertFails(flame(box, [now, '--fail-above=5']), 2, /--diff/);
	assert.ok(!fs.existsSync(box.path('ran')));

	const gate = (bad) => flame(box, [...diffs([old, bad]), now, '--fail-above=5', '-o', 'out.md']);
	assertFails(gate('gone'), 1, /gone/);
	assertFails(gate(box.write('empty', '')), 1, /no samples in .*empty/);
	assertFails(gate(box.write('cut', 'main;a 400\nmain;b 600\nmain;c\n')), 1, /partial/);
	const unlike = [timed(box, 'a.data', 9), timed(box, 'b.data', 9, 9, 'page-faults')];
	assertFails(flame(box, ['-q', ...diffs(unlike), 'a.data', '--fail-above=5']), 1, /b\.data has no samples of cpu-clock/);
});

scenario('several baselines count as their mean, also in an SVG that is read again', (box) => {
	const [now, ...old] = folded(box, [2000, 3000], [900, 1000], [1000, 3000], [1100, 5000]);
	const mean = 'main;a 1000 2000\nmain;b 3000 3000\n';

	assert.equal(output(box, [...diffs(old), now, '--format=folded', '--no-normalize']), mean);
	output(box, [...diffs(old), now, '--no-normalize', '-o', 'all.svg']);
	assert.equal(output(box, ['all.svg', '--format=folded']), mean);
	assert.match(box.read('all.svg'), /before: 4,000 samples \(mean of 3 runs\).*total \+25%, within noise/);
	// As a baseline it is its newer side, which is one run.
	assert.equal(output(box, ['--diff=all.svg', now, '--format=folded', '--no-normalize']), 'main;a 2000 2000\nmain;b 3000 3000\n');
	output(box, ['--diff', now, now, '-o', 'one.svg']);
	assertFails(flame(box, ['all.svg', 'one.svg']), 1, /number of baselines/);
});

scenario('what differs between the baselines is grey', (box) => {
	const [now, ...old] = folded(box, [2000, 4500], [1000, 1000], [1000, 3000], [1000, 5000]);
	const svg = output(box, [...diffs(old), now, '--no-normalize']);
	const fill = (name) => svg.match(`<title>${name} \\(.*?fill="(.*?)"`)[1];

	assert.equal(fill('b'), fill('all'));
	assert.notEqual(fill('a'), fill('all'));
});

scenario('a change of the total that shares hide is told', (box) => {
	const [old, slower, same] = folded(box, [4000, 6000], [5000, 7500], [4050, 6050]);
	const compare = (...args) => flame(box, ['--diff', old, ...args]);
	const notice = /total went from 10,000 samples to 12,500 samples, \+25%\..*--no-normalize/;

	for (const format of ['svg', 'top', 'tree', 'markdown']) {
		const { stdout, stderr } = compare(slower, `--format=${format}`);
		assert.match(stdout, /total \+25%/);
		assert.match(stderr, notice);
	}
	assert.match(compare(same, '--format=top').stdout, /total ~\+1%/);
	assert.equal(compare(same).stderr + compare(slower, '--no-normalize').stderr, '');
	compare(slower, '-o', 'change.svg');
	assert.equal(flame(box, ['change.svg']).stderr.match(/total went/g).length, 1);
	assert.equal(flame(box, ['change.svg', '--no-normalize']).stderr, '');
});

scenario('the job of comparing.txt runs', (box) => {
	const page = fs.readFileSync(`${ROOT}/Documentation/comparing.txt`, 'utf8');
	const [keep, check] = Array.from(page.matchAll(/\[source,sh\]\n----\n([^]*?)----/g), ([, job]) => job);
	// The job as it stands, but that it reads a recording where it would make one.
	const run = (job, data) => shell(box, job.replaceAll('-- ./bench', data), { GITHUB_STEP_SUMMARY: 'summary' });

	assert.equal(run(keep, recording(box, 'old.data', { work: 3000 })).status, 0);
	assert.equal(run(check, 'old.data').status, 0);
	assert.equal(run(check, recording(box, 'new.data', { work: 4000 })).status, 3);
	assert.match(box.read('summary'), /`work` \| 3.00 ms \| 4.00 ms \| \+33%/);
	assert.match(box.read('change.svg'), /mean of 3 runs/);
});
