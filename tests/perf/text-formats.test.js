// SPDX-License-Identifier: GPL-2.0-only
// The formats tree, markdown and json, and the filters that make them readable.
import assert from 'node:assert/strict';
import { assertFails, counts, executable, flame, onTerminal, output, shell } from './command.js';
import { convert, HOSTILE, recording } from './exports.js';
import { assertLikely, need, scenario, xmlText } from './harness.js';

const input = 'main;run;parse;lex 500\nmain;run;parse 100\nmain;run;emit;copy 200\nmain;run;emit;lex 195\nmain;rare 5\n';
const tree = (box, ...args) => output(box, ['--format=tree', ...args], { input }).split('\n').slice(2, -1);
const names = (lines) => lines.slice(1).map((line) => line.slice(lines[0].indexOf('Function')));
const ESCAPE = '\x1b';

scenario('tree: heaviest first, down to 1%, and a chain does not drift', (box) => {
	assert.deepEqual(tree(box), [
		' Total%      Total    Self%  Function',
		'100.00%      1,000    0.00%  all',
		'100.00%      1,000    0.00%  main',
		' 99.50%        995    0.00%  run',
		' 60.00%        600   10.00%  |- parse',
		' 50.00%        500   50.00%  |  lex',
		' 39.50%        395    0.00%  `- emit',
		' 20.00%        200   20.00%     |- copy',
		' 19.50%        195   19.50%     `- lex',
	]);
	assert.equal(names(tree(box, '--minwidth=0')).at(-1), '`- rare');
	assert.deepEqual(names(tree(box, '--minwidth=55%')), ['all', 'main', 'run', 'parse']);
});

scenario('tree: --reverse gives callers, and --base those or the callees of one function', (box) => {
	assert.deepEqual(names(tree(box, '--reverse')).slice(0, 3), ['all', '|- lex', '|  |- parse']);
	assert.deepEqual(names(tree(box, '--base=emit')), ['all', 'emit', '|- copy', '`- lex']);
	assert.deepEqual(names(tree(box, '--base=emit', '--reverse')), ['all', 'emit', 'run', 'main']);
	assert.match(tree(box, '--base=emit', '--reverse')[2], / 395 /);
	// Filters still see the callees that this leaves out.
	assert.match(tree(box, '--base=emit', '--reverse', '--focus=copy')[2], / 200 /);
});

scenario('tree: a comparison shows the change, and code that vanished', (box) => {
	const old = box.write('old', 'main;run;parse;lex 250\nmain;gone 750\n');
	const lines = tree(box, '--diff', old).map((line) => line.trim().split(/ {2,}/));

	assert.deepEqual(lines[5], ['+74.50%', '+298%', '250', '995', '99.50%', '|- run']);
	assert.deepEqual(lines.at(-1), ['-75.00%', '-100%', '750', '0', '0.00%', '`- gone']);
});

scenario('tree: a terminal gets bars and colour, in its width, through the pager', (box) => {
	const ladder = Array.from({ length: 40 }, (_, depth) => `${'up;'.repeat(depth)}a::b<${'x'.repeat(90)}>::last 9\n`);
	box.write('in', `${ladder.join('')}bad${ESCAPE}[2J 9\n`);
	const show = (env) => onTerminal(box, `stty cols 80; TERM=xterm ${env} perf-flame in --format tree`).stdout;
	const plain = show('PAGER=cat NO_COLOR=1');

	assert.ok(!plain.includes(ESCAPE));
	assert.equal(Math.max(...plain.split('\r\n').map((line) => line.length)) <= 80, true);
	assert.equal(plain.match(/a::b::last\r/g).length, 40);
	assert.match(plain, /█{8} all/);
	assert.ok(show('PAGER=cat').includes(`${ESCAPE}[33m█`));
	assert.equal(show(`NO_COLOR=1 PAGER=false PERF_PAGER=${executable(box, 'pager', 'cat >paged')}`), '');
	assert.equal(box.read('paged'), plain.replaceAll('\r', ''));
	assert.match(show('PAGER=./none'), /cannot run the pager/);
});

scenario('folded text sends no control character to a terminal, and all to a pipe', (box) => {
	box.write('in', `a${ESCAPE}[2J;b 1\n`);
	assert.equal(onTerminal(box, 'perf-flame in --format folded').stdout, 'a\ufffd[2J;b 1\r\n');
	assert.equal(output(box, ['in', '--format=folded']), box.read('in'));
});

scenario('a reader of a table or a tree may stop early', (box) => {
	box.write('in', Array.from({ length: 30000 }, (_, i) => `a;f${i} 1\n`).join(''));
	for (const format of ['top', 'tree --minwidth 0']) {
		const { status, stderr } = shell(box, `perf-flame in --format ${format} | head -n 1`);
		assert.deepEqual([status, stderr], [0, '']);
	}
});

scenario('markdown: GitHub reads each name as text, in its own cell', (box) => {
	need('cmark-gfm');
	const hostile = ['a|b', 'a\\|b', '`', '``x`` *y*', '<img src=x>', '[a](http://b) @c', '~~d~~ &lt', 'e\\', '```'];
	const text = hostile.map((name, i) => `${name} ${100 - i}\n`).join('');
	output(box, ['-o', 'out.md'], { input: text });
	const html = box.output(['cmark-gfm', '--unsafe', '-e', 'table', '-e', 'strikethrough', '-e', 'autolink', 'out.md']);
	const cells = Array.from(html.matchAll(/<td align="left">(.*)<\/td>/g), ([, cell]) => cell.replace(/<\/?code>/g, ''));

	assert.deepEqual(cells.map(xmlText), hostile);
	assert.doesNotMatch(cells.join(), /</);
	assert.equal(html.match(/<td/g).length, 5 * hostile.length);
});

scenario('markdown: a large comparison fits a comment', (box) => {
	const stacks = (count) => Array.from({ length: 500 }, (_, i) => `f${i}${'|'.repeat(5000)} ${count}\n`).join('');
	const text = output(box, ['--format=markdown', '--diff', box.write('old', stacks(100))], { input: stacks(125) });

	assert.ok(text.length < 8000);
	assert.match(text, /total \+25%\n[^]*--no-normalize[^]*\| 100 \| 125 \| ~\+25% [^]*first 20 of 500/);
});

scenario('json: all functions, with their names whole', (box) => {
	const data = recording(box, { twoEvents: true });
	const json = JSON.parse(convert(box, data, 'json').stdout);

	assert.deepEqual([json.version, json.event, json.unit], [1, 'cpu-clock', 'nanoseconds']);
	assert.deepEqual(json.total, { samples: 10, weight: 1e7, share: 1 });
	assert.deepEqual(json.functions[2], {
		name: 'walk',
		image: 'app',
		self: { samples: 2, weight: 2e6, share: 0.2 },
		total: { samples: 6, weight: 6e6, share: 0.6 },
	});
	assert.equal(json.functions[1].name, HOSTILE);
	assert.deepEqual(json.roots.map(({ name }) => name), ['app', 'Worker "1"']);
	assert.ok(json.notices.some(({ kind }) => kind === 'events'));
	assert.equal(JSON.parse(convert(box, data, 'json', ['--event=page-faults']).stdout).functions[0].name, 'bad\ufffd\x1b[2Jbyte');
});

scenario('json: a comparison has weights, shares and both changes', (box) => {
	const old = box.write('old', 'a 1000\nb 3000\n');
	const json = JSON.parse(output(box, ['--format=json', '--diff', old], { input: 'a 1500\nb 3000\nc 500\n' }));
	const self = (name) => json.functions.find((row) => row.name === name).self;

	assert.deepEqual([json.baselines, json.normalized, json.total.change], [1, true, 0.25]);
	assert.deepEqual(self('b'), {
		samples: 3000, weight: 3000, share: 0.6,
		before: { samples: 3000, weight: 3000, share: 0.75 },
		change: 0, significant: false, share_change: -0.15, share_significant: true,
	});
	assert.equal(self('c').change, null);
});

scenario('--short-names and --own-code apply to every format', (box) => {
	const text = 'app::run<int>(char);void std::sort<int*>(int*);app::less(int);read_[k] 7\n';
	const args = ['--short-names', '--own-code'];

	assert.deepEqual(counts(box, args, { input: text }), { 'app::run;app::less': 7 });
	for (const format of ['svg', 'top', 'tree', 'markdown', 'json', 'firefox', 'speedscope', 'callgrind', 'dot']) {
		const result = output(box, [...args, `--format=${format}`], { input: text }).split('<metadata')[0];
		assert.match(result, /app::less(?!\()/, format);
		assert.doesNotMatch(result, /std::sort/, format);
	}
});

const SLOW = {
	'g++': ['slow.cc', ['-O2', '-g'], `#include <algorithm>
		#include <vector>
		void planted(std::vector<unsigned> v) { std::sort(v.begin(), v.end()); asm("" :: "r"(v[7])); }
		int main() {
			std::vector<unsigned> v(20000);
			for (unsigned i = 0, x = 1; i < 200; i++) { for (auto &e : v) e = x = x * 69069 + 1; planted(v); }
		}`],
	rustc: ['slow.rs', ['-O', '-g'], `fn planted(v: &[u32]) -> u32 { let mut v = v.to_vec(); v.sort(); v[7] }
		fn main() {
			let v: Vec<u32> = (0..20000u32).map(|x| x.wrapping_mul(2654435761)).collect();
			println!("{}", (0..600).fold(0, |sum, i| sum ^ planted(&v[i..])));
		}`],
};

for (const [compiler, [file, flags, source]] of Object.entries(SLOW)) {
	scenario(`with --own-code, the slow function of a program from ${compiler} is first`, (box) => {
		need(compiler);
		box.output([compiler, ...flags, box.write(file, source), '-o', 'slow'], { env: { HOME: process.env.HOME } });
		const data = box.record([box.path('slow')], ['--call-graph', 'dwarf']);
		const first = (...args) => JSON.parse(output(box, [data, '--format=json', ...args])).functions[0].name;

		assertLikely(!/^(slow::)?planted$/.test(first()), first());
		assertLikely(/^(slow::)?planted$/.test(first('--own-code')), first('--own-code'));
	});
}

scenario('an option that the format has no use for says so', (box) => {
	const said = (...args) => flame(box, args, { input }).stderr;

	assert.equal(said('--format=top', '--reverse', '--reverse'), 'flame: --reverse has no effect on --format top\n');
	assert.match(said('--kernel'), /--kernel has no effect on --format svg/);
	assert.match(said('-o', 'x.pb.gz', '--colors=io'), /--colors has no effect on --format pprof/);
	for (const args of [['--format=tree', '--reverse'], ['--format=dot', '--title=x'], ['--format=top', '--reverse', '-q']])
		assert.equal(said(...args), '');
	assertFails(flame(box, ['--sort=size'], { input }), 2, /name, weight or total/);
});

scenario('a name that suggests another format than SVG is told', (box) => {
	for (const name of ['a.png', 'a.HTML', 'a.json', 'a.txt']) {
		assert.match(flame(box, ['-o', name], { input }).stderr, /^flame: a\.\w+ will hold SVG.*--format\n$/);
		assert.match(box.read(name), /^<\?xml/);
	}
	assert.equal(flame(box, ['-o', 'a.json', '--format=json'], { input }).stderr, '');
});
