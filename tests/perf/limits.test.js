// SPDX-License-Identifier: GPL-2.0-only
// Each limit of the manual, and files that are corrupt, under a cap on memory and time.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { INLINED, inspect, sampleAt, source } from './binaries.js';
import { assertFails, shell } from './command.js';
import { seeded } from './fixtures.js';
import { hex, need, parseFolded, parseNotices, scenario, total, word } from './harness.js';

const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** Runs perf-flame on @file, or on what @feed prints. ASan cannot run under a cap on memory. */
function capped(box, file, { feed = 'true', memory = 512 * MIB } = {}) {
	const cap = process.env.ASAN_RUNTIME ? '' : `ulimit -v ${memory / 1024};`;
	const flame = `timeout 60 perf-flame --format folded --weight samples ${file}`;
	// Each thread's own heap would reserve 64 MiB.
	return shell(box, `${cap} ${flame} < <(exec 2>/dev/null; ${feed})`, { MALLOC_ARENA_MAX: '1' });
}

function stacks(box, data) {
	const { status, stdout, stderr } = capped(box, data);
	assert.equal(status, 0, stderr);
	return parseFolded(stdout);
}

const TOO_LARGE = /^100(\.0)?% .*grow past the limit.*: \/\S*app\. .*eu-elfcompress/;
const REFUSED_CFI = /^100(\.0)?% .*unwind tables are malformed or past a limit.*: \/\S*app\. /;

/** The frames of the only sample. The one notice about a limit must be @notice, if any. */
function frames(box, data, notice, memory) {
	const { status, stdout, stderr } = capped(box, data, { memory });
	const told = parseNotices(stderr).filter(({ text }) => /past \w+ limit/.test(text));
	assert.equal(status, 0, stderr);
	assert.equal(told.length, notice ? 1 : 0, stderr);
	if (notice) assert.match(told[0].text, notice);
	if (notice === TOO_LARGE) assert.doesNotMatch(stderr, /Install its|Build with -g/);
	return Object.keys(parseFolded(stdout))[0].replace(/^0;(\[truncated\];)?/, '');
}

function number(size, value, order = 'LE') {
	const bytes = Buffer.alloc(8);
	bytes.writeBigUInt64LE(BigInt(value));
	return order === 'LE' ? bytes.subarray(0, size) : bytes.subarray(0, size).reverse();
}

/** A zlib stream of @start and then @zeros zeros, made without holding them. */
function deflated(start, zeros) {
	const block = (bytes) => zlib.deflateRawSync(bytes, { finishFlush: zlib.constants.Z_FULL_FLUSH });
	const sums = zlib.deflateSync(start).subarray(-4);
	sums.writeUInt16BE((sums.readUInt16BE(0) + sums.readUInt16BE(2) * zeros) % 65521);
	const padding = Array(zeros / MIB).fill(block(Buffer.alloc(MIB)));
	return Buffer.concat([Buffer.of(0x78, 1), block(start), ...padding, Buffer.of(3, 0), sums]);
}

const SAMPLE = "printf 'app 1 1.0: cycles:\\n'";

for (const [what, feed, message, memory] of [
	['a folded line with no end', "echo a 1; tr '\\0' x </dev/zero", /line 2 .* limit of 64 MiB/],
	['a frame with no end', `${SAMPLE}; echo '\t1 f'; tr '\\0' x </dev/zero`, /limit of 64 MiB/],
	['a folded stack too deep', "seq -s';' 1000001 | sed 's/$/ 1/'", /limit of 1,000,000 frames/],
	['a call chain with no end', `${SAMPLE}; yes '\t1 f'`, /limit of 1,000,000 frames/],
	['a sum past 64 bits', 'yes a 10000000000000000000', /line 2 .*(2\^64|64 bits)/],
	['an SVG with no end', "echo '<svg>'; cat /dev/zero", /limit of 1 GiB/, 2.5 * GIB],
])
	scenario(`${what} is refused`, (box) => {
		assertFails(capped(box, '-', { feed, memory }), 1, message);
	});

scenario('the deepest stack and a line of 63 MiB are read', (box) => {
	for (const line of [`${'f;'.repeat(999_999)}f 1\n`, `${'f'.repeat(63 * MIB)} 1\n`]) {
		const { status, stdout, stderr } = capped(box, box.write('in', line));
		assert.equal(status, 0, stderr);
		assert.ok(stdout === line);
	}
});

function svg(box, size, stream) {
	const packed = Buffer.concat([Buffer.from('FLAM'), number(4, 1), number(4, size), stream]);
	const element = `<metadata id="flame-profile">${packed.toString('base64')}</metadata>`;
	return box.write('in.svg', `<svg>${element}</svg>`);
}

scenario('a small SVG that inflates to gigabytes is refused, whatever it claims', (box) => {
	const bomb = deflated(Buffer.alloc(0), 3 * GIB);
	assertFails(capped(box, svg(box, 3 * GIB, bomb)), 1, /more than the limit/);
	assertFails(capped(box, svg(box, GIB, bomb)), 1, /more than the limit/);
	assertFails(capped(box, svg(box, MIB, bomb)), 1, /damaged/);
});

scenario('a small SVG that has 2^28 nodes is refused', (box) => {
	const [timeline, strings] = [Buffer.of(1, 2, 0, 0), Buffer.of(2, 1, 0)];
	const columns = Array.from({ length: 112 }, (_, i) => Buffer.of(16 + i, 5, 128, 128, 128, 128, 1));
	const sections = Buffer.concat([timeline, strings, ...columns]);
	const file = svg(box, sections.length, zlib.deflateSync(sections));
	assertFails(capped(box, file), 1, /more than the limit/);
});

/** The sections of a 64-bit file by name, each with the place of its header. */
function sectionsOf(bytes) {
	const u64 = (at) => Number(bytes.readBigUInt64LE(at));
	const header = (index) => u64(40) + 64 * index;
	const names = u64(header(bytes.readUInt16LE(62)) + 24);
	const entries = Array.from({ length: bytes.readUInt16LE(60) }, (_, index) => {
		const at = header(index);
		const name = names + bytes.readUInt32LE(at);
		const content = bytes.subarray(u64(at + 24), u64(at + 24) + u64(at + 32));
		return [`${bytes.subarray(name, bytes.indexOf(0, name))}`, { at, content }];
	});
	return Object.fromEntries(entries);
}

/** Writes @file as @bytes, with section @name compressed from @content and @zeros zeros. */
function pad(box, file, bytes, name, zeros, content = sectionsOf(bytes)[name].content) {
	const size = content.length + zeros;
	const old = name.startsWith('.z');
	const header = old
		? [Buffer.from('ZLIB'), number(8, size, 'BE')]
		: [number(8, 1), number(8, size), number(8, 1)];
	const section = Buffer.concat([...header, deflated(content, zeros)]);
	const padded = Buffer.concat([bytes, section]);
	const fields = [old ? 0 : 0x800, 0, bytes.length, section.length].map((value) => number(8, value));
	Buffer.concat(fields).copy(padded, sectionsOf(bytes)[name].at + 8);
	box.write(file, padded);
}

/** That what inflates by a little gives @whole, and by too much @rest. */
function assertInflation(box, data, padBy, whole, rest, notice = TOO_LARGE) {
	for (const zeros of [MIB, 128 * MIB, 2 * GIB]) {
		padBy(zeros);
		const found = frames(box, data, zeros > MIB && notice);
		assert.match(found, RegExp(`^${zeros > MIB ? rest : whole}$`), `${zeros} zeros`);
	}
}

for (const [name, rest, flags = [], whole = INLINED] of [
	['.debug_info', 'outer'],
	['.zdebug_info', 'outer'],
	['.debug_str', 'outer'],
	['.debug_info.dwo', 'outer', ['-gsplit-dwarf']],
	['.strtab', '\\[app.*', ['-g0'], 'outer'],
	['.shstrtab', 'outer'],
])
	scenario(`a small ${name} that inflates to gigabytes is left out`, (box) => {
		const app = inspect(box, box.compile(source('inlines.c'), flags, { name: 'app' }));
		const file = fs.readdirSync(box.dir).find((entry) => entry.endsWith('.dwo')) ?? 'app';
		const read = () => fs.readFileSync(box.path(file));
		const { content } = sectionsOf(read())[name.replace('.z', '.')];
		if (name.startsWith('.z')) box.output(['objcopy', '--compress-debug-sections=zlib-gnu', file]);
		const bytes = read();
		const padBy = (zeros) => pad(box, file, bytes, name, zeros, content);
		assertInflation(box, sampleAt(box, app, app.marks()), padBy, whole, rest);
	});

scenario('sections share one allowance', (box) => {
	const app = inspect(box, box.compile(source('inlines.c'), [], { name: 'app' }));
	const data = sampleAt(box, app, app.marks());
	pad(box, 'app', fs.readFileSync(app.path), '.debug_aranges', 48 * MIB);
	assert.equal(frames(box, data), INLINED);
	pad(box, 'app', fs.readFileSync(app.path), '.debug_info', 48 * MIB);
	assert.equal(frames(box, data, TOO_LARGE), 'outer');
});

scenario('a debug file that inflates too far is told of, if it was needed', (box) => {
	const app = inspect(box, box.compile(source('inlines.c'), [], { name: 'app' }));
	const data = sampleAt(box, app, app.marks());
	box.output(['objcopy', '--only-keep-debug', 'app', 'app.debug']);
	box.output(['objcopy', '--strip-debug', '--add-gnu-debuglink=app.debug', 'app']);
	pad(box, 'app.debug', fs.readFileSync(box.path('app.debug')), '.debug_info', 80 * MIB);
	assert.equal(frames(box, data, TOO_LARGE), 'outer');
	assert.doesNotMatch(box.flameOk(data, ['--no-inline']).stderr, /limit/);
});

scenario('MiniDebugInfo that inflates too far is left out', (box) => {
	need('xz');
	const app = inspect(box, box.compile(source('inlines.c'), [], { name: 'app' }));
	const data = sampleAt(box, app, app.marks());
	box.output(['objcopy', '--only-keep-debug', 'app', 'mini']);
	box.output(['objcopy', '--strip-all', 'app', 'bare']);
	// What follows the stream counts as its size, and so raises the allowance to the cap.
	const padBy = (zeros, notice, tail = 0) => {
		shell(box, `(cat mini; head -c ${zeros} /dev/zero) | xz -0 -T1 >mini.xz`);
		fs.appendFileSync(box.path('mini.xz'), Buffer.alloc(tail));
		box.output(['objcopy', '--add-section', '.gnu_debugdata=mini.xz', 'bare', 'app']);
		return frames(box, data, notice, GIB);
	};
	assert.match(padBy(MIB), /^outer/);
	assert.match(padBy(80 * MIB, TOO_LARGE), /^\[app/);
	assert.match(padBy(80 * MIB, null, 8 * MIB), /^outer/);
	assert.match(padBy(256 * MIB, TOO_LARGE, 8 * MIB), /^\[app/);
});

/** The frames of one sample in f(), of a library that has the assembly @text too, with @nr for NR. */
function repeated(box, text, nr, notice) {
	const file = box.write(
		'app.s',
		`.type f, @function; f: mark: nop; .size f, 1\n${text.replaceAll('NR', nr)}\n`,
	);
	const options = { name: 'app', compiler: 'x86_64-linux-gnu-gcc' };
	const app = inspect(box, box.compile(file, ['-g0', '-shared', '-nostdlib'], options));
	return frames(box, sampleAt(box, app, app.marks()), notice);
}

scenario('units that all share one long list of ranges are left out', (box) => {
	// A unit of DWARF 4 whose only DIE has a low_pc of 0 and the ranges at offset 0.
	const text = `.section .debug_abbrev; .byte 1, 0x11, 0, 0x11, 1, 0x55, 0x17, 0, 0, 0
    .section .debug_ranges; .rept NR; .quad f, f + 1; .endr; .quad 0, 0
    .section .debug_info; .rept NR; .long 20; .short 4; .long 0; .byte 8, 1; .quad 0; .long 0; .endr`;
	assert.equal(repeated(box, text, 10), 'f');
	assert.equal(repeated(box, text, 20_000, TOO_LARGE), 'f');
});

scenario('functions that all share one long list of ranges are left out', (box) => {
	// A unit of DWARF 4 around f, whose subprograms all have the ranges at offset 0.
	const text = `.section .debug_abbrev; .byte 1, 0x11, 1, 0x11, 1, 0x12, 6, 0, 0, 2, 0x2e, 0, 0x55, 0x17, 0, 0, 0
    .section .debug_ranges; .rept NR; .quad 1, 2; .endr; .quad 0, 0
    .section .debug_info; .long 2f - 1f; 1: .short 4; .long 0; .byte 8, 1; .quad f; .long 1
    .rept NR; .byte 2; .long 0; .endr; .byte 0; 2:`;
	assert.equal(repeated(box, text, 100), 'f');
	assert.equal(repeated(box, text, 200_000, TOO_LARGE), 'f');
});

scenario('symbols that all share one long name are left out', (box) => {
	const long = 'x'.repeat(MIB);
	const draw = (nr, notice) => {
		const app = box.image('app', [long, ...Array.from({ length: nr }, (_, i) => `f${i}`)]);
		const bytes = fs.readFileSync(app.path);
		const { content } = sectionsOf(bytes)['.symtab'];
		for (let at = 48; at < content.length; at += 24) content.copy(content, at, 24, 48);
		fs.writeFileSync(app.path, bytes);
		return frames(
			box,
			box.synth(`event sample=callchain\ncomm name=0\n${app.mmap}\nsample chain=${app.chain(long)}`),
			notice,
		);
	};
	assert.ok(draw(10) === long);
	assert.equal(draw(200_000, TOO_LARGE), '[app]');
});

/** A sample in leaf(), whose caller is found only through CFI that has these @directives. */
function sampleInLeaf(box, section, directives, flags = []) {
	const define = (name, body) => `.type ${name}, @function; ${name}: ${body}; .size ${name}, .-${name}`;
	const text = `.cfi_sections ${section}
    ${define('caller', 'nop; nop')}
    ${define('leaf', `.cfi_startproc; ${directives}; nop; .cfi_endproc`)}\n`;
	const options = { name: 'app', compiler: 'x86_64-linux-gnu-gcc' };
	const app = inspect(
		box,
		box.compile(box.write('app.s', text), ['-shared', '-nostdlib', ...flags], options),
	);
	const at = (name) => 0x400000n + app.offset(app.marks(name)[0]);
	const [ip, stack] = [hex(at('leaf')), number(8, at('caller') + 1n).toString('hex')];
	return box.synth(`
    header arch=x86_64
    event regs=0xff0fff stack=64
    comm name=0
    mmap2 path=${word(app.path)} start=0x400000
    sample ip=${ip} regs=0,0,0,0,0,0,0,0x7000,${ip} stack=${stack}`);
}

for (const [way, section, flags] of [
	['.eh_frame_hdr', '.eh_frame'],
	['.eh_frame', '.eh_frame', ['-Wl,--no-eh-frame-hdr']],
	['.debug_frame', '.debug_frame'],
])
	scenario(`absurd CFI is not run: ${way}`, (box) => {
		const unwound = (directives, notice) =>
			frames(box, sampleInLeaf(box, section, directives, flags), notice);
		// The CFA is rsp + 8, and then so many operations do nothing.
		const idle = (nr) =>
			`.cfi_escape 15, ${128 + ((nr + 2) % 128)}, ${(nr + 2) >> 7}, 0x77, 8${', 0x96'.repeat(nr)}`;
		const nested = (depth) => '.cfi_remember_state;'.repeat(depth);
		assert.equal(unwound(`.cfi_undefined 255; ${nested(256)}`), 'caller;leaf');
		assert.equal(unwound('.cfi_undefined 256', REFUSED_CFI), 'leaf');
		assert.equal(unwound(nested(257), REFUSED_CFI), 'leaf');
		assert.equal(unwound(`.cfi_undefined 100000000; ${nested(100)}`, REFUSED_CFI), 'leaf');
		assert.equal(unwound(idle(255)), 'caller;leaf');
		assert.equal(unwound(idle(256), REFUSED_CFI), 'leaf');
	});

scenario('a small .debug_frame that inflates to gigabytes is left out', (box) => {
	const data = sampleInLeaf(box, '.debug_frame', '');
	const bytes = fs.readFileSync(box.path('app'));
	const padBy = (zeros) => pad(box, 'app', bytes, '.debug_frame', zeros);
	assertInflation(box, data, padBy, 'caller;leaf', 'leaf', REFUSED_CFI);
});

scenario('a corrupt or swapped file costs a DWARF recording no sample', (box) => {
	const app = box.compile('tree.c', ['-fomit-frame-pointer']);
	const data = box.record([app], ['--call-graph', 'dwarf,1024', '-F', '499', '--no-buildid-cache']);
	const whole = stacks(box, data);
	const bytes = fs.readFileSync(app);
	const random = seeded(9);
	const parts = Object.entries(sectionsOf(bytes)).filter(([name]) => /frame|debug|tab/.test(name));
	const places = [
		bytes.subarray(0, 1024),
		bytes.subarray(Number(bytes.readBigUInt64LE(40))),
		...parts.map(([, { content }]) => content),
	];
	let changed = 0;
	for (let round = 0; round < Number(process.env.ROUNDS ?? 2) * places.length; round++) {
		const place = places[round % places.length];
		const corrupt = Buffer.from(bytes);
		for (let i = 0; i < 8; i++)
			corrupt[place.byteOffset - bytes.byteOffset + random(place.length)] = random(256);
		fs.writeFileSync(app, corrupt);
		const drawn = stacks(box, data);
		assert.equal(total(drawn), total(whole), `round ${round}`);
		changed += `${Object.keys(drawn)}` !== `${Object.keys(whole)}`;
	}
	assert.ok(changed > 0);

	box.compile('tree.c', ['-O0']);
	const swapped = stacks(box, data);
	assert.equal(total(swapped), total(whole));
	assert.match(Object.keys(whole).join('\n'), /;main;/);
	assert.doesNotMatch(Object.keys(swapped).join('\n'), /;main\b/);
});
