// SPDX-License-Identifier: GPL-2.0-only
// generate-stacks.js KIND N: prints N distinct stacks, 15 to 25 deep, as that kind of input.
import { writeFileSync } from 'node:fs';

const FUNCTIONS = 5000;
const [kind, count] = [process.argv[2], Number(process.argv[3])];

// Outermost first. Past a common trunk, each function has four callees, and the digits of @id choose.
function stack(id) {
	const frames = [0, 1, 2, 3, 4];

	for (let digit = 0; digit < 10 + (id % 11); digit++)
		frames.push((frames.at(-1) * 31 + 7 * ((id >> (2 * (digit % 10))) & 3) + 5) % FUNCTIONS);
	return frames;
}

const name = (frame) => `service.package${frame % 50}.function${frame}`;
const lines = (id, line) => stack(id).reverse().map(line).join('');

const seen = new Map([['', 1]]);
const samples = [];

// The nodes that stack @id adds to the tree.
function nodes(id) {
	let [parent, text] = [1, ''];

	for (const frame of stack(id)) {
		const key = parent * FUNCTIONS + frame;

		if (!seen.has(key)) {
			seen.set(key, seen.size + 1);
			text += `,${JSON.stringify({ id: seen.size, parent, callFrame: { functionName: name(frame), url: 'app.js', lineNumber: frame } })}`;
		}
		parent = seen.get(key);
	}
	samples.push(parent);
	return text;
}

// What opens the file, what each stack adds, and what closes it.
const [open, each, close = () => ''] = {
	script: ['', (id) => `app 7 ${(1 + id / 1000).toFixed(6)}: 1000000 cpu-clock:\n${lines(id, (frame) => `\t10 ${name(frame)} (/app)\n`)}\n`],
	bpftrace: ['Attaching 1 probe...\n', (id) => `@[\n${lines(id, (frame) => `    ${name(frame)}+12\n`)}, app]: 3\n`],
	bcc: ['', (id) => `${lines(id, (frame) => `    ${name(frame)}\n`)}    -                app (7)\n        3\n\n`],
	cpuprofile: ['{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}}', nodes,
		() => `],"startTime":0,"endTime":${1000 * count},"samples":[${samples}],"timeDeltas":[${samples.map(() => 1000)}]}`],
}[kind];

let text = open;

for (let id = 0; id < count; id++) {
	text += each(id);
	if (text.length > 1e6) {
		writeFileSync(1, text);
		text = '';
	}
}
writeFileSync(1, text + close());
