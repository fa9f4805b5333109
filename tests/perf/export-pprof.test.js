// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { convert, HOSTILE, recording } from './exports.js';
import { need, scenario } from './harness.js';

function pprof(box, ...args) {
	need('go');
	return box.output(['go', 'tool', 'pprof', ...args], { env: { TZ: 'UTC' } });
}

scenario('pprof: totals, stacks, labels and times', (box) => {
	const { file, notices } = convert(box, recording(box, { twoEvents: true }), 'pprof');
	const top = pprof(box, '-top', file);

	assert.deepEqual(notices, []);
	assert.match(top, /^File: app\nBuild ID: [0-9a-f]{40}\n/);
	assert.match(top, /Type: cpu-clock\nTime: Nov 14, 2023.*\nDuration: \d.*Total samples = 10ms/);
	assert.match(top, /2ms 20.00% +90.00% +6ms 60.00% +walk\n/);
	assert.ok(top.includes(`30.00%  ${HOSTILE}\n`), top);

	const traces = pprof(box, '-traces', '-tagfocus=comm=^app$', file).replace(/\s+/g, ' ');

	assert.match(traces, / 4ms leaf walk visit walk main -/);
	assert.doesNotMatch(traces, / run /);
	assert.match(pprof(box, '-top', '-tagfocus=tid=101', file), /accounting for 3ms/);
	assert.match(pprof(box, '-top', '-sample_index=page-faults', file), /100 +100%.*bad\ufffd\x1b\[2Jbyte/);
	assert.match(pprof(box, '-top', '-sample_index=cpu-clock_samples', file), /100% of 10 total/);
});

scenario('pprof: --event and --weight choose the default type', (box) => {
	const { file } = convert(box, recording(box, { twoEvents: true }), 'pprof',
		['--event=page-faults', '--weight=samples']);

	assert.match(pprof(box, '-top', file), /Type: page-faults_samples\n[^]*100% of 2 total/);
});

for (const flag of ['-pie', '-no-pie']) {
	scenario(`pprof: inlined lines, -list and -disasm, with ${flag}`, (box) => {
		const program = box.compile(box.write('hot.c', `
			static volatile long sink;
			static inline void inner(void) { for (long i = 0; i < 1e8; i++) sink += i; }
			__attribute__((aligned(8192))) int main(void) { inner(); }`), [flag]);
		const data = box.record([program]);
		const { file } = convert(box, data, 'pprof');

		assert.match(pprof(box, '-traces', file), /inner \(inline\)\s+main\n/);
		assert.match(pprof(box, '-list=inner', file), /\d+m?s +[\d.]+m?s +3:\s+static inline void inner/);

		// Debian 12's Go does not relocate for -disasm, so a PIE's address is checked by nm.
		const raw = pprof(box, '-raw', file);
		const [, start, offset] = raw.match(/Mappings\n\d+: (\w+)\/\w+\/(\w+) /).map(Number);
		const address = Number(raw.match(/: (0x\w+) M=\d+ inner /)[1]);
		const [, main, size] = box.output(['nm', '-S', program]).match(/(\w+) (\w+) T main\n/)
			.map((digits) => parseInt(digits, 16));
		const inMain = (flag === '-pie' ? address - start + offset : address) - main;

		assert.ok(inMain >= 0 && inMain < size && offset < main, raw);
		if (flag === '-no-pie')
			assert.match(pprof(box, '-disasm=main', program, file), /\dm?s +[\d.]+m?s +[0-9a-f]+: \w+/);
		assert.doesNotMatch(pprof(box, '-top', convert(box, data, 'pprof', ['--no-inline']).file), /inner/);
	});
}
