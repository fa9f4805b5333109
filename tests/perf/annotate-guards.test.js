// SPDX-License-Identifier: GPL-2.0-only
// What annotation reads, and what of that it gives away.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { annotate, buildDivide, findInstruction } from './annotation.js';
import { copy, idPath, sampleAt } from './binaries.js';
import { flame, output } from './command.js';
import { scenario, skip } from './harness.js';

const DAEMON = 1;

function record(box) {
	const binary = buildDivide(box);
	const [division] = findInstruction(box, binary, 'divide', /^u?div/);
	return { binary, data: sampleAt(box, binary, [division, ...binary.marks('main')]) };
}

function embedded(box, args) {
	const [, text] = /id="flame-profile">([^<]*)/.exec(output(box, [...args, '-o', '-']));
	return zlib.inflateSync(Buffer.from(text, 'base64').subarray(12)).toString();
}

scenario('source is embedded only on request, near code, and for the functions that are left', (box) => {
	const { data } = record(box);
	assert.doesNotMatch(embedded(box, [data]), /divisor/);
	output(box, [data, '--annotate', '-o', 'a.svg']);
	assert.match(embedded(box, ['a.svg']), /~sum \/ divisor/);
	assert.match(flame(box, ['a.svg', '-o', 'b.svg']).stderr, /embedded lines of .*divide.c/);
	assert.doesNotMatch(embedded(box, ['a.svg']), /secret|sink\+\+/);
	assert.doesNotMatch(embedded(box, ['a.svg', '--ignore=divide']), /divisor|imul/);
	assert.match(embedded(box, ['a.svg', '--ignore=divide']), /strtol\(argv/);
	assert.doesNotMatch(embedded(box, ['a.svg', '--no-annotate']), /divisor|imul|strtol/);
	assert.doesNotMatch(embedded(box, [data, '--annotate', '--function=main']), /divisor/);
	for (const format of ['firefox', 'speedscope', 'callgrind'])
		assert.doesNotMatch(output(box, ['a.svg', '--format', format]), /divisor/);
});

scenario('only regular text files of a bounded size are read', (box) => {
	const { binary, data } = record(box);
	const text = fs.readFileSync(binary.source, 'utf8');
	const after = (replace) => {
		fs.rmSync(binary.source, { recursive: true });
		replace(binary.source);
		return annotate(box, [data]).divide;
	};
	assert.match(after((file) => box.output(['mkfifo', file])).text, /was not found/);
	assert.match(after((file) => fs.symlinkSync('/dev/zero', file)).text, /was not found/);
	assert.match(after((file) => fs.mkdirSync(file)).text, /was not found/);
	assert.match(after((file) => box.write(file, `${text}\0`)).text, /is not text/);
	assert.match(after((file) => box.write(file, text.padEnd(17 << 20))).text, /larger than 16 MiB/);
	assert.deepEqual(after((file) => box.write(file, 'short')).lines.map(({ text }) => text), ['']);

	const { lines } = after((file) => box.write(file, text));
	assert.deepEqual(after((file) => box.write(file, `\ufeff${text.replaceAll('\n', '\r\n')}`)).lines, lines);
	const odd = after((file) => box.write(file, text.replace('~sum', `\x1b[2J${'x'.repeat(9999)}`)));
	assert.match(odd.text, /sum \+= \ufffd\[2Jx{200,256}\.\.\n/);
});

scenario("root reads no source that the binary's owner may not", (box) => {
	if (process.getuid()) skip('only root can give a file away');
	const { binary, data } = record(box);
	const isShown = () => annotate(box, [data]).divide.text.includes('divisor');
	fs.chmodSync(box.dir, 0o755);
	fs.chmodSync(binary.source, 0o640);
	assert.ok(isShown());
	fs.chownSync(binary.path, DAEMON, DAEMON);
	assert.match(annotate(box, [data]).divide.text, /the binary's owner may not read it/);
	assert.ok(!isShown());

	// The copy in perf's cache is root's, and must not count as such.
	copy(box, binary.path, `.debug/${idPath(binary.id)}/elf`);
	assert.ok(!isShown());
	fs.chownSync(binary.source, DAEMON, DAEMON);
	assert.ok(isShown());
	fs.chmodSync(box.path('src'), 0o700);
	assert.ok(!isShown());
	fs.chmodSync(box.path('src'), 0o755);
	fs.rmSync(binary.path);
	assert.ok(!isShown());
	fs.chmodSync(binary.source, 0o644);
	assert.ok(isShown());
});
