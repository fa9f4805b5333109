// SPDX-License-Identifier: GPL-2.0-only
// A pattern that starts with a wildcard is anchored, for speed. That must change no result.
import assert from 'node:assert/strict';
import { folded } from './command.js';
import { seeded } from './fixtures.js';
import { scenario } from './harness.js';

scenario('--rename with a leading wildcard does what sed does', (box) => {
	const random = seeded(3);
	const name = () => Array.from({ length: 1 + random(7) }, () => 'abcé'[random(4)]).join('');
	const input = [...new Set(Array.from({ length: 500 }, name))].map((text, i) => `${text} ${i + 1}\n`).join('');

	for (const pattern of [
		'.*a', '.+a', '.*', '.*a|b', '.*{0}a', '(.*)a', '(.+)a(b|c)', '(.*a)b', '(.*)a|b', '(.*)\\bb',
		'(.*a|b)c', '(.*a)?b', '(.*a)*b', '(.*a){0,1}b', '(.+)\\1', '(.*[)a])?b', '(.*(a))?b',
	]) {
		const text = pattern[0] === '(' ? '<\\1>' : '<>';
		const names = input.replace(/ \d+$/gm, '');
		const renamed = box.output(['sed', '-E', `s/${pattern}/${text}/g`], { input: names, env: { LC_ALL: 'C' } });
		const expected = {};
		renamed.trimEnd().split('\n').forEach((stack, i) => (expected[stack] = (expected[stack] ?? 0) + i + 1));

		assert.deepEqual(folded(box, [`--rename=${pattern}=${text}`], { input }), expected, pattern);
	}
});
