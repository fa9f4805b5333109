// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { convert, HOSTILE, recording } from './exports.js';
import { COMMAND, need, scenario } from './harness.js';
import { decode } from './protobuf.js';

function pprof(box, ...args) {
	need('go');
	return box.output(['go', 'tool', 'pprof', ...args], { env: { TZ: 'UTC' } });
}

scenario('pprof: totals, stacks, labels and times', (box) => {
	const { file, notices } = convert(box, recording(box, { twoEvents: true }), 'pprof');
	const top = pprof(box, '-top', file);

	assert.deepEqual(notices, []);
	assert.match(top, /^File: app\nBuild ID: [0-9a-f]{40}\n/);
	assert.match(top, /Type: cpu_clock\nTime: Nov 14, 2023.*\nDuration: \d.*Total samples = 10ms/);
	assert.match(top, /2ms 20.00% +90.00% +6ms 60.00% +walk\n/);
	assert.ok(top.includes(`30.00%  ${HOSTILE}\n`), top);

	const traces = pprof(box, '-traces', '-tagfocus=comm=^app$', file).replace(/\s+/g, ' ');

	assert.match(traces, / 4ms leaf walk visit walk main -/);
	assert.doesNotMatch(traces, / run /);
	assert.match(pprof(box, '-top', '-tagfocus=tid=101', file), /accounting for 3ms/);
	assert.match(pprof(box, '-top', '-sample_index=page_faults', file), /100 +100%.*bad\ufffd\x1b\[2Jbyte/);
	assert.match(pprof(box, '-top', '-sample_index=cpu_clock_samples', file), /100% of 10 total/);
});

scenario('pprof: --event and --weight choose the default type', (box) => {
	const { file } = convert(box, recording(box, { twoEvents: true }), 'pprof',
		['--event=page-faults', '--weight=samples']);

	assert.match(pprof(box, '-top', file), /Type: page_faults_samples\n[^]*100% of 2 total/);
});

// Parca's pkg/normalizer/validate.go, and Pyroscope's pkg/validation/validate.go, say what they take.
scenario('pprof: ids run in file order and types are words, as profile stores demand', (box) => {
	const unused = box.image('libunused.so', ['hidden'], { start: 0x700000 });
	const library = box.image('libwork.so', ['work'], { start: 0x800000 });
	const app = box.image('app', ['main']);
	const data = box.synth(`
		event name=cycles:P sample=callchain
		event name=cpu-clock:u sample=callchain
		comm name=app
		${unused.mmap}
		${library.mmap}
		${app.mmap}
		sample chain=${unused.chain('hidden')}
		sample chain=${library.chain('work')} repeat=2
		sample chain=${library.chain('work')},${app.at('main')} repeat=3
		sample event=cpu-clock:u chain=${app.chain('main')}`);
	const inlined = box.write('inlined.folded', 'main;gone_[i];leaf 0.5\n');
	box.output([COMMAND, inlined, '--no-inline', '-o', 'text.pb.gz']);
	const { file } = convert(box, data, 'pprof', ['--ignore=hidden']);

	for (const [name, mappings, expected] of [
		[file, 2, ['cycles_P:cycles', 'cycles_P_samples:count', 'cpu_clock_u:nanoseconds', 'cpu_clock_u_samples:count']],
		['text.pb.gz', 0, ['samples:1e_1_count']],
	]) {
		const fields = decode(gunzipSync(fs.readFileSync(box.path(name))));
		const type = (bytes) => decode(bytes).flat().map((id) => fields[6][id]).join(':');

		assert.equal(fields[3].length, mappings);
		for (const table of fields.slice(3, 6))
			assert.deepEqual(table.map((row) => decode(row)[1][0]), table.map((_, i) => i + 1));
		assert.deepEqual(fields[1].map(type), expected);
		assert.equal(type(fields[11][0]), expected[0]);
	}
	assert.match(pprof(box, '-raw', file), /M=2 work [^]*M=1 main [^]*\n1: \S+ \S+\/app .*\n2: \S+ \S+\/libwork/);
	assert.match(pprof(box, '-traces', 'text.pb.gz'), /leaf\s+main\n/);
});

for (const format of ['pprof', 'callgrind']) {
	scenario(`${format}: past 1,000 events, only the chosen one is written`, (box) => {
		const text = (nr) => Array.from({ length: nr }, (_, i) => `app 1 1.0: ${i + 1} e${i}:\n\t10 f${i} (/a)\n\n`);
		const write = (nr) => {
			box.write('in.txt', text(nr).join(''));
			const { status, stderr } = box.run([COMMAND, 'in.txt', '--event=e7', '-o', `out.${format}`]);
			assert.equal(status, 0, stderr);
			return stderr;
		};
		const read = (...args) => (format === 'pprof' ? pprof(box, ...args, 'out.pprof') : box.read('out.callgrind'));

		assert.equal(write(1000), '');
		assert.match(read('-top', '-sample_index=e999'), /\be999\b[^]*\bf999\b/);
		assert.match(write(30_000), /^flame: Of 30000 events only e7 is written.*--event/);
		assert.deepEqual(read('-raw').match(/\bf\d+/g), ['f7']);
	});
}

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
