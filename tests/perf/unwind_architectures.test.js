// SPDX-License-Identifier: GPL-2.0-only
// A program takes samples of itself under qemu-user; each becomes a thread of a recording.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { hex, need, scenario, word } from './harness.js';

const ARCHITECTURES = {
	x86_64: { qemu: 'x86_64', mask: 0xff0fffn, abi: 2 },
	i686: { qemu: 'i386', mask: 0xffffn, abi: 1 },
	aarch64: { qemu: 'aarch64', mask: (1n << 33n) - 1n, abi: 2 },
	riscv64: { qemu: 'riscv64', mask: (1n << 32n) - 1n, abi: 2 },
};
const TABLES = ['-fomit-frame-pointer', '-fasynchronous-unwind-tables'];
const NO_TABLES = ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables'];

/** The program's mmap lines, and its samples as { regs, stack }. */
function snapshot(box, machine, flags) {
	const qemu = `qemu-${ARCHITECTURES[machine].qemu}`;
	const program = box.compile('snapshot.c', flags, { compiler: `${machine}-linux-gnu-gcc` });
	const root = `/usr/${machine}-linux-gnu`;
	const inRoot = (path) => fs.existsSync(root + path) ? root + path : path;

	need(qemu);

	const lines = box.output([qemu, '-L', root, program], { env: { LD_LIBRARY_PATH: '/lib' } })
		.trim().split('\n').map((line) => line.split(' '));
	const ofKind = (kind) => lines.filter(([first]) => first === kind);

	return {
		program,
		maps: ofKind('map').map(([, start, size, offset, path]) =>
			`mmap2 start=${start} size=${size} offset=${offset} path=${word(path ? inRoot(path) : program)}`),
		samples: ofKind('sample').map(([, regs, stack]) => ({ regs: regs.split(','), stack })),
	};
}

/** The stack of each sample, in their order. */
function unwind(box, machine, { maps, samples }, recordedOn = machine) {
	const { mask, abi } = ARCHITECTURES[machine];
	const pc = { aarch64: 32, riscv64: 0 }[machine] ?? 8;
	const data = box.synth([
		`header arch=${recordedOn}`,
		`event regs=${hex(mask)} stack=16384`,
		'comm name=app',
		...maps,
		...samples.flatMap(({ regs, stack }, i) => [
			`comm name=${i}`,
			`sample mode=u ip=${regs[pc]} abi=${abi} stack=${stack} ` +
				`regs=${regs.filter((_, number) => mask >> BigInt(number) & 1n)}`,
		]),
	].join('\n'));

	return Object.keys(box.counts(data, ['--no-inline'])).map((stack) => stack.replace(/^\d;/, ''));
}

function assertWhole([plain, variable, huge, callback, handler, thread]) {
	const main = '^_start;[^;]+(;[^;]+)?;main';

	assert.match(plain, new RegExp(`${main};middle;leaf$`));
	assert.match(variable, new RegExp(`${main};variable;middle;leaf$`));
	assert.equal(huge.replace(';main;', ';'), '[truncated];huge;middle;leaf');
	assert.match(callback, new RegExp(`${main};.*(qsort|libc).*;compare;middle;leaf$`));
	assert.match(handler, new RegExp(`${main};.*(raise|gsignal);.+;on_signal;middle;leaf$`));
	assert.match(thread, /^[^;]*(clone|thread_start|libc)[^;]*;[^;]+;in_thread;middle;leaf$/);
}

for (const machine of Object.keys(ARCHITECTURES)) {
	scenario(`${machine}: .eh_frame of a static program, which has no index`, (box) => {
		assertWhole(unwind(box, machine, snapshot(box, machine, [...TABLES, '-static'])));
	});
}

scenario('i386: a 32-bit process on an x86-64 kernel', (box) => {
	assertWhole(unwind(box, 'i686', snapshot(box, 'i686', [...TABLES, '-static']), 'x86_64'));
});

scenario('aarch64: signed return addresses, and a shared libc', (box) => {
	const taken = snapshot(box, 'aarch64', [...TABLES, '-mbranch-protection=pac-ret+leaf+b-key']);
	const signed = /^(.{16})*.{8}(..){2}(?!00)[0-7].00/;

	assert.ok(taken.samples.some(({ stack }) => signed.test(stack)), 'qemu signs addresses');
	assertWhole(unwind(box, 'aarch64', taken));
});

scenario('x86-64: lld, with and without PIE', (box) => {
	need('ld.lld');
	for (const pie of ['-pie', '-no-pie'])
		assertWhole(unwind(box, 'x86_64', snapshot(box, 'x86_64', [...TABLES, '-fuse-ld=lld', pie])));
});

scenario('x86-64: a compressed .debug_frame, in the program and in its debug file', (box) => {
	const taken = snapshot(box, 'x86_64', ['-fomit-frame-pointer', ...NO_TABLES, '-gz']);
	const objcopy = (...args) => box.output(['x86_64-linux-gnu-objcopy', ...args]);

	assertWhole(unwind(box, 'x86_64', taken));
	objcopy('--decompress-debug-sections', taken.program);
	objcopy('--compress-debug-sections=zstd', taken.program);
	assert.match(box.output(['readelf', '-tW', taken.program]), /\.debug_frame\n.*\n.*\n +ZSTD/);
	assertWhole(unwind(box, 'x86_64', taken));
	objcopy('--decompress-debug-sections', taken.program);
	objcopy('--only-keep-debug', '--compress-debug-sections=zlib-gnu', taken.program, 'snapshot.debug');
	objcopy('--strip-debug', '--add-gnu-debuglink=snapshot.debug', taken.program);
	assertWhole(unwind(box, 'x86_64', taken));
	fs.rmSync(box.path('snapshot.debug'));
	assert.match(unwind(box, 'x86_64', taken)[0], /^\[truncated\];/);
});

for (const machine of Object.keys(ARCHITECTURES)) {
	scenario(`${machine}: frame pointers, where there is no CFI`, (box) => {
		const taken = snapshot(box, machine, [...NO_TABLES, '-g0', '-static']);
		const [, stack] = unwind(box, machine, taken);

		// A leaf makes no frame record, so its caller may be missed, as with -g.
		assert.match(stack, /;main;variable;(middle;)?leaf$/);
		// There main() realigns the stack before it makes its record, which hides its frame's size.
		assert.match(stack, machine === 'i686' ? /^(_start|\[truncated\]);/ : /^_start;/);
	});
}

scenario('aarch64: the link register gives a frame-pointer chain the caller of its leaf', (box) => {
	const { maps, samples: [{ regs, stack }] } = snapshot(box, 'aarch64', ['-static']);
	const record = Number(BigInt(regs[29]) - BigInt(regs[31]));
	const inMain = hex(Buffer.from(stack, 'hex').readBigUInt64LE(record + 8));
	const data = box.synth(`
		header arch=aarch64
		event regs=${hex(1 << 30)}
		comm name=app
		${maps.join('\n')}
		sample chain=u,${regs[32]},${inMain} abi=2 regs=${regs[30]}
		sample chain=u,${regs[30]},${inMain} abi=2 regs=${regs[30]}`);

	assert.deepEqual(box.counts(data), { 'app;main;middle;leaf': 1, 'app;main;middle': 1 });
});

scenario('aarch64: that link register is signed within an address of 39, 42 or 47 bits', (box) => {
	const { maps, samples: [{ regs }] } = snapshot(box, 'aarch64', ['-static']);
	const signed = (bits) => hex(BigInt(regs[30]) | (0x55n << BigInt(bits)));
	const data = box.synth(`
		header arch=aarch64
		event regs=${hex(1 << 30)}
		comm name=app
		${maps.join('\n')}
		${[39, 42, 47].map((bits) => `sample chain=u,${regs[32]} abi=2 regs=${signed(bits)}`).join('\n')}`);

	assert.deepEqual(box.counts(data), { 'app;middle;leaf': 3 });
});
