// SPDX-License-Identifier: GPL-2.0-only
// Writes an x86-64 shared object that is all symbols: any bytes can be a name, and no compiler runs.

export const TEXT = 0x1000;
export const FUNCTION_SIZE = 0x100;

function pack(...fields) {
	return Buffer.concat(
		fields.map(([size, value]) => {
			const bytes = Buffer.alloc(8);
			bytes.writeBigUInt64LE(BigInt(value));
			return bytes.subarray(0, size);
		}),
	);
}

const words = (size, ...values) => values.map((value) => [size, value]);

function stringTable(names) {
	const parts = ['', ...names].map((name) => Buffer.concat([Buffer.from(name), Buffer.of(0)]));
	let end = 0;
	return { bytes: Buffer.concat(parts), offsets: parts.map((part) => (end += part.length)) };
}

/** Function i starts at TEXT + i * FUNCTION_SIZE, in the file and in memory. */
export function elfWithSymbols(names, buildId) {
	const strings = stringTable(names);
	const symbols = names.map((_, i) =>
		pack(
			[4, strings.offsets[i]],
			[2, 0x12], // a global function
			[2, 1],
			...words(8, TEXT + i * FUNCTION_SIZE, FUNCTION_SIZE),
		),
	);
	const id = Buffer.from(buildId, 'hex');
	const note = Buffer.concat([pack(...words(4, 4, id.length, 3)), Buffer.from('GNU\0'), id]);
	const titles = stringTable(['.text', '.note.gnu.build-id', '.symtab', '.strtab', '.shstrtab']);
	const sections = [
		{ type: 1, flags: 6, bytes: Buffer.alloc(Math.max(names.length, 1) * FUNCTION_SIZE, 0x90) },
		{ type: 7, flags: 2, bytes: note },
		{ type: 2, link: 4, entry: 24, bytes: Buffer.concat([Buffer.alloc(24), ...symbols]) },
		{ type: 3, bytes: strings.bytes },
		{ type: 3, bytes: titles.bytes },
	];

	let end = TEXT;
	for (const section of sections) {
		section.offset = end;
		end += Math.ceil(section.bytes.length / 8) * 8;
	}
	const body = Buffer.alloc(end);
	for (const { bytes, offset } of sections) bytes.copy(body, offset);

	const noteAt = sections[1].offset;
	const loaded = noteAt + note.length;
	Buffer.concat([
		Buffer.from('\x7fELF\x02\x01\x01'.padEnd(16, '\0'), 'latin1'),
		pack(...words(2, 3, 62), [4, 1], ...words(8, 0, 64, end), [4, 0]),
		pack(...words(2, 64, 56, 2, 64, sections.length + 1, sections.length)),
		pack(...words(4, 1, 5), ...words(8, 0, 0, 0, loaded, loaded, 0x1000)),
		pack(...words(4, 4, 4), ...words(8, noteAt, noteAt, noteAt, note.length, note.length, 4)),
	]).copy(body);

	const headers = sections.map(({ type, flags = 0, link = 0, entry = 0, bytes, offset }, i) =>
		pack(
			...words(4, titles.offsets[i], type),
			...words(8, flags, flags && offset, offset, bytes.length),
			...words(4, link, link && 1),
			...words(8, 4, entry),
		),
	);
	return Buffer.concat([body, Buffer.alloc(64), ...headers]);
}
