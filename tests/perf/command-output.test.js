// SPDX-License-Identifier: GPL-2.0-only
// Where a result goes, and what is said about it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertFails, COMMAND, executable, flame, onTerminal, output, recording, shell, start, until } from './command.js';
import { scenario } from './harness.js';

const input = 'a;b 2\n';
const files = (box) => fs.readdirSync(box.dir).sort();

scenario("a clean run prints nothing, and the output's name changes no byte", (box) => {
	const { status, stdout, stderr } = flame(box, ['-o', 'x.svg'], { input });

	assert.deepEqual([status, stdout, stderr], [0, '', '']);
	for (const name of ['-', '/dev/stdout'])
		assert.equal(output(box, ['-o', name], { input }), box.read('x.svg'));
	assert.deepEqual(files(box), ['x.svg']);
});

scenario('a file keeps its mode and its links, and a new one obeys umask', (box) => {
	box.write('in', input);
	fs.chmodSync(box.write('real/old.folded', 'old'), 0o640);
	fs.symlinkSync('real/old.folded', box.path('link.folded'));
	assert.equal(shell(box, 'umask 002; perf-flame in -o link.folded && perf-flame in -o new').status, 0);

	assert.equal(box.read('real/old.folded'), input);
	assert.equal(fs.statSync(box.path('real/old.folded')).mode & 0o777, 0o640);
	assert.equal(fs.statSync(box.path('new')).mode & 0o777, 0o664);
});

scenario('a failed run leaves the old file whole, and nothing else', (box) => {
	box.write('in', input);
	box.write('out.svg', 'old');
	assertFails(
		shell(box, 'ulimit -f 1; perf-flame in -o out.svg'),
		1,
		/cannot write out\.svg: File too large/,
	);
	assertFails(flame(box, ['in', '-o', 'out.svg', '--focus=zzz']), 1, /sample/);
	assertFails(flame(box, ['-o', 'out.svg'], { input: '# nothing\n' }), 1, /no samples/);

	assert.equal(box.read('out.svg'), 'old');
	assert.deepEqual(files(box), ['in', 'out.svg']);
});

scenario('a partial result goes beside the target, and follows no link there', (box) => {
	box.write('out.folded', 'old');
	fs.symlinkSync(box.write('other', 'other'), box.path('out.folded.partial'));
	assertFails(
		flame(box, ['-q', '-o', 'out.folded'], { input: `${input}oops\n` }),
		1,
		/out\.folded\.partial: standard input: line 2 .*'oops'/,
	);

	assert.deepEqual(
		['out.folded', 'other', 'out.folded.partial'].map((name) => box.read(name)),
		['old', 'other', input],
	);
});

scenario('a FIFO is written, not replaced', (box) => {
	box.write('in', input);
	assert.equal(shell(box, 'mkfifo f; perf-flame in --format folded -o f & cat f; test -p f').stdout, input);
});

scenario('a write that fails is one line and a failure', (box) => {
	box.write('in', Array.from({ length: 30000 }, (_, i) => `a;f${i} 1\n`).join(''));
	assertFails(shell(box, 'perf-flame in >/dev/full'), 1, /No space left/);
	assertFails(shell(box, 'perf-flame in --format folded | true'), 1, /Broken pipe/);
	assertFails(flame(box, ['in', '-o', 'no/such.svg']), 1, /cannot write no\/such\.svg/);
	assertFails(flame(box, ['in', '-o', '.']), 1, /Is a directory/);
});

scenario('a recording is never replaced by a graph', (box) => {
	recording(box, 'a.data');
	assertFails(flame(box, ['a.data', '-o', 'a.data']), 1, /will not replace the recording/);
});

scenario('an SVG bound for a terminal goes to a file, and text does not', (box) => {
	box.write('in', input);
	recording(box, 'perf.data');
	for (const [args, samples] of [
		['in', '2 samples'],
		['-i perf.data', '4 samples of cpu-clock'],
	]) {
		const { stdout } = onTerminal(box, `perf-flame ${args}`);
		assert.match(
			stdout,
			new RegExp(`flame: wrote ${samples} to flamegraph.svg, as standard output is a terminal\r\n$`),
		);
		assert.equal(box.read('flamegraph.svg'), shell(box, `perf-flame ${args}`).stdout);
	}
	assert.equal(onTerminal(box, 'perf-flame in --format folded').stdout, 'a;b 2\r\n');
	assert.equal(onTerminal(box, 'perf-flame in -o x.svg').stdout, 'flame: wrote 2 samples to x.svg\r\n');
	assert.equal(onTerminal(box, 'perf-flame in -q -o x.svg').stdout, '');
});

scenario('long work shows progress on a terminal, and wipes it', (box) => {
	const slowly = "(yes 'a 1' | head -n 100000; sleep 1.2; echo 'a 1')";
	const lines = onTerminal(box, `${slowly} | perf-flame -o x.svg`).stdout.split('\r\x1b[K');

	assert.match(lines[1], /^flame: 0 MB of standard input$/);
	assert.equal(lines.at(-1), 'flame: wrote 100001 samples to x.svg\r\n');
});

scenario("--open hands the file's whole path to the browser", async (box) => {
	const BROWSER = `${executable(box, 'browser', 'echo "$@" >seen; mv seen opened')} --new`;
	assert.equal(output(box, ['--open'], { input, env: { BROWSER } }), '');
	await until(() => fs.existsSync(box.path('opened')));

	assert.equal(box.read('opened'), `--new ${box.path('flamegraph.svg')}\n`);
	assert.match(flame(box, ['--open'], { input, env: { BROWSER: '/none' } }).stderr, /could not open/);
});

scenario('an input is replaced only by a result that holds it', (box) => {
	box.write('in.txt', input);
	fs.linkSync(box.path('in.txt'), box.path('same'));
	output(box, ['in.txt', '-o', 'sum.svg']);
	for (const line of ['in.txt -o in.txt', '-o same <in.txt', 'sum.svg --diff in.txt -o in.txt', 'sum.svg --static -o sum.svg'])
		assertFails(shell(box, `perf-flame ${line}`), 1, /will not replace the input/);

	assert.equal(box.read('in.txt'), input);
	output(box, ['sum.svg', 'in.txt', '-o', 'sum.svg']);
	assert.equal(output(box, ['sum.svg', '--format=folded']), 'a;b 4\n');
});

scenario('standard output may be closed, if the result goes elsewhere', (box) => {
	recording(box, 'a.data');
	assert.equal(shell(box, 'perf-flame a.data -o y.svg >&- <&-').status, 0);
	assert.equal(box.read('y.svg'), output(box, ['a.data']));
	assertFails(shell(box, 'perf-flame a.data >&-'), 1, /cannot write the output/);
});

scenario('SIGTERM while a baseline is read ends perf too, and records nothing', async (box) => {
	recording(box, 'old.data');
	box.env.PERF = executable(box, 'perf', 'echo $$ >>pids; exec sleep 100');
	const child = start(box, [COMMAND, '--diff', 'old.data', '--', 'true']);
	await until(() => fs.existsSync(box.path('pids')) && box.read('pids'));
	child.kill('SIGTERM');
	const { status, stderr } = await child.ended;

	assert.match(stderr, /interrupted while reading old\.data\n$/);
	assert.equal(status, 1);
	assert.throws(() => process.kill(Number(box.read('pids')), 0), /ESRCH/);
});

scenario('a stored view outlasts the filters', (box) => {
	output(box, ['-o', 'a.svg', '--title=Kept title'], { input });
	const env = { MALLOC_PERTURB_: '65', GLIBC_TUNABLES: 'glibc.malloc.tcache_count=0' };

	assert.match(output(box, ['a.svg', '--focus=b'], { env }), />Kept title</);
});
