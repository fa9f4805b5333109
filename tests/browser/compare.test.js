// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { seededRandom, svgOfComparison } from './inputs.js';
import { viewerTest } from './viewer.js';

const NEUTRAL = 'rgb(222,222,222)';

/** 100,000 samples of 40 functions, of which `slower` takes a fifth longer. */
function sampled(seed, slower) {
	const random = seededRandom(seed);
	const counts = Array(40).fill(0);
	for (let left = 100_000; left;) {
		const fn = Math.floor(random() * 40);
		if (fn === slower || random() < 1 / 1.2) (counts[fn]++, left--);
	}
	return counts.map((count, fn) => `main;f${fn} ${count}\n`).join('');
}

viewerTest('a parent shows its total change, and what vanished can be seen', async (open, box) => {
	const file = svgOfComparison(box, 'p;a 10\np;b 10\nz 50\n', 'p;a 30\np;b 30\n', ['--no-normalize']);
	const viewer = await open(file);
	const [p, z] = [await viewer.frame('p'), await viewer.frame('z')];
	assert.equal(p.title, 'p (60 samples, 100.00%; +66.67%)');
	assert.match(p.fill, /^rgb\(2[45]\d,/);
	assert.deepEqual([z.title, z.fill], ['z (0 samples, 0.00%; -83.33%)', 'rgb(79,146,234)']);
	assert.match(await viewer.text('#legend'), /^new grew within noise shrank gone/);
	await viewer.hover('p');
	assert.equal(
		await viewer.text('#tooltip'),
		'p Before 33.33% 20 samples After 100.00% 60 samples Change +66.67% Self change 0.00% 100% is 60 samples after',
	);
	await viewer.button('Before');
	assert.equal(await viewer.counts(), 'all 70; p 20; z 50; a 10; b 10');
	await viewer.button('After');
	assert.equal(await viewer.counts(), 'all 60; p 60; a 30; b 30');
	await viewer.button('Difference');
	await viewer.button('View');
	await viewer.tick('Scale both sides');
	assert.equal((await viewer.frame('p')).title, 'p (60 samples, 100.00%; +71.43%)');
});

viewerTest('noise is grey, and a slower function stands first in the table', async (open, box) => {
	const same = await open(svgOfComparison(box, sampled(1), sampled(2)));
	assert.ok((await same.frames()).filter(({ fill }) => fill !== NEUTRAL).length <= 1);

	const viewer = await open(svgOfComparison(box, sampled(1), sampled(3, 17)));
	const { fill } = await viewer.frame('f17');
	assert.notEqual(fill, NEUTRAL);
	await viewer.click('f17');
	assert.equal((await viewer.frame('f17')).fill, fill);
	await viewer.press('2');
	assert.match((await viewer.rows())[0], /^\+0\.[3-6]\d% .* f17$/);
});
