// SPDX-License-Identifier: GPL-2.0-only
// Real recordings of programs whose call tree is known.
import assert from 'node:assert/strict';
import { DWARF, FOLDED } from './fixtures.js';
import {
	assertLikely,
	assertMost,
	assertNoNotice,
	assertNotice,
	need,
	parseFolded,
	scenario,
	skip,
	total,
	word,
} from './harness.js';

const NO_FRAME_POINTERS = '-fomit-frame-pointer';
const MODES = { 'frame pointers': ['-g'], DWARF };

/* A sample in a prologue, or whose stack page is not present, may rightly differ. */
const NEARLY_ALL = 0.9;

function assertTree(stacks, root) {
	for (const [leaf, stack] of [
		['scan', 'main;parse;scan'],
		['draw', 'main;render;layout;measure;draw'],
		['blend', 'main;render;blend'],
	])
		assertMost(
			stacks,
			new RegExp(`;${leaf}$`),
			new RegExp(`^tree;${root}.*${stack}$`),
			NEARLY_ALL,
		);
}

for (const [mode, flags] of Object.entries(MODES)) {
	scenario(`${mode}: the call tree, with and without inlined frames`, (box) => {
		const data = box.record([box.compile('tree.c')], flags);
		assertTree(box.counts(data), flags === DWARF ? '_start;' : '');
		const plain = box.counts(data, ['--no-inline']);
		assertMost(plain, /;draw$/, /;main;render;draw$/, NEARLY_ALL);
		assert.equal(total(plain, /;(layout|measure|blend)\b/), 0);
		assert.deepEqual(box.counts(data, [], { perfArgs: ['--no-inline'] }), plain);
	});

	scenario(`${mode}: kernel frames stand on user frames`, (box) => {
		const data = box.record([box.compile('edges.c'), 'in_kernel'], flags);
		if (
			!/\[kernel/.test(box.script(data, ['-F', 'ip,sym,dso']).replace(/.*\[unknown\].*/g, ''))
		)
			skip('the kernel may not be sampled here, or its symbols are hidden');
		const stacks = box.counts(data, ['--kernel']);
		const user = flags === DWARF ? ';main;in_kernel;' : ';main;';
		assertMost(
			stacks,
			/;vfs_read/,
			new RegExp(`${user}.*read[^;]*(;[^;]*_\\[k\\])+$`),
			NEARLY_ALL,
		);
	});

	scenario(`${mode}: a call that ends a function belongs to that function`, (box) => {
		const edges = box.compile('edges.c', ['-fno-toplevel-reorder', '-fno-align-functions']);
		const stacks = box.counts(box.record([edges, 'ends_in_call'], flags));
		assertMost(stacks, /;work$/, /;main;ends_in_call;never_returns;work$/, NEARLY_ALL);
	});

	scenario(`${mode}: names are right before and after exec`, (box) => {
		const [edges, tree] = ['edges.c', 'tree.c'].map((source) =>
			box.compile(source, ['-no-pie']),
		);
		const stacks = box.counts(box.record([edges, 'then_exec', tree], flags));
		assertMost(stacks, /;work$/, /^edges;.*main;then_exec;work$/, NEARLY_ALL);
		assertTree(stacks, '');
		assert.equal(total(stacks, /^tree;.*;(work|then_exec)\b|^edges;.*;(scan|draw)\b/), 0);
	});

	scenario(`${mode}: a library that takes the place of another has its own names`, (box) => {
		const libraries = ['first', 'later'].map((name) =>
			box.compile('library.c', ['-shared', '-fPIC', `-DWORK=${name}`], {
				name: `lib${name}.so`,
			}),
		);
		const record = box.recordCommand([...flags, '-o', 'perf.data']);
		const places = box.output([...record, box.compile('edges.c'), 'libraries', ...libraries]);
		if (new Set(places.trim().split('\n')).size > 1)
			skip('the libraries got different addresses');
		const stacks = box.counts('perf.data');
		const leaves = box.script('perf.data', ['-G', '-F', 'ip,sym']);
		for (const name of ['first', 'later']) {
			const leaf = new RegExp(`;${name}$`);
			assert.equal(total(stacks, leaf), leaves.match(new RegExp(` ${name}$`, 'gm')).length);
			assertMost(stacks, leaf, /;main;libraries;enter;\w+$/, NEARLY_ALL);
		}
	});

	scenario(`${mode}: threads`, (box) => {
		const stacks = box.counts(box.record([box.compile('edges.c'), 'threads', 'a', 'b'], flags));
		for (const name of ['a', 'b'])
			assertMost(
				stacks,
				new RegExp(`^${name};.*work$`),
				/^\w;[^[]*thread_main;work$/,
				NEARLY_ALL,
			);
	});
}

for (const [name, flags, compiler, tool] of [
	['no frame pointers', []],
	['not PIE', ['-no-pie']],
	['static', ['-static']],
	['static with no .eh_frame_hdr', ['-static', '-Wl,--no-eh-frame-hdr']],
	['static PIE', ['-static-pie']],
	['.debug_frame only', ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables']],
	['clang', [], 'clang'],
	['lld', ['-fuse-ld=lld'], 'gcc', 'ld.lld'],
	['LTO', ['-flto']],
]) {
	scenario(`DWARF stacks are whole: ${name}`, (box) => {
		if (tool) need(tool);
		const tree = box.compile('tree.c', [NO_FRAME_POINTERS, ...flags], { compiler });
		assertTree(box.counts(box.record([tree], DWARF)), '_start;');
	});
}

function unwound(box, args, size = 8192) {
	const edges = box.compile('edges.c', [NO_FRAME_POINTERS]);
	const data = box.record([edges, ...args], ['--call-graph', `dwarf,${size}`, '-m', '128']);
	const result = box.flameOk(data, [...FOLDED, '--weight=samples']);
	return { ...result, stacks: parseFolded(result.stdout) };
}

scenario('DWARF: through a signal frame', (box) => {
	const { stacks } = unwound(box, ['in_handler'], 16384);
	const whole = /^edges;_start;.*;main;in_handler;interrupted;[^;]+;on_alarm;work$/;
	assertMost(stacks, /;work$/, whole, NEARLY_ALL);
});

scenario('DWARF: out of the vDSO', (box) => {
	const { stacks } = unwound(box, ['in_vdso']);
	assertMost(
		stacks,
		/;(\[vdso\]|__vdso_\w+)/,
		/^edges;_start;.*;main;in_vdso;.*clock_gettime/,
		NEARLY_ALL,
	);
});

/* A timer hardly ever stops in a stub, so these samples are made up, in a real program. */
scenario('DWARF: out of a PLT stub, before and after it pushes', (box) => {
	if (process.arch !== 'x64') skip('the registers are those of x86-64');
	need('objdump');
	const edges = box.compile('edges.c', ['-no-pie', '-fcf-protection=none', '-Wl,-z,lazy']);
	const code = box.output(['objdump', '-d', '--disassemble=in_kernel', edges]);
	const [stub, caller] = code
		.match(/call +(\w+) <read@plt>\n +(\w+):/)
		.slice(1)
		.map((digits) => parseInt(digits, 16));
	const slots = (...values) =>
		Buffer.from(BigUint64Array.from(values, BigInt).buffer).toString('hex');
	const sample = (ip, stack) => `sample ip=${ip} regs=0,0,0,0,0,0,0,0x7000,${ip} stack=${stack}`;
	const data = box.synth(`
		event regs=0xff0fff stack=16
		mmap2 path=${word(edges)} start=0x400000
		${sample(stub, slots(caller, 0))}
		${sample(stub + 11, slots(0, caller))}`);
	assert.deepEqual(box.counts(data, ['--by=none']), { '[truncated];in_kernel;read@plt': 2 });
});

scenario('DWARF: code with no unwind table is crossed by its frame pointer', (box) => {
	if (process.arch !== 'x64') skip('the workload is x86-64 assembly');
	const stacks = box.counts(box.record([box.compile('no_cfi.c')], DWARF));
	assertMost(stacks, /;work$/, /^no_cfi;_start;.*;main;generated;work$/, NEARLY_ALL);
});

for (const [locals, args] of [
	['locals', []],
	['untouched locals', ['untouched']],
]) {
	scenario(`DWARF: 16 KB of ${locals} under an 8 KB dump are under [truncated]`, (box) => {
		const result = unwound(box, ['big_frame', ...args]);
		const { stacks } = result;
		assertMost(stacks, /;work$/, /^edges;\[truncated\];big_frame;work$/, NEARLY_ALL);
		const { share } = assertNotice(result, null, /--call-graph[ =]dwarf,\d{5}/);
		const cut = (pattern) => (100 * total(stacks, pattern)) / total(stacks);
		assert.ok(
			share >= cut(/\];big_frame;work/) - 0.5 && share <= cut(/\[truncated\]/) + 0.5,
			`${share}`,
		);
	});
}

scenario('DWARF: the same locals fit the largest dump', (box) => {
	const result = unwound(box, ['big_frame'], 65528);
	assertMost(result.stacks, /;work$/, /^edges;_start;.*;main;big_frame;work$/, NEARLY_ALL);
	assertNoNotice(result, /dwarf,\d/);
});

scenario('DWARF: recursion 1,000 deep is whole', (box) => {
	const { stacks } = unwound(box, ['recursion', '1000'], 65528);
	assertMost(
		stacks,
		/;work$/,
		/^edges;_start;.*;main;recursion(;descend){1000};work$/,
		NEARLY_ALL,
	);
});

scenario('frame pointers: recursion that the kernel cut is under [truncated]', (box) => {
	const data = box.record([box.compile('edges.c'), 'recursion', '1000']);
	const result = box.flameOk(data, FOLDED);
	if (/;main;recursion;.*work/.test(result.stdout)) skip('this kernel keeps 1,000 frames');
	assertMost(parseFolded(result.stdout), /;work$/, /^edges;\[truncated\](;descend)+;work$/);
	assertLikely(assertNotice(result, null, /perf_event_max_stack/).share > 50, result.stderr);
});

scenario('no call graph: a graph of thread and function, and a hint', (box) => {
	const result = box.flameOk(box.record([box.compile('tree.c')], []), FOLDED);
	assertMost(parseFolded(result.stdout), /;scan$/, /^tree;scan$/);
	assertNotice(result, 100, /perf record.* (-g|--call-graph)/);
});
