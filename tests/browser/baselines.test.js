// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { svgOfFolded } from './inputs.js';
import { viewerTest } from './viewer.js';

viewerTest('several baselines are shown as their mean', async (open, box) => {
	const diffs = [90, 100, 110].flatMap((count) => [
		'--diff',
		box.write(`${count}.folded`, `a ${count}\n`),
	]);
	const viewer = await open(svgOfFolded(box, 'a 200\n', [...diffs, '--no-normalize']));

	assert.equal((await viewer.frame('a')).title, 'a (200 samples, 100.00%; +50.00%)');
	assert.match(await viewer.text('#summary'), /mean of 3 runs ?total \+100%/);
	await viewer.button('Before');
	assert.equal(await viewer.counts(), 'all 100; a 100');
});
