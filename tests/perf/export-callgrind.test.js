// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { convert, HOSTILE, recording } from './exports.js';
import { BUILD, need, scenario } from './harness.js';

function annotate(box, file, ...args) {
	need('callgrind_annotate');

	const { stdout, stderr } = box.run(['callgrind_annotate', '--threshold=100', '--show-percs=no', ...args, file]);

	assert.equal(stderr, '');
	return stdout;
}

/** { function: cost of @event } */
function costs(box, file, event, ...args) {
	const rows = annotate(box, file, `--show=${event}`, `--sort=${event}`, ...args)
		.matchAll(/^ *([\d,]+) +(?:\?\?\?:(.*?)(?: \[[^ ]*\])?|(PROGRAM TOTALS))$/gm);

	return Object.fromEntries(Array.from(rows, ([, cost, name, all]) =>
		[name ?? all, Number(cost.replaceAll(',', ''))]).filter(([, cost]) => cost));
}

scenario('callgrind: all events, and inclusive costs under recursion', (box) => {
	const { file } = convert(box, recording(box, { twoEvents: true }), 'callgrind');

	assert.deepEqual(costs(box, file, 'cpu_clock'),
		{ 'PROGRAM TOTALS': 1e7, 'leaf': 4e6, [HOSTILE]: 3e6, 'walk': 2e6, 'sys_write': 1e6 });
	assert.deepEqual(costs(box, file, 'cpu_clock_samples', '--inclusive=yes'), {
		'PROGRAM TOTALS': 10, 'app': 7, 'main': 7, 'walk': 6, 'visit': 4, 'leaf': 4,
		'write': 1, 'sys_write': 1, 'Worker "1"': 3, 'run': 3, [HOSTILE]: 3,
	});
	assert.equal(costs(box, file, 'page_faults')['bad\ufffd\ufffd[2Jbyte'], 100);
	assert.match(annotate(box, file, '--tree=calling'), /> +\?\?\?:sys_write \(1x\) \[\[kernel.kallsyms\]\]/);
});

scenario('callgrind: an outermost function that is also called', (box) => {
	const folded = box.write('in.folded', 'f;f;f 5\ng;f 2\nf;(1) g 1\n');
	const file = box.write('out', box.output([`${BUILD}/perf-flame`, '--format=callgrind', folded]));

	assert.deepEqual(costs(box, file, 'samples', '--inclusive=yes'),
		{ 'PROGRAM TOTALS': 8, 'all': 8, 'f': 8, 'g': 2, '(1) g': 1 });
});

scenario('callgrind: of a comparison, only the newer side', (box) => {
	const [old, now] = [box.write('old', 'main;gone 5\n'), box.write('new', 'main;kept 2\n')];
	const { stdout } = box.run([`${BUILD}/perf-flame`, '--format=callgrind', '--diff', old, now]);

	assert.deepEqual(stdout.match(/(?<=fn=\(\d+\) ).*/g), ['all', 'main', 'kept']);
});

scenario('callgrind: objects, files and lines', (box) => {
	const program = box.compile(box.write('hot.c', `static volatile long sink;
		static inline void inner(void) { for (long i = 0; i < 5e7; i++) sink += i; }
		int main(void) { inner(); }\n`));
	const text = annotate(box, convert(box, box.record([program]), 'callgrind').file, '--show=samples');

	assert.ok(text.includes(`hot.c:inner [${program}]`), text);
	assert.match(text, /^ *[1-9]\d*\s+static inline void inner/m);
	assert.match(text, /int main.*\n *[1-9]\d* +=> .*hot.c:inner/);
});
