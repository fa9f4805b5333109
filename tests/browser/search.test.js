// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { PLAIN, svgOfFolded } from './inputs.js';
import { viewerTest } from './viewer.js';

async function marked(viewer) {
	const frames = await viewer.frames();
	return frames.filter(({ fill }) => fill === 'rgb(230,0,230)').map(({ name }) => name);
}

viewerTest('the share is of the zoomed subtree, with nested matches once', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.press('Control+f i n n');
	assert.deepEqual(await marked(viewer), ['inner', 'inner', 'inner']);
	assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
	await viewer.click('left');
	assert.equal(await viewer.text('#matched'), 'Matched: 75.0%');
	await viewer.page.fill('#search', 'main');
	assert.equal(await viewer.text('#matched'), 'Matched: 0.0%');
	await viewer.page.fill('#search', 'left|inner$');
	assert.equal(await viewer.text('#matched'), 'Matched: 100%');
	await viewer.button('Reset zoom');
	await viewer.button('Bottom-up');
	assert.equal(await viewer.text('#matched'), 'Matched: 45.0%');
});

viewerTest('classic habits: ?s=, Ctrl-I, and F3 to reset', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN), '?s=%5Eo.+r');
	assert.equal(await viewer.searchText(), '^o.+r');
	assert.deepEqual(await marked(viewer), []);
	await viewer.press('Control+i');
	assert.deepEqual(await marked(viewer), ['Other']);
	await viewer.page.click('#ignorecase');
	assert.deepEqual(await marked(viewer), []);
	await viewer.press('F3');
	assert.equal(await viewer.text('#matched'), '');
	await viewer.press('i d');
	assert.deepEqual(await marked(viewer), ['idle']);
	await viewer.page.waitForURL(/\?s=id$/);
});

viewerTest('a bad pattern is said', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.press('/ i ( Enter');
	assert.equal(await viewer.text('#matched'), 'Bad pattern: Unterminated group');
	await viewer.press('d )');
	assert.equal(await viewer.text('#matched'), 'Matched: 5.0%');
});

viewerTest('frames too thin to draw are counted, and visited widest first', async (open, box) => {
	const crumbs = Array.from({ length: 100 }, (_, at) => `p${at};lock ${at + 100}\n`);
	const viewer = await open(
		svgOfFolded(box, `big 785050\nbig;lock 200000\n${crumbs.join('')}`),
		'?s=lock',
	);
	assert.equal(await viewer.text('#matched'), 'Matched: 21.5%');
	await viewer.press('/ Enter');
	assert.match(await viewer.text('#selection'), /^lock Total 20.00% 200,000/);
	await viewer.press('Enter');
	assert.equal(await viewer.counts(), 'all 1,000,000; p99 199; lock 199');
	assert.equal(await viewer.text('.place'), '2/101');
	await viewer.button('Next match');
	assert.equal(await viewer.counts(), 'all 1,000,000; p98 198; lock 198');
	await viewer.button('Previous match');
	await viewer.press('N');
	assert.equal(await viewer.counts(), 'all 1,000,000; big 985,050; lock 200,000');
});
