// SPDX-License-Identifier: GPL-2.0-only
// Real programs in other languages.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { DWARF } from './fixtures.js';
import { assertMost, need, PERF, scenario, WORKLOADS } from './harness.js';

const MODES = { 'frame pointers': ['-g'], DWARF };
const source = (name) => path.join(WORKLOADS, name);
const NODE = [process.execPath, '--no-turbo-inlining', '--always-sparkplug'];

/** Records a program that prints its pid, and leaves a map file under it. */
function recordJit(box, command, flags) {
	const pid = box.output([
		...box.recordCommand([...flags, '-F', '499', '-N', '-o', 'perf.data']),
		...command,
	]);
	box.adopt(`/tmp/perf-${Number(pid.match(/^\d+$/m))}.map`);
	return box.path('perf.data');
}

for (const [mode, flags] of Object.entries(MODES)) {
	scenario(`Node with --perf-basic-prof: ${mode}`, (box) => {
		const data = recordJit(box, [...NODE, '--perf-basic-prof', source('hot.js')], flags);
		const stacks = box.counts(data, ['--jit']);
		assertMost(stacks, /inner[^;]*$/, /;[^;]*outer [^;]*_\[j\];[^;]*inner [^;]*_\[j\]$/, 0.8);
	});

	scenario(`Java with a perf map: ${mode}`, (box) => {
		need('java', 'javac');
		box.output(['javac', '-J-XX:TieredStopAtLevel=1', '-d', '.', source('Hot.java')]);
		const options = [
			'+PreserveFramePointer',
			'+UnlockDiagnosticVMOptions',
			'+DumpPerfMapAtExit',
			'-Inline',
			'-UsePerfData',
		];
		const java = ['java', ...options.map((option) => `-XX:${option}`), '-cp', '.', 'Hot'];
		const stacks = box.counts(recordJit(box, java, flags), ['--jit']);
		assertMost(
			stacks,
			/Hot.inner[^;]*$/,
			/;Hot.outer_\[j\];Hot.inner_\[j\]$/,
			0.7,
		);
	});
}

scenario('Node through perf inject --jit', (box) => {
	const data = recordJit(box, [...NODE, '--perf-prof', source('hot.js')], ['-g', '-k', 'mono']);
	box.output([PERF, 'inject', '--jit', '-i', data, '-o', 'injected.data']);
	assert.ok(fs.readdirSync(box.dir).some((name) => name.startsWith('jitted-')));
	const stacks = box.counts('injected.data', ['--jit']);
	assertMost(stacks, /inner[^;]*$/, /;[^;]*outer[^;]*_\[j\];[^;]*inner[^;]*_\[j\]$/, 0.8);
});

scenario('Go', (box) => {
	need('go');
	box.output(['go', 'build', '-o', 'txn', source('txn.go')], { env: { CGO_ENABLED: '0' } });
	for (const flags of Object.values(MODES)) {
		const stacks = box.counts(box.record([box.path('txn')], flags));
		const whole =
			/^txn;runtime.goexit[^;]*;runtime.main;main.main;main.\(\*Txn\).Commit;main.mix;main.step$/;
		assertMost(stacks, /;main.step$/, whole, 0.9);
	}
});

for (const [mangling, flags] of [
	['its default', []],
	['v0', ['-Csymbol-mangling-version=v0']],
]) {
	scenario(`Rust with ${mangling} mangling`, (box) => {
		need('rustc');
		const rustc = [
			'rustc',
			'-g',
			'-O',
			'-Cforce-frame-pointers=yes',
			...flags,
			source('codec.rs'),
		];
		box.output(rustc, { env: { HOME: process.env.HOME } });
		const stacks = box.counts(box.record([box.path('codec')], DWARF));
		const whole =
			/^codec;_start;.*;codec::main;codec::encode;<\[u8: 4\] as codec::Codec>::put(;|$)/;
		assertMost(stacks, /::put/, whole, 0.9);
		assert.doesNotMatch(Object.keys(stacks).join(), /::h[\da-f]{16}|\$LT\$|;_(R|ZN)/);
	});
}
