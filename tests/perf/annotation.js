// SPDX-License-Identifier: GPL-2.0-only
// Reads what --format annotate prints.
import fs from 'node:fs';
import path from 'node:path';
import { inspect } from './binaries.js';
import { output } from './command.js';
import { WORKLOADS } from './harness.js';

/** By function: its figures, .lines and .instructions with theirs, and all of its .text. */
export function parseAnnotation(text) {
	const functions = {};
	for (const part of text.split(/^.*Samples {2}Function\n/m).slice(1)) {
		const rows = part.split('\n').map((row) => ({
			self: parseFloat(row.slice(0, 8)) || 0,
			total: parseFloat(row.slice(9, 17)) || 0,
			samples: Number(row.slice(18, 26)),
			text: row.slice(28),
		}));
		const having = (pattern, key) =>
			rows.flatMap((row) => {
				const match = pattern.exec(row.text);
				return match ? { ...row, key: key(match[1]), text: match[2] ?? '' } : [];
			});
		functions[rows[0].text.split('  ')[0]] = {
			...rows[0],
			text: part,
			lines: having(/^ *(\d+)(?: {2}(?!without)(.*))?$/, Number),
			instructions: having(/^ +([0-9a-f]+): {2}(.*)$/, String),
		};
	}
	return functions;
}

export const annotate = (box, args, options) =>
	parseAnnotation(output(box, ['--format=annotate', ...args], options));

/** { line or address: samples } of the rows that have any. */
export const sampled = (rows) =>
	Object.fromEntries(rows.filter((row) => row.samples).map((row) => [row.key, row.samples]));

/** Builds divide.c from a copy in the sandbox. */
export function buildDivide(box, flags = [], { text, ...options } = {}) {
	const source = box.write('src/divide.c', text ?? fs.readFileSync(path.join(WORKLOADS, 'divide.c')));
	return { ...inspect(box, box.compile(source, [...(options.compiler === 'clang' ? [] : ['-fno-ipa-cp']), ...flags], options)), source };
}

/** The address of the first instruction of @name that matches, and that of the next. */
export function findInstruction(box, binary, name, pattern, objdump = 'objdump') {
	const listing = box.output([objdump, `--disassemble=${name}`, '--no-show-raw-insn', binary.path]);
	const rows = [...listing.matchAll(/^ *([0-9a-f]+):\t(.*)$/gm)];
	const at = rows.findIndex((row) => pattern.test(row[2]));
	return [rows[at], rows[at + 1]].map((row) => BigInt(`0x${row[1]}`));
}
