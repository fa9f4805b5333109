// SPDX-License-Identifier: GPL-2.0-only
// The harness must not hide a fault: what it repeats, and which skips STRICT=1 lets pass.
import assert from 'node:assert/strict';
import { BUILD, PERF, ROOT, scenario } from './harness.js';

const IMPORTS = `
	import assert from 'node:assert/strict';
	import fs from 'node:fs';
	import { describe, test } from 'node:test';
	import * as harness from '${new URL('harness.js', import.meta.url)}';
	const { assertLikely, assertMost, need, parseFolded, scenario, skip } = harness;`;

/** Runs a test file as make does, without the variables of the make that runs us. */
function runTests(box, source, ...variables) {
	const file = box.write('inner.test.mjs', IMPORTS + source);
	const make = ['make', '-sC', ROOT, '-o', 'check-deps', `O=${BUILD}`, `PERF=${PERF}`];
	const clean = ['env', '-i', `PATH=${process.env.PATH}`];
	return box.run([...clean, ...make, 'check-browser', `TESTS=${file}`, ...variables]);
}

scenario('only a statistical miss on a live recording is repeated, and only once', (box) => {
	// Each fails at its first attempt alone, unless it says otherwise.
	const cases = {
		bound: ["assertLikely(!first, 'few')", 'repeated'],
		share: ['assertMost({ a: 1, b: first ? 9 : 0 }, /^/, /a/, 0.9)', 'repeated'],
		twice: ["assertLikely(false, 'few')", 'repeated, failed'],
		synthetic: ["box.sampled = false; assertLikely(!first, 'few')", 'failed'],
		crash: ["box.output(['sh', '-c', first ? 'kill -SEGV $$' : ':'])", 'failed'],
		status: ["box.output([first ? 'false' : 'true'])", 'failed'],
		malformed: ["parseFolded(first ? 'a;b' : 'a;b 1')", 'failed'],
		empty: ['assertMost(first ? {} : { a: 1 }, /^/, /a/)', 'failed'],
		value: ['assert.equal(first, false)', 'failed'],
	};
	const source = Object.entries(cases).map(([name, [body]]) => `
		scenario('${name}', (box) => {
			const first = !fs.existsSync('${box.path(name)}');
			fs.writeFileSync('${box.path(name)}', first ? 'once' : 'repeated');
			box.sampled = true;
			${body};
		});`);
	const { status, stdout } = runTests(box, source.join(''));

	assert.notEqual(status, 0);
	for (const [name, [, expected]] of Object.entries(cases)) {
		assert.equal(box.read(name) === 'repeated', expected.includes('repeated'), name);
		assert.equal(stdout.includes(`✖ ${name} `), expected.includes('failed'), stdout);
	}
	assert.equal(stdout.match(/REPEATED/g).length, 3);
});

scenario('STRICT=1 fails each form of skip, unless its reason is listed', (box) => {
	const listed = "scenario('listed', () => skip('ASan has its own malloc'));";
	const unlisted = `
		scenario('1', () => skip('ASan has its own malloc, and more'));
		scenario('2', () => need('no-such-tool'));
		test('3', (t) => t.skip());
		test('4', { skip: 'later' }, () => {});
		test.skip('5', () => {});
		test('6', { todo: true }, () => assert.fail());
		test('outer', (t) => t.test('7', (inner) => inner.skip('')));
		describe.skip('8', () => test('inner', () => {}));`;
	const { status, stderr } = runTests(box, listed + unlisted, 'STRICT=1');

	assert.notEqual(status, 0);
	assert.deepEqual(stderr.match(/(?<=^STRICT: skipped ")\w+/gm), [...'12345678'], stderr);
	assert.equal(runTests(box, listed, 'STRICT=1').status, 0);
	assert.equal(runTests(box, unlisted).status, 0);
});
