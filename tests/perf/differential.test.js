// SPDX-License-Identifier: GPL-2.0-only
// Our stacks are those of perf script, sample for sample, but for the differences named here.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { DWARF } from './fixtures.js';
import { assertLikely, need, PERF, RECORDINGS, scenario, skip, total } from './harness.js';

const FIRST_TID = 1 << 24;
const SAMPLE = 9;
const SAMPLE_IDENTIFIER = 1n << 16n;

/** A copy in which each sample has a tid of its own, so that --by tid folds none together. */
function numberSamples(box, data) {
	const bytes = fs.readFileSync(data);
	const at = (offset) => Number(bytes.readBigUInt64LE(offset));
	const tidAt = bytes.readBigUInt64LE(at(24) + 24) & SAMPLE_IDENTIFIER ? 28 : 20;
	let tid = FIRST_TID;
	for (let record = at(40); record < at(40) + at(48); record += bytes.readUInt16LE(record + 6))
		if (bytes.readUInt32LE(record) === SAMPLE) bytes.writeUInt32LE(tid++, record + tidAt);
	return box.write('numbered.data', bytes);
}

/** tid => frames, innermost first: { address, name, offset, file, inlined } */
function perfStacks(box, data, args) {
	const text = box.script(data, ['-F', 'tid,ip,sym,symoff,dso', '--max-stack=8000', ...args]);
	const frame = (line) => {
		const [, address, name, offset, file] = line.match(
			/^\t *([\da-f]+) (.*?)(?:\+0x([\da-f]+))? \(([^(]*)\)$/,
		);
		return { address, name, offset: parseInt(offset, 16), file, inlined: file === 'inlined' };
	};
	const samples = text
		.trim()
		.split('\n\n')
		.map((sample) => sample.split('\n'));
	return new Map(samples.map(([tid, ...lines]) => [Number(tid), lines.map(frame)]));
}

/** tid => names, innermost first */
function ourStacks(box, data, args) {
	const stacks = Object.keys(box.counts(data, ['--by=tid', ...args])).map((stack) =>
		stack.split(';'),
	);
	return new Map(
		stacks.map(([root, ...names]) => [Number(root.split('/').pop()), names.reverse()]),
	);
}

const aliasCache = new Map();

/** Whether the two names are symbols of one address. */
function aliases(box, file, one, other) {
	if (!aliasCache.has(file)) {
		const id = box.run(['readelf', '-n', file]).stdout.match(/Build ID: (..)(\w+)/);
		const debug = id ? [`/usr/lib/debug/.build-id/${id[1]}/${id[2]}.debug`] : [];
		const listed = box.run(['nm', file, ...debug]).stdout + box.run(['nm', '-D', file]).stdout;
		aliasCache.set(file, Array.from(listed.matchAll(/^(\w+) \w ([^@\n]+)/gm)));
	}
	const symbols = aliasCache.get(file);
	const addresses = (name) =>
		symbols.filter((row) => row[2] === name.replace(/@.*/, '')).map((row) => row[1]);
	return addresses(one).some((address) => addresses(other).includes(address));
}

/* Why a frame may have another name than in perf script. The manual lists the same. */
const DIFFERENCES = {
	'a frame with no symbol is named by its file': (ours, { name, file }) =>
		name === '[unknown]' && ours === `[${path.basename(file).replace(/^\[(.*)\]$/, '$1')}]`,
	'also in a module whose path perf has dropped': (ours, { name, file }) =>
		name === '[unknown]' && ours.replaceAll('-', '_') === file.replace(/\]$/, '.ko]'),
	'the vDSO has names where it is only a caller': (ours, { name, file }) =>
		name === '[unknown]' && file === '[vdso]' && /^__(vdso|kernel)_/.test(ours),
	'a return address is looked up one byte back': (ours, { offset }, { isCaller }) =>
		isCaller && offset === 0,
	'the frame that a signal handler returns to has its name': (ours) => ours === '__restore_rt',
	'a function that was not inlined goes by its symbol, not its name in DWARF': (
		ours,
		{ name, inlined },
		{ box, files },
	) =>
		inlined &&
		(ours.replace(/(\.(constprop|isra|part|cold)(\.\d+)?)+$/, '') === name ||
			files.some((file) => aliases(box, file, ours, name))),
	'a PLT stub is named after the function that it reaches': (ours, { name }) =>
		ours.endsWith('@plt') && /@plt$|^(_init|\.plt|\[unknown\])$/.test(name),
	'the head of the PLT, which reaches no one function, has no symbol': (ours, { name, file }) =>
		/^(_init|\.plt)$/.test(name) && ours === `[${path.basename(file)}]`,
	'a C++ name has no parameters or clone suffix': (ours, { name }) => name.startsWith(`${ours}(`),
	'a symbol has no version': (ours, { name }) => ours === name.replace(/@@?[A-Z].*/, ''),
	'a function may go by another of its names': (ours, { name, file }, { box }) =>
		aliases(box, file, ours, name),
};

const CUT = 'a stack that was cut says so';
const GAVE_UP = 'we unwind where perf gives up';
const known = (frames) => frames.filter(({ file }) => file !== '[unknown]');

/** perf's unwinder often fails in a process that was forked, which @forks allows for. */
function compare(box, t, recorded, { inlines = false, unwound = false, forks = false } = {}) {
	need('nm', 'readelf');
	const data = numberSamples(box, recorded);
	const args = inlines ? [] : ['--no-inline'];
	const [theirs, ours] = [perfStacks(box, data, args), ourStacks(box, data, args)];
	assertLikely(theirs.size >= 20, `only ${theirs.size} samples`);
	assert.deepEqual([...ours.keys()].sort(), [...theirs.keys()].sort());

	const files = [...new Set([...theirs.values()].flat().map(({ file }) => file))];
	const allowed = {};
	const allow = (reason) => (allowed[reason] = (allowed[reason] ?? 0) + 1);
	for (const [tid, printed] of theirs) {
		const [frames, names] = [[...printed], [...ours.get(tid)]];
		const both = () =>
			`ours: ${names.join(' < ')}\nperf: ${printed.map(({ name }) => name).join(' < ')}`;
		const whole = names.at(-1) !== '[truncated]';
		if (!whole) {
			names.pop();
			allow(CUT);
		}
		if (unwound && (frames.length !== names.length || known(frames).length < frames.length)) {
			// Where its unwinder fails perf guesses, so only its first user frame is sure.
			const user = frames.findIndex(({ address }) => !address.startsWith('ffff'));
			if (user >= 0) frames.length = user + 1;
			assert.ok(whole || names.length >= known(printed).length, both());
			allow(GAVE_UP);
		} else {
			assert.equal(names.length, frames.length, both());
		}

		frames.forEach((frame, i) => {
			if (names[i] === frame.name.replaceAll(';', ':')) return;
			const context = { box, files, isCaller: i > 0 && !unwound };
			const reason = Object.keys(DIFFERENCES).find((key) =>
				DIFFERENCES[key](names[i], frame, context),
			);
			allow(reason ?? assert.fail(`frame ${i} in ${frame.file}\n${both()}`));
		});
	}
	assertLikely((allowed[CUT] ?? 0) < theirs.size / 5, JSON.stringify(allowed));
	assertLikely(forks || (allowed[GAVE_UP] ?? 0) < theirs.size / 5, JSON.stringify(allowed));
	t.diagnostic(`${theirs.size} samples; allowed: ${JSON.stringify(allowed)}`);
}

function gzip(box) {
	need('gzip');
	return [
		'gzip',
		'-k',
		box.write('input', Array.from({ length: 400_000 }, (_, i) => (i * i) % 999_983).join(' ')),
	];
}

const PROGRAMS = {
	demo: (box) => [box.compile('demo.c'), '0.15'],
	'C++': (box) => [box.compile('names.cc')],
	'a signal handler': (box) => [box.compile('edges.c'), 'in_handler'],
	gzip,
	'a pipeline': () => ['sh', '-c', 'for i in 1 2 3; do seq 30000 | sort | cksum; done'],
};

for (const [name, command] of Object.entries(PROGRAMS)) {
	scenario(`${name}, frame pointers: as perf script`, (box, t) => {
		compare(box, t, box.record(command(box)));
	});

	scenario(`${name}, DWARF: as perf script`, (box, t) => {
		compare(box, t, box.record(command(box), DWARF), {
			unwound: true,
			forks: name === 'a pipeline',
		});
	});
}

scenario('demo, DWARF: inlined frames as perf script', (box, t) => {
	need('addr2line');
	const data = box.record([box.compile('demo.c'), '0.15'], ['--all-user', ...DWARF]);
	if (/version 7\.3\b/.test(box.output([PERF, '--version'])))
		skip('this perf leaves out some inlined frames');
	compare(box, t, data, { unwound: true, inlines: true });
});

scenario('a public recording of a whole machine: as perf script', (box, t) => {
	if (!RECORDINGS) skip('RECORDINGS is not set');
	compare(box, t, path.join(RECORDINGS, 'callgraph-3.8.data'));
});

for (const flags of [['-g'], DWARF]) {
	scenario(`gzip, ${flags.join(' ')}: the graph that perf report describes`, (box) => {
		const data = box.record(gzip(box), flags);
		const report = (...args) =>
			box
				.output([
					PERF,
					'report',
					'-i',
					data,
					'--stdio',
					'--no-inline',
					'-g',
					'none',
					'-t',
					'|',
					...args,
				])
				.split('\n')
				.filter((line) => /^ *\d/.test(line))
				.map((line) => line.split('|').map((cell) => cell.trim()));
		const stacks = box.folded(data, ['--no-inline', '--kernel', '--rename=.*@plt$=[gzip]']);
		const self = {};
		for (const [period, file, symbol] of report('--no-children', '-F', 'period,dso,sym')) {
			// perf has other names for the PLT (see DIFFERENCES), so it counts as unnamed code.
			const name = /\] (0x|\.plt$|_init$)/.test(symbol) ? `[${file}]` : symbol.slice(4);
			const user = name.endsWith('@plt') ? '[gzip]' : file === 'gzip' ? name : 'libraries';
			const key = symbol.startsWith('[k]') ? 'kernel' : user;
			self[key] = (self[key] ?? 0) + Number(period);
		}
		const { kernel = 0, libraries = 0, ...own } = self;
		assert.equal(total(stacks, /_\[k\]$/), kernel);
		let sum = kernel + libraries;
		for (const [name, period] of Object.entries(own)) {
			assert.equal(
				total(stacks, new RegExp(`;${name.replace(/\W/g, '\\$&')}$`)),
				period,
				name,
			);
			sum += period;
		}
		assert.equal(total(stacks), sum);

		// Under a retpoline or an interrupt, a caller may be at its first byte: we look one byte back.
		const atFirstByte = box.script(data, ['-F', 'ip,sym,symoff', '--no-inline']).match(/\S\n\tffff.*\+0x0$/gm);
		const slack = 0.011 + (100 * (atFirstByte?.length ?? 0)) / box.sampleCount(data);
		for (const [share, , symbol] of report('--children', '--sort', 'sym')) {
			if (!/^\[k\] [a-z_]\w*$/.test(symbol)) continue;
			const ours = (100 * total(stacks, new RegExp(`;${symbol.slice(4)}_\\[k\\]`))) / sum;
			assert.ok(
				Math.abs(ours - parseFloat(share)) < slack,
				`${symbol}: ${ours}, not ${share}`,
			);
		}
	});
}
