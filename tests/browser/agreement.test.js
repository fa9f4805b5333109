// SPDX-License-Identifier: GPL-2.0-only
// The viewer opens on the very frames of the static picture: titles, places and colours.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { parseSvg } from '../perf/harness.js';
import { randomFolded, serverRecording, svgOfFolded, svgOfRecording } from './inputs.js';
import { viewerTest } from './viewer.js';

async function assertAgreement(open, file, label) {
	const viewer = await open(file, '', { width: 1204 });
	const drawn = await viewer.frames();
	const printed = parseSvg(fs.readFileSync(file));
	const rows = (frames) => {
		const sorted = frames.map((frame) => ({
			...frame,
			y: frame.y - frames[0].y,
			x: frame.x - frames[0].x,
		}));
		return sorted.sort((a, b) => a.y - b.y || a.x - b.x);
	};
	const [actual, expected] = [rows(drawn), rows(printed)];
	const looks = (frames) => frames.map(({ title, fill }) => `${title} ${fill}`);
	assert.deepEqual(looks(actual), looks(expected), label);
	for (const [at, { x, width }] of actual.entries())
		assert.ok(
			Math.abs(x - expected[at].x) + Math.abs(width - expected[at].width) < 0.25,
			label,
		);
	await viewer.page.close();
}

viewerTest('on folded text, with each option of the picture', async (open, box) => {
	box.write('palette.map', 'run->rgb(1,200,3)\n');
	const cases = [
		'--sort=name',
		'--reverse --inverted --colors=hot --hash',
		'--sort=weight --colors=java',
		'--no-inline --colordiffusion --minwidth=2%',
		'--factor=2.5 --countname=bytes --total=20000 --cp',
	];
	for (const [seed, options] of cases.entries())
		await assertAgreement(
			open,
			svgOfFolded(box, randomFolded(seed, 60), options.split(' ')),
			options,
		);
});

viewerTest('on a comparison', async (open, box) => {
	box.write('old.folded', randomFolded(1, 40));
	const text = randomFolded(1, 30) + randomFolded(2, 20);
	for (const options of ['--sort=weight', '--no-normalize --negate', '--reverse'])
		await assertAgreement(
			open,
			svgOfFolded(box, text, ['--diff=old.folded', ...options.split(' ')]),
			options,
		);
});

viewerTest('against several baselines, of which some functions vary', async (open, box) => {
	const run = (steady, wild) => `main;steady ${steady}\nmain;wild ${wild}\nmain;rest 50000\n`;
	const diffs = [1000, 2000, 3000].map(
		(wild) => `--diff=${box.write(`${wild}.folded`, run(2000, wild))}`,
	);
	for (const options of ['--sort=name', '--no-normalize'])
		await assertAgreement(
			open,
			svgOfFolded(box, run(2600, 2600), [...diffs, options]),
			options,
		);
});

viewerTest('on a recording', async (open, box) => {
	const data = serverRecording(box);
	for (const options of [
		'--by=cpu,tid',
		'--by=pid --weight=samples --reverse',
		'--event=page-faults',
	])
		await assertAgreement(open, svgOfRecording(box, data, options.split(' ')), options);
});
