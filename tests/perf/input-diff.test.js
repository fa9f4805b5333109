// SPDX-License-Identifier: GPL-2.0-only
// Baselines that other tools, and earlier releases, wrote.
import assert from 'node:assert/strict';
import { flame, output, recording } from './command.js';
import { scenario } from './harness.js';

const TEXT = 'java 1 1.0: 5 c:\n\t1 outer->inner (/tmp/perf-1.map)\n\t2 Lshop/Cart;::total (/tmp/perf-1.map)\n\n';

// What the first release made of it, with the names as they came.
const OLD_SVG = `<svg><metadata id="flame-profile">
	RkxBTQEAAACDAQAAeAFiZGJgAIjJjV2/JLdAvyC1KE3XUC83sYAhv7QktUjXLjMvL7WIwac4I79A3zmxqMTayqokvyQxhyEr
	sSyRIZkBqCMzP4UhtSw1r6SYASABZkYGRoAEgQQDQEJAggkgYRALIBEQAZACLxPTfyDgBxMMACmyMjEwMjIApASkgAAgAwgF
	kCErEyMTEwNARhAeQMYQCiATCAWQA4QCyBFCAeQEpIDaAXKGaADIBSIIUAArExNQEKBAFiYGJkaAEtgZGcBWAZQItJ0RoCQg
	wQJQAdAugAqBGKAiIAaogREowgpQI4hkA6gJRLID1AwiGQCaACKZAJoIIhkBmgQWAWgymARoClgEoKlAkpUBoAWM7IwNU17f
	YWYAaCFYDqBFQD7ELoAWg1UBtASsCqANjEBrANoIIgA6ACIAOggiALoAIgC6CCIAugQiALoMIgC6AiIAAwAeHUHj
</metadata></svg>`;

scenario('an SVG with the old spelling of JIT names compares with a new one', (box) => {
	const [old, now] = [box.write('old.svg', OLD_SVG), box.write('new.txt', TEXT)];

	assert.match(output(box, [old, '--format=folded']), /Lshop.*outer->inner/);
	for (const [before, after] of [[old, now], [now, old]])
		assert.equal(output(box, ['--diff', before, after, '--format=folded']), 'java;shop/Cart:::total;outer;inner 5 5\n');
});

scenario("speedscope's time compares with perf's clock, and a notice says so", (box) => {
	const data = recording(box);
	output(box, [data, '-o', 'a.speedscope.json']);
	const { stdout, stderr } = flame(box, ['--diff=a.speedscope.json', data, '--format=folded']);

	assert.equal(stdout, 'app;main;work 3000 3000\nhelper;main;rest 1000 1000\n');
	assert.match(stderr, /time before is compared with cpu-clock after/);
});
