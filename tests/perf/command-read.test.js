// SPDX-License-Identifier: GPL-2.0-only
// perf flame on each kind of input: reading, merging and comparing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
	assertFails,
	COMMAND,
	counts,
	flame,
	folded,
	output,
	RECORDED,
	recording,
	shell,
	start,
} from './command.js';
import { need, parseFolded, parseSvg, PERF, RECORDINGS, ROOT, scenario, skip, total } from './harness.js';

scenario('a recording gives the bytes that flame.so gives', (box) => {
	const data = recording(box, 'perf.data');
	const options = ['--title', 'a b', '--by=pid', '--reverse'];
	const { status, stdout, stderr } = flame(box, options);

	assert.equal(status, 0);
	assert.doesNotMatch(stderr, /wrote/);
	assert.equal(stdout, box.flameOk(data, options).stdout);
});

scenario('a recording comes by name, by redirection or through a pipe', (box) => {
	recording(box, 'file.data');
	recording(box, 'pipe.data', { header: 'pipe' });
	for (const line of [
		'$F -i file.data',
		'$F <file.data',
		'cat file.data | $F',
		'$F <(cat file.data)',
		'$F pipe.data',
		'$F <pipe.data',
		'cat pipe.data | $F -',
		'cat pipe.data | $F - /dev/null',
	]) {
		const { status, stdout, stderr } = shell(box, line, {
			F: 'perf flame --format folded --weight samples',
		});
		assert.equal(status, 0, `${line}: ${stderr}`);
		assert.deepEqual(parseFolded(stdout), RECORDED, line);
	}
});

scenario('a recording may be in gzip or zstd', (box) => {
	need('zstd');
	recording(box, 'file.data');
	recording(box, 'pipe.data', { header: 'pipe' });
	for (const line of [
		'gzip -k file.data; $F file.data.gz',
		'zstd -q pipe.data; $F <pipe.data.zst',
		'zstd <file.data | $F --cpu=1,2',
	]) {
		const { status, stdout, stderr } = shell(box, line, { F: 'perf-flame --format folded --weight samples' });
		assert.equal(status, 0, `${line}: ${stderr}`);
		assert.deepEqual(parseFolded(stdout), RECORDED, line);
	}
	assertFails(shell(box, 'head -c -9 file.data.gz | perf-flame'), 1, /is cut short/);
	assert.match(box.flame('file.data', ['--diff=file.data.gz']).stderr, /gz is a recording/);
});

scenario('an SVG gives back the recording, and its view is the default', (box) => {
	const data = recording(box);
	output(box, [data, '--by=tid', '--title=Mine', '-o', 'old.svg']);

	assert.deepEqual(folded(box, ['old.svg']), box.folded(data, ['--by=tid']));
	assert.deepEqual(counts(box, ['old.svg', '--by=comm']), RECORDED);
	assert.match(output(box, ['old.svg', '--static']), />Mine</);
	assert.doesNotMatch(output(box, ['old.svg', '--static', '--title=New']), />Mine</);
});

scenario('SVGs that were joined by cat are refused', (box) => {
	output(box, [recording(box), '-o', 'a.svg']);
	output(box, ['a.svg', '--static', '-o', 'static.svg']);
	box.write('bare.svg', box.read('a.svg').replace(/^<\?xml.*\n/, ''));
	box.write('a.folded', 'a 1\n');
	for (const files of ['a.svg a.svg', 'a.svg static.svg', 'static.svg a.svg', 'a.svg bare.svg', 'a.svg a.folded'])
		assertFails(shell(box, `cat ${files} >both; perf-flame both`), 1, /name each as an input/);
});

scenario("perf script's text gives what its recording gives", (box) => {
	const data = recording(box);
	const read = (fields, args = []) => counts(box, args, { input: box.script(data, fields) });

	assert.deepEqual(folded(box, [], { input: box.script(data) }), box.folded(data));
	for (const fields of [
		['--header'],
		['--ns', '-F+pid'],
		['-F+srcline'],
		['-F+misc'],
		['-F-period'],
		['-F-time'],
		['--show-task-events', '--show-mmap-events'],
		['-Fcomm,ip,sym'],
		['-Fcomm,tid,event,ip,sym,dso'],
	])
		assert.deepEqual(read(fields), RECORDED, fields.join(' '));
	assert.deepEqual(read(['-Fip,sym']), { 'main;work': 3, 'main;rest': 1 });
	assert.deepEqual(read(['-G']), { 'app;work': 3, 'helper;rest': 1 });
	assert.deepEqual(read(['-F+pid'], ['--by=cpu,tid']), box.counts(data, ['--by=cpu,tid']));
});

scenario('the text of public recordings keeps every sample and period', (box) => {
	if (!RECORDINGS) skip('RECORDINGS is not set');
	const files = fs
		.readdirSync(RECORDINGS)
		.filter((name) => /\.data$/.test(name) && !/intel_pt/.test(name) && box.perfReads(path.join(RECORDINGS, name)));
	assert.ok(files.length);
	for (const name of files) {
		const script = (args) => box.script(path.join(RECORDINGS, name), ['-f', ...args]);
		const rows = Array.from(script(['-Fperiod,event']).matchAll(/^ *(\d+) +(\S+): *$/gm));
		const periods = rows.filter((row) => row[2] === rows[0][2]).map((row) => Number(row[1]));
		const input = script([]);

		assert.equal(total(counts(box, [], { input })), periods.length, name);
		assert.equal(
			total(folded(box, [], { input })),
			periods.reduce((a, b) => a + b),
			name,
		);
	}
});

scenario('folded text needs no perf, and takes the options of flamegraph.pl', (box) => {
	need('xmllint');
	const args = ['--color=java', '--title', 'T', '--countname=us', '-width', '600', '--random'];
	const { status, bytes, stderr } = flame(box, args, { input: 'a;b 30\na 10\n', env: { PERF: '/none' } });

	assert.equal(status, 0);
	assert.match(stderr, /^flame: --random is ignored/);
	assert.deepEqual(
		parseSvg(bytes)
			.map(({ title }) => title)
			.sort(),
		['a (40 us, 100.00%)', 'all (40 us, 100%)', 'b (30 us, 75.00%)'],
	);
});

scenario('inputs of different kinds add up, or stay apart', (box) => {
	box.write('b.txt', box.script(recording(box, 'a.data')));
	output(box, ['a.data', '-o', 'c.svg']);

	assert.deepEqual(counts(box, ['a.data', 'b.txt', '-i', 'c.svg']), {
		'app;main;work': 9,
		'helper;main;rest': 3,
	});
	assert.deepEqual(counts(box, ['a.data', 'c.svg', '--by=file', '--focus=work']), {
		'a.data;main;work': 3,
		'c.svg;main;work': 3,
	});
	assert.deepEqual(counts(box, ['a.data', '--by=file', '--focus=rest']), { 'a.data;main;rest': 1 });
});

scenario('a thousand SVGs merge with few descriptors and little memory', (box) => {
	output(box, [recording(box), '-o', 'a.svg']);
	const cap = process.env.ASAN_RUNTIME ? '' : 'ulimit -v 100000;';
	const { stdout } = shell(box, `ulimit -n 20; ${cap} perf-flame --format folded ${'a.svg '.repeat(1000)}`);

	assert.deepEqual(parseFolded(stdout), { 'app;main;work': 3e6, 'helper;main;rest': 1e6 });
});

scenario('threads are selected in every input that has them', (box) => {
	box.write('a.txt', box.script(recording(box, 'a.data'), ['-F+pid']));
	output(box, ['a.data', '-o', 'a.svg']);
	for (const input of ['a.data', 'a.txt', 'a.svg']) {
		for (const choice of ['-p200', '--tid=7,200', '--comms=helper'])
			assert.deepEqual(counts(box, [input, choice]), { 'helper;main;rest': 1 }, `${input} ${choice}`);
		output(box, [input, '-p200', '-o', 'one.svg']);
		assert.deepEqual(counts(box, ['one.svg']), { 'helper;main;rest': 1 });
	}
	assert.deepEqual(counts(box, ['a.data', '--cpu=1']), { 'app;main;work': 3 });
	assertFails(flame(box, ['a.svg', '--cpu=1']), 1, /need a recording/);
	assertFails(flame(box, ['-c', 'java'], { input: 'a 1\n' }), 1, /--colors/);
});

scenario('either side of a comparison is any kind of input', (box) => {
	for (const [name, work] of [
		['old', 3],
		['new', 5],
	]) {
		box.write(`${name}.txt`, box.script(recording(box, `${name}.data`, { work })));
		output(box, [`${name}.data`, '-o', `${name}.svg`]);
		output(box, [`${name}.data`, '-o', `${name}.folded`]);
	}
	const expected = 'app;main;work 3000 5000\nhelper;main;rest 1000 1000\n';
	const plain = ['--no-normalize', '--format=folded'];
	for (const [before, after] of [
		['data', 'data'],
		['svg', 'data'],
		['data', 'txt'],
		['txt', 'svg'],
		['folded', 'folded'],
		['folded', 'data'],
	])
		assert.equal(
			output(box, ['--diff', `old.${before}`, `new.${after}`, ...plain]),
			expected,
			`${before} ${after}`,
		);
	assert.equal(box.flameOk('new.data', ['--diff=old.svg', ...plain]).stdout, expected);
	assert.match(box.flame('new.data', ['--diff=old.data']).stderr, /old\.data is a recording/);

	const again = flame(box, ['--format=folded'], { input: expected });
	assert.equal(again.stdout, expected);
	assert.match(again.stderr, /two counts/);
});

scenario('a filter never changes the event that is shown', (box) => {
	const input = 'a 1 1.0: 5 cycles:\n\t1 f (/x)\n\na 1 2.0: 7 faults:\n\t2 g (/x)\n';

	assertFails(flame(box, ['--focus=g'], { input }), 1, /no samples of cycles.*--event/);
	assert.deepEqual(folded(box, ['--focus=g', '--event=faults'], { input }), { 'a;g': 7 });
});

scenario('what cannot be read is named', (box) => {
	assertFails(flame(box, []), 1, /no perf\.data here/);
	assertFails(flame(box, ['ls']), 1, /put -- before it/);
	assertFails(flame(box, [COMMAND]), 1, /put -- before it/);
	assertFails(flame(box, ['.']), 1, /Is a directory/);
	assertFails(flame(box, ['--diff=gone', '/dev/null']), 1, /cannot read gone/);
	assertFails(flame(box, ['-F99', 'x']), 2, /-F is for recording/);
	assertFails(flame(box, ['--revers3']), 2, /--reverse/);
	recording(box, 'perf.data');
	assertFails(flame(box, [], { env: { PERF: '/none' } }), 127, /\$PERF/);
	assertFails(shell(box, 'true | perf-flame'), 1, /standard input is empty/);
	assert.deepEqual(counts(box, [], { input: '' }), RECORDED);
});

scenario('a recording that is cut short stays partial when it is merged', (box) => {
	const whole = fs.readFileSync(recording(box, 'a.data', { work: 5000, header: 'pipe' }));
	box.write('cut.data', whole.subarray(0, whole.length - 1001));
	const { status, stderr } = flame(box, ['cut.data', 'a.data', '-o', 'out.folded']);

	assert.notEqual(status, 0);
	assert.match(stderr, /partial/);
	assert.ok(!fs.existsSync(box.path('out.folded')));
});

scenario("another user's recording gets its cause, not 'no samples'", (box) => {
	if (process.getuid()) skip('needs root, to be another user');
	fs.chmodSync(recording(box, 'perf.data'), 0o600);
	fs.chmodSync(box.dir, 0o755);
	fs.copyFileSync(COMMAND, box.path('perf-flame'));

	assertFails(box.run(['./perf-flame'], { uid: 65534 }), 1, /belongs to root.*--root/);
});

scenario('Ctrl-C while reading text leaves a partial result', async (box) => {
	const job = start(box, [COMMAND, '-o', 'out.folded'], 'pipe');
	// More than a pipe holds, so that it is being read when the write returns.
	await new Promise((done) => job.stdin.write('a;b 1\n'.repeat(500_000), done));
	process.kill(-job.pid, 'SIGINT');
	job.stdin.destroy();
	const { status, stderr } = await job.ended;

	assert.equal(status, 1);
	assert.match(stderr, /partial.*interrupted/);
	assert.match(box.read('out.folded.partial'), /^a;b \d+\n$/);
});

scenario('perf script report flame draws, and perf script -l lists it', (box) => {
	recording(box, 'a.data');
	fs.cpSync(path.join(ROOT, 'scripts/perf'), box.path('exec/scripts/so/bin'), { recursive: true });
	fs.symlinkSync(COMMAND, box.path('exec/perf-flame'));
	const env = { PERF_EXEC_PATH: box.path('exec') };
	const args = ['-i', 'a.data', '--format=folded', '--weight=samples'];

	assert.deepEqual(
		parseFolded(box.output([PERF, 'script', 'report', 'flame', ...args], { env })),
		RECORDED,
	);
	assert.match(box.output([PERF, 'script', '-l'], { env }), /flame .*draw a flame graph/);
});
