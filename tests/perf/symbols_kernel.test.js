// SPDX-License-Identifier: GPL-2.0-only
// Inlined frames and lines of a kernel and its modules, at addresses that KASLR has moved.
//
//   VMLINUX  a real x86-64 kernel with debug info, for the last test
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertAsLlvm, copy, idPath, inspect, source, spread, stacksOf, WITH_LINES } from './binaries.js';
import { hex, need, scenario, skip, word } from './harness.js';

const SLIDE = 0x1e00000n;
const MODULE = 0xffffffffc0100000n;

function buildKernel(box, flags = [], name = 'built') {
	const text = box.write('text.s', '.text\n.globl _text\n_text: nop\n');
	const kernel = ['-nostdlib', '-static', '-fno-pie', '-mcmodel=kernel', '-fno-reorder-functions'];
	const link = '-Wl,-Ttext=0xffffffff81000000,-e,_text,-z,noexecstack';
	return inspect(box, box.compile(text, [source('inlines.c'), ...kernel, link, ...flags], { name }));
}

/** A recording of @kernel at @addresses. Its kallsyms, with the lines @more, goes to perf. */
function recordKernel(box, kernel, addresses, { records = {}, more = '', base = '_text', inMmap = false } = {}) {
	const symbols = kernel.symbols.filter(({ name, size }) => size || name === '_text');
	const lines = symbols.map(({ name, start }) => `${(start + SLIDE).toString(16)} T ${name}\n`);
	const start = hex(symbols.find(({ name }) => name === base).start + SLIDE);
	box.perfArgs = ['--kallsyms', box.write('kallsyms', lines.join('') + more)];
	return box.synth(`
    header osrelease=9.9-test
    ${inMmap ? '' : `build-id kernel path=[kernel.kallsyms] id=${kernel.id}`}
    ${records.header ?? ''}
    event sample=callchain
    ${inMmap ? `mmap2 id=${kernel.id}` : 'mmap'} kernel path=[kernel.kallsyms]${base} start=${start} size=0x4000000 offset=${start}
    ${records.mmap ?? ''}
    ${addresses.map((at, i) => `comm name=${i}\nsample chain=k,${hex(at)}`).join('\n')}`);
}

const moved = (addresses) => addresses.map((address) => address + SLIDE);

scenario('vmlinux is found by --vmlinux, the cache, its release or its build id', (box) => {
	const kernel = buildKernel(box);
	const data = recordKernel(box, kernel, moved(kernel.marks()));
	const draw = (...perfArgs) => stacksOf(box, data, ['--srcline'], { perfArgs })[0];
	assert.equal(draw(), 'outer');
	assert.equal(draw('--vmlinux', kernel.path), WITH_LINES);
	copy(box, kernel.path, 'a/usr/lib/debug/boot/vmlinux-9.9-test');
	assert.equal(draw('--symfs', 'a'), WITH_LINES);
	copy(box, kernel.path, `b/usr/lib/debug/${idPath(kernel.id)}.debug`);
	assert.equal(draw('--symfs', 'b'), WITH_LINES);
	copy(box, kernel.path, `.debug/${idPath(kernel.id)}/elf`);
	assert.equal(draw(), WITH_LINES);
});

scenario('a kernel that is not mapped from _text is placed by its symbols', (box) => {
	const kernel = buildKernel(box);
	const data = recordKernel(box, kernel, moved(kernel.marks()), { base: 'outer' });
	const options = { perfArgs: ['--vmlinux', kernel.path] };
	assert.deepEqual(stacksOf(box, data, ['--srcline'], options), [WITH_LINES]);
});

scenario('the vmlinux of another build is not used', (box) => {
	const kernel = buildKernel(box);
	const other = buildKernel(box, ['-Dleaf=wrong'], 'other');
	const data = recordKernel(box, kernel, moved(kernel.marks()));
	assert.deepEqual(stacksOf(box, data, [], { perfArgs: ['--vmlinux', other.path] }), ['outer']);
});

scenario("a module's debug file gives its inlined frames and lines", (box) => {
	const kernel = buildKernel(box);
	const flags = ['-r', '-nostdlib', '-fno-pie', '-mcmodel=kernel', '-Douter=in_module'];
	const module = inspect(box, box.compile(source('inlines.c'), flags, { name: 'demo.ko' }));
	const path = word('/lib/modules/9.9-test/demo.ko.xz');
	const [start] = module.marks('in_module');
	// perf reads kallsyms at the first sample of the core kernel.
	const addresses = [...moved(kernel.marks()), MODULE + module.marks()[0]];
	const data = recordKernel(box, kernel, addresses, {
		more: `${(MODULE + start).toString(16)} t in_module\t[demo]\n`,
		records: {
			header: `build-id kernel path=${path} id=${module.id}`,
			mmap: `mmap kernel path=${path} start=${hex(MODULE)} size=0x1000`,
		},
	});
	assert.equal(stacksOf(box, data)[1], 'in_module');
	copy(box, module.path, `.debug/${idPath(module.id)}/debug`);
	assert.equal(stacksOf(box, data, ['--srcline'])[1], WITH_LINES.replace('outer', 'in_module'));
});

scenario("with --buildid-mmap, the kernel's id is that of its mmap record", (box) => {
	const kernel = buildKernel(box);
	const other = buildKernel(box, ['-Dleaf=wrong'], 'other');
	const data = recordKernel(box, kernel, moved(kernel.marks()), { inMmap: true });
	const wrong = box.flameOk(data, ['--format=folded'], { perfArgs: ['--vmlinux', other.path] });
	assert.doesNotMatch(wrong.stdout, /wrong/);
	assert.match(wrong.stderr, /^flame: .*changed/m);
	copy(box, kernel.path, `.debug/${idPath(kernel.id)}/elf`);
	assert.deepEqual(stacksOf(box, data, ['--srcline']), [WITH_LINES]);
});

for (const [suffix, packer] of [['', null], ['.xz', 'xz'], ['.zst', 'zstd']]) {
	scenario(`with --buildid-mmap, a module is found at its path, as .ko${suffix}`, (box) => {
		const kernel = buildKernel(box);
		const flags = ['-r', '-nostdlib', '-fno-pie', '-mcmodel=kernel', '-Douter=in_module'];
		const module = inspect(box, box.compile(source('inlines.c'), flags, { name: 'de-mo.ko' }));
		const [start] = module.marks('in_module');
		if (packer) {
			need(packer);
			box.output([packer, '-k', module.path]);
		}
		const file = `kernel/de-mo.ko${suffix}`;
		box.write(`root/lib/modules/9.9-test/${file}`, fs.readFileSync(module.path + suffix));
		// perf does not know zstd, and so records no path.
		const path = packer === 'zstd' ? '[de_mo]' : `/lib/modules/9.9-test/${file}`;
		if (packer === 'zstd')
			box.write('root/lib/modules/9.9-test/modules.dep', `kernel/de.ko.zst: ${file}\n${file}:\n`);
		const data = recordKernel(box, kernel, [...moved(kernel.marks()), MODULE + module.marks()[0]], {
			inMmap: true,
			more: `${(MODULE + start).toString(16)} t in_module\t[de_mo]\n`,
			records: {
				mmap: `mmap2 kernel id=${module.id} path=${word(path)} start=${hex(MODULE)} size=0x1000`,
			},
		});
		const [, stack] = stacksOf(box, data, ['--srcline'], { perfArgs: ['--symfs', 'root'] });
		assert.equal(stack, WITH_LINES.replace('outer', 'in_module'));
	});
}

scenario('llvm-symbolizer agrees on a real vmlinux', (box) => {
	const { VMLINUX } = process.env;
	if (!VMLINUX) skip('VMLINUX is not set: make check-vmlinux runs this');
	const kernel = inspect(box, VMLINUX);
	const [end] = kernel.marks('_etext');
	const symbols = kernel.symbols.filter(({ start }) => start < end);
	const addresses = spread({ symbols }, 1000);
	const data = recordKernel(box, kernel, moved(addresses));
	const stacks = stacksOf(box, data, ['--srcline'], { perfArgs: ['--vmlinux', VMLINUX] });
	assertAsLlvm(box, VMLINUX, addresses, stacks);
});
