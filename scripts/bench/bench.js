// SPDX-License-Identifier: GPL-2.0-only
// bench.js [ROW...|list]: measures the rows, all by default, and ends with a table of the figures.
// A missed target is a result; only a command that fails makes the benchmark fail.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { make, run } from './measure.js';

const files = readdirSync(new URL('.', import.meta.url)).filter((name) => /^rows.*\.js$/.test(name));
const rows = (await Promise.all(files.map((name) => import(`./${name}`)))).flatMap((file) => file.rows);
const names = process.argv.slice(2);
const unknown = names.filter((name) => !rows.some((row) => row.name === name));

if (unknown.length) {
	for (const { name, title } of rows)
		console.log(`${name.padEnd(12)} ${title}`);
	process.exit(unknown[0] === 'list' ? 0 : 2);
}

const round = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));
const table = [];

for (const row of rows.filter(({ name }) => !names.length || names.includes(name))) {
	const note = (text) => table.push(`${row.name.padEnd(12)} ${text}`);

	console.log(`${row.name}: ${row.title}`);
	if (row.skip) {
		note(`skipped: ${row.skip}`);
		continue;
	}
	try {
		make('floor.so', ...row.inputs);
		for (const { what, value, unit, target, met } of row.measure())
			note(`${what.padEnd(44)} ${(round(value) + unit).padStart(15)}  ${(target + unit).padEnd(16)} ${met ? 'met' : 'MISSED'}`);
	} catch (error) {
		note(`FAILED: ${error.message.trim()}`);
		process.exitCode = 1;
	}
}

console.log(`\n${run('"$PERF" --version').stdout.trim()}, ${cpus().length} x ${cpus()[0].model}\n`);
console.log(table.join('\n'));
