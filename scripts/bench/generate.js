// SPDX-License-Identifier: GPL-2.0-only
// generate.js KIND [ARGUMENT...]: the inputs that cannot be recorded, as C or as a script for synth.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const range = (length) => Array.from({ length }, (_, i) => i);
const hex = (number) => `0x${number.toString(16)}`;

function symbols(path) {
	const text = execFileSync('nm', ['-n', '--defined-only', path], { encoding: 'utf8', maxBuffer: Infinity });

	return text.trim().split('\n').map((line) => line.split(' '))
		.map(([address, kind, name]) => ({ address: BigInt(`0x${address}`), kind, name }));
}

// For the static build of deep.c: the line that maps it, and 256 chains, 5 deep.
function lean(path) {
	const all = symbols(path);
	const [main, first] = ['main', 'accept_peer'].map((wanted) => all.findIndex(({ name }) => name === wanted));
	const inside = (index) => hex(all[index].address + 8n);

	return {
		mmap: `mmap2 path=${encodeURI(path)} start=0x400000 size=0x100000 offset=0`,
		chains: range(256).map((i) => [first, first + (i & 15), first + (i >> 4), first + 1, main].map(inside).join()),
	};
}

const kinds = {
	// A compile unit with no global symbol, so that it can be linked many times.
	ballast: () => [
		...range(2000).map((i) => `struct s${i} { long ${range(10).map((j) => `m${j}`)}; };`),
		`struct all { ${range(2000).map((i) => `struct s${i} *p${i};`).join(' ')} };`,
		'__attribute__((used)) static long first(struct all *all) { return all->p1->m1; }',
	],

	// A million allocations.
	tracepoint(path) {
		const { mmap, chains } = lean(path);

		return [
			'event name=kmem:kmalloc sample=callchain fields=u64:ptr,u64:bytes_req,u64:bytes_alloc',
			'comm name=lean',
			mmap,
			...range(10000).map((i) =>
				`sample chain=u,${chains[(i * 37) % 256]} period=1 .bytes_alloc=${16 << (i % 7)} repeat=100` +
				(i % 10 ? '' : '\nround')),
		];
	},

	// A pipe of that many hours, at a million processes a day. Each has a name of its own, and two
	// samples. One in a hundred has a third in JIT code, and one in a file that is gone.
	*processes(path, hours) {
		const { mmap, chains } = lean(path);

		yield `header pipe date=1700000000\nevent sample=callchain\ncomm name=shell\n${mmap}`;
		for (let i = 0; i < (hours * 1e6) / 24; i++) {
			const other = ['//anon', `/nonexistent/test-${i}`][i % 100];

			yield `fork time=${2e9 + i * 86.4e6} pid=${5e6 + i} ppid=100 ptid=100\ncomm name=job-${i} exec\n${mmap}`;
			yield `sample chain=u,${chains[(i * 37) % 256]} repeat=2`;
			if (other)
				yield `mmap2 path=${other} start=0x700000 size=0x1000\nsample chain=u,0x700010`;
			yield 'exit\nround';
		}
	},

	// 20,000 samples in that many functions, evenly spread over the kernel's text.
	kernel(path, count) {
		const all = symbols(path);
		const [start, end] = ['_text', '_etext'].map((wanted) => all.find(({ name }) => name === wanted).address);
		const text = all.filter(({ address, kind }) => kind === 'T' && address >= start && address < end);

		return [
			'event name=cpu-clock sample=callchain',
			`mmap kernel pid=-1 path=[kernel.kallsyms]_text start=${hex(start)} size=${hex(end - start)} offset=${hex(start)}`,
			'comm pid=100 name=worker',
			...range(count).map((i) =>
				`sample chain=k,${hex(text[Math.floor(((i + 0.5) * text.length) / count)].address + 5n)} repeat=${20000 / count}`),
		];
	},
};

const [kind, ...args] = process.argv.slice(2);
let text = '';

for (const line of kinds[kind](...args)) {
	text += `${line}\n`;
	if (text.length > 1 << 16) {
		writeFileSync(1, text);
		text = '';
	}
}
writeFileSync(1, text);
