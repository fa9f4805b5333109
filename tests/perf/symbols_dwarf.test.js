// SPDX-License-Identifier: GPL-2.0-only
// Inlined frames, lines and names from what real compilers and linkers write.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import {
	assertAsLlvm,
	atMark,
	INLINED,
	inspect,
	sampleAt,
	source,
	spread,
	stacksOf,
	WITH_LINES,
} from './binaries.js';
import { need, scenario, skip } from './harness.js';

function compareWithLlvm(box, file, debug = file) {
	const binary = { ...inspect(box, file), symbols: inspect(box, debug).symbols };
	const addresses = spread(binary, 1500);
	const stacks = stacksOf(box, sampleAt(box, binary, addresses), ['--srcline']);
	assertAsLlvm(box, debug, addresses, stacks);
	return stacks;
}

for (const command of [
	'gcc -gdwarf-2',
	'gcc -gdwarf-4 -no-pie',
	'gcc -gdwarf-5 -static',
	'gcc -gdwarf64',
	'gcc -flto',
	'gcc -gz=zlib',
	'gcc -gz=zlib-gnu',
	'gcc -Wl,--compress-debug-sections=zstd',
	'gcc -gsplit-dwarf -gdwarf-4',
	'gcc -gsplit-dwarf -gdwarf-5',
	'clang -gdwarf-4',
	'clang -gdwarf-5 -fuse-ld=lld',
	'clang -flto=thin -fuse-ld=lld',
	'aarch64-linux-gnu-gcc',
	'aarch64-linux-gnu-gcc -mbig-endian -nostdlib -emain',
	'riscv64-linux-gnu-gcc',
	'i686-linux-gnu-gcc -gz',
]) {
	scenario(`inlined frames and lines: ${command}`, (box) => {
		const [compiler, ...flags] = command.split(' ');
		if (command.includes('lld')) need('ld.lld');
		const app = inspect(box, box.compile(source('inlines.c'), flags, { compiler }));
		assert.equal(atMark(box, app, ['--srcline']), WITH_LINES);
	});
}

scenario('a unit that .debug_aranges leaves out is found', (box) => {
	const object = box.compile(source('inlines.c'), ['-c'], { compiler: 'clang', name: 'a.o' });
	const other = box.write('other.c', 'int other(void) { return 1; }');
	assert.equal(atMark(box, inspect(box, box.compile(other, [object]))), INLINED);
});

scenario('a discarded function does not lend its lines to the code at low addresses', (box) => {
	const big = box.write('big.c', `volatile int v; void dead(void) {\n${'v++;\n'.repeat(1000)}}`);
	const flags = [source('inlines.c'), '-ffunction-sections', '-Wl,--gc-sections'];
	for (const inOneUnit of [false, true]) {
		if (inOneUnit) flags.unshift('-include');
		assert.equal(atMark(box, inspect(box, box.compile(big, flags)), ['--srcline']), WITH_LINES);
	}
});

for (const command of ['g++', 'g++ -flto', 'g++ -gdwarf-4 -fdebug-types-section', 'clang++']) {
	scenario(`inlined C++ functions are named as their symbols would be: ${command}`, (box) => {
		const [compiler, ...flags] = command.split(' ');
		const app = inspect(box, box.compile(source('scopes.cc'), flags, { compiler }));
		assert.deepEqual(stacksOf(box, sampleAt(box, app, app.marks())).sort(), [
			'(anonymous namespace)::twice<unsigned long>',
			'main::local::apart;main::local::inside',
			'main;(anonymous namespace)::parser::step',
			'main;(anonymous namespace)::twice<unsigned long>',
			'main;pool<void (int)>::operator()',
		]);
	});
}

for (const compiler of ['g++', 'clang++']) {
	scenario(`llvm-symbolizer agrees on every address: ${compiler}`, (box) => {
		compareWithLlvm(box, box.compile(source('containers.cc'), [], { compiler }));
	});
}

scenario('llvm-symbolizer agrees on Rust, whose names have no hash', (box) => {
	need('rustc');
	const main = 'fn main() { let mut a: Vec<_> = std::env::args().collect(); a.sort(); dbg!(a); }';
	box.output(['rustc', '-g', '-O', box.write('app.rs', main)], { env: { HOME: os.homedir() } });
	const frames = compareWithLlvm(box, box.path('app')).join(';');
	assert.match(frames, /;core::ptr::\w+[^;]*:mod\.rs:\d+/);
	assert.doesNotMatch(frames, /::h[0-9a-f]{16}|\$LT\$|(^|;)_ZN/);
});

scenario('llvm-symbolizer agrees on Go', (box) => {
	need('go');
	box.write('app.go', 'package main\nfunc main() { println(1) }\n');
	box.output(['go', 'build', 'app.go']);
	box.output(['objcopy', '--decompress-debug-sections', 'app', 'plain']);
	const stacks = compareWithLlvm(box, box.path('app'), box.path('plain'));
	assert.ok(stacks.some((stack) => /;runtime\.\(\*\w+\)\.\w+:\w+\.go:/.test(stack)));
});

scenario("llvm-symbolizer agrees on the C library's installed debug file", (box) => {
	const libc = fs.realpathSync(box.output(['gcc', '-print-file-name=libc.so.6']).trim());
	const { id } = inspect(box, libc);
	const debug = `/usr/lib/debug/.build-id/${id?.slice(0, 2)}/${id?.slice(2)}.debug`;
	if (!fs.existsSync(debug)) skip("the C library's debug package is not installed");
	compareWithLlvm(box, libc, debug);
});

scenario('a return to the start of a signal trampoline is not looked up one byte back', (box) => {
	const app = box.image('app', ['handler', 'before', '__restore_rt', 'after']);
	const chains = ['__restore_rt', 'after'].map((name) => `u,${app.at('handler')},${app.at(name, 0)}`);
	const samples = chains.map((chain, i) => `comm name=${i}\nsample chain=${chain}`);
	const data = box.synth(`event sample=callchain\n${app.mmap}\n${samples.join('\n')}`);
	assert.deepEqual(stacksOf(box, data), ['__restore_rt;handler', '__restore_rt;handler']);
});

scenario('among aliases, the name is the one that perf chooses', (box) => {
	const alias = (name, kind = '') => `${kind} void ${name}(void) __attribute__((alias("__impl")));`;
	const code = `void __impl(void) {} ${alias('a_weak_one', '__attribute__((weak))')}
    ${alias('a_local_one', '__attribute__((used)) static')} ${alias('_one_underscore')}
    ${alias('abc')} ${alias('abcd')} int main(void) {}`;
	const app = inspect(box, box.compile(box.write('app.c', code), ['-g0']));
	const data = sampleAt(box, app, app.marks('__impl'));
	assert.deepEqual(stacksOf(box, data), ['abcd']);
	assert.match(box.script(data), / abcd\+0x0 /);
});

for (const command of [
	'gcc',
	'gcc -fcf-protection -Wl,-z,ibtplt',
	'gcc -Wl,-z,now -no-pie',
	'gcc -fuse-ld=lld',
	'i686-linux-gnu-gcc',
	'i686-linux-gnu-gcc -no-pie -Wl,-z,ibtplt',
	'aarch64-linux-gnu-gcc',
	'aarch64-linux-gnu-gcc -Wl,-z,pac-plt',
	'riscv64-linux-gnu-gcc',
]) {
	scenario(`each PLT stub has the name that objdump gives it: ${command}`, (box) => {
		const [compiler, ...flags] = command.split(' ');
		const code = `#include <stdio.h>\n#include <stdlib.h>
      int main(int c, char **v) { puts(*v); printf("%p", getchar); exit(getchar() + rand()); }`;
		const app = inspect(box, box.compile(box.write('app.c', code), ['-O0', ...flags], { compiler }));
		const listing = box.output([compiler.replace('gcc', 'objdump'), '-d', app.path]);
		const stubs = Array.from(listing.matchAll(/^(\w+) <(\w+@plt)>:$/gm));
		const addresses = stubs.map(([, start]) => BigInt(`0x${start}`) + 4n);
		assert.ok(stubs.length >= 5);
		assert.deepEqual(
			stacksOf(box, sampleAt(box, app, addresses)),
			stubs.map(([, , name]) => name),
		);
	});
}

scenario('the stub of an indirect function is named after that function', (box) => {
	const code = `static void real(void) {} static void (*choose(void))(void) { return real; }
    void copy(void) __attribute__((ifunc("choose"))); int main(void) { copy(); }`;
	const app = inspect(box, box.compile(box.write('app.c', code)));
	const [, start] = /^(\w+) <\*ABS\*.*@plt>:$/m.exec(box.output(['objdump', '-d', app.path]));
	assert.deepEqual(stacksOf(box, sampleAt(box, app, [BigInt(`0x${start}`)])), ['copy@plt']);
});
