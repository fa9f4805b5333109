// SPDX-License-Identifier: GPL-2.0-only
// Several inputs whose weights are near the limit of 64 bits, or whose notices cover a part of them.
import assert from 'node:assert/strict';
import { assertFails, flame, output } from './command.js';
import { small } from './fixtures.js';
import { assertNotice, parseNotices, scenario } from './harness.js';

const write = (box, ...texts) => texts.map((text, i) => box.write(`${i}.txt`, text));

function notices(box, args) {
	const { status, stderr } = flame(box, args);
	assert.equal(status, 0, stderr);
	return { stderr, notices: parseNotices(stderr) };
}

scenario('folded files are refused when their sum passes 64 bits, as one file is', (box) => {
	const refusal = /1\.txt brings the sum of the counts past the limit of 2\^64/;
	assertFails(flame(box, write(box, 'a 1e19\n', 'b 1e19\n', 'c 1\n')), 1, refusal);
	assertFails(flame(box, write(box, `a ${2n ** 63n}\n`, `a ${2n ** 63n}\n`)), 1, refusal);

	const most = write(box, `a ${2n ** 63n}\n`, `a ${2n ** 63n - 1n}\n`);
	assert.equal(output(box, ['--format=folded', ...most]), `a ${2n ** 64n - 1n}\n`);
});

scenario('folded files give up decimals to make room for their sum, as one file does', (box) => {
	for (const texts of [
		['a 0.123456789\n', 'b 1e15\n'],
		['b 1e15\n', 'a 0.123456789\n'],
		['a 10000000000.123456789\n', 'b 10000000000\n', 'c 0.5\n'],
	]) {
		const joined = output(box, ['--format=folded'], { input: texts.join('') });
		assert.equal(output(box, ['--format=folded', ...write(box, ...texts)]), joined);
	}
});

scenario('recordings whose weights together pass 64 bits get one notice', (box) => {
	const texts = ['a', 'b', 'c'].map((name) => `app 1 1.0: ${10n ** 19n} e:\n\t10 ${name} (/a)\n\n`);
	assertNotice(notices(box, write(box, ...texts)), null, /64 bits/, /--weight samples/);
});

scenario("a notice's share is of all the inputs, in any order, folded text among them", (box) => {
	const [lossy, whole] = [small(box, { more: 'lost count=100' }), small(box)];
	const text = box.write('in.folded', 'app;main 25000000\n');

	// The text counts as 100 samples, and so weighs as much as a recording that lost none.
	for (const inputs of [[lossy, whole, text, whole], [text, whole, whole, lossy], [text, lossy, whole, whole]])
		assertNotice(notices(box, inputs), 12.5, /lost/);
});
