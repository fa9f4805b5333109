// SPDX-License-Identifier: GPL-2.0-only
// The static picture and its options, through perf and through perf-flame.
import assert from 'node:assert/strict';
import path from 'node:path';
import { BUILD, need, parseSvg, scenario, word, xpath } from './harness.js';

const COMMAND = path.join(BUILD, 'perf-flame');
const HOSTILE = '</script><!-- ]]> & "q" \'a\' --';

const draw = (box, input, args = []) => box.output([COMMAND, ...args], { input });
const byName = (svg) => Object.fromEntries(parseSvg(svg).map((frame) => [frame.name, frame]));
const text = (svg, id) => xpath(svg, `string(//*[@id='${id}'])`);

scenario('titles count samples, and shares go by weight', (box) => {
	const app = box.image('app', ['main', 'light', 'heavy']);
	const data = box.synth(`
    event sample=callchain
    comm name=app
    ${app.mmap}
    sample chain=${app.chain('main;light')} period=1 repeat=1500
    sample chain=${app.chain('main;heavy')} period=4500`);

	assert.deepEqual(
		box.boxes(data).map(({ title, width }) => [title, width]),
		[
			['all (1,501 samples, 100%)', 1180],
			['app (1,501 samples, 100.00%)', 1180],
			['main (1,501 samples, 100.00%)', 1180],
			['heavy (1 samples, 75.00%)', 885],
			['light (1,500 samples, 25.00%)', 295],
		],
	);
	assert.equal(box.boxes(data, ['--weight', 'samples']).at(-1).share, 99.93);
	assert.deepEqual(box.flameOk(data).bytes, box.flameOk(data).bytes);
});

scenario('hostile words stay text in every place', (box) => {
	need('xmllint');
	const input = Buffer.concat([
		Buffer.from(`main;${HOSTILE};\x1b\uffff`),
		Buffer.from('\xff 5\n', 'latin1'),
	]);
	const options = ['title', 'subtitle', 'notes', 'countname', 'fonttype', 'nametype'];
	const svg = draw(box, input, ['--static', ...options.map((name) => `--${name}=${HOSTILE}`)]);

	assert.equal(text(svg, 'title'), HOSTILE);
	assert.equal(text(svg, 'subtitle'), HOSTILE);
	assert.equal(xpath(svg, "count(//*[local-name()='script' or local-name()='metadata'])"), '0');
	assert.equal(xpath(svg, 'count(//comment())'), '1');
	assert.deepEqual(
		parseSvg(svg).map(({ label }) => label),
		['all', 'main', HOSTILE, '\ufffd\ufffd\ufffd'],
	);
});

scenario('notices and the partial mark are drawn', (box) => {
	need('xmllint');
	const app = box.image('app', ['main']);
	const data = box.synth(`
    event name=cycles:u sample=callchain
    event name=instructions:u sample=callchain
    comm name=app
    ${app.mmap}
    sample event=cycles:u chain=${app.chain('main')} repeat=3
    sample event=instructions:u chain=${app.chain('main')}`);
	const notice = (args) => xpath(box.flameOk(data, args).bytes, "string(//*[@id='picture'])");

	assert.match(notice(['--static']), /25\.0% of the samples are left out.*instructions:u/);
	assert.doesNotMatch(notice([]), /left out/);
	assert.equal(box.boxes(data, ['--event', 'instructions'])[0].samples, 1);

	const { status, stdout } = box.run([COMMAND], { input: 'a;b 1\nc 2\nno count\n' });
	assert.notEqual(status, 0);
	assert.match(xpath(stdout, "string(//*[@class='partial'])"), /PARTIAL: .*3/);
});

scenario('a flame chart has each thread in time order', (box) => {
	const app = box.image('app', ['main', 'parse', 'emit']);
	const data = box.synth(`
    event sample=callchain
    comm name=${word('z first')} pid=7
    ${app.mmap}
    comm name=second tid=8
    sample tid=7 chain=${app.chain('main;parse')} repeat=2
    sample tid=8 chain=${app.chain('main;emit')} repeat=5
    sample tid=7 chain=${app.chain('main;emit')}
    sample tid=7 chain=${app.chain('main;parse')} repeat=3`);

	assert.deepEqual(
		box.boxes(data, ['--flamechart']).map(({ name, samples }) => `${name} ${samples}`),
		['all 11', 'z first 6', 'main 6', 'parse 2', 'emit 1', 'parse 3', 'second 5', 'main 5', 'emit 5'],
	);
	assert.match(box.flame(data, ['--flamechart', '--timeline', '0']).stderr, /timeline/);
});

scenario('--reverse merges from the leaves', (box) => {
	need('xmllint');
	const frames = parseSvg(draw(box, 'a;x;leaf 1\nb;leaf 3\n', ['--reverse']));

	assert.deepEqual(
		frames.map(({ name, samples }) => `${name} ${samples}`),
		['all 4', 'leaf 4', 'b 3', 'x 1', 'a 1'],
	);
});

scenario('the palettes of flamegraph.pl and inferno are drawn', (box) => {
	need('xmllint');
	const input = 'native;a::b;java/io/File.read_[j];sys_read_[k] 1\n';
	const rgb = (frame) => frame.fill.match(/\d+/g).map(Number);
	const names = 'hot mem io wakeup chain java js perl python rust red green blue aqua yellow purple orange';

	for (const name of names.split(' '))
		assert.equal(parseSvg(draw(box, input, ['--static', `--color=${name}`])).length, 5);

	const java = byName(draw(box, input, ['--colors', 'java', '--bgcolors', '#102030']));
	const [native, compiled] = [rgb(java.native), rgb(java['java/io/File.read'])];
	assert.ok(native[0] > native[1] + 60 && compiled[1] > compiled[0] + 60);

	const spread = byName(draw(box, 'wide 90\nnarrow 10\n', ['--colordiffusion']));
	assert.ok(rgb(spread.wide)[1] < rgb(spread.narrow)[1] - 50);
});

scenario('--cp keeps colours from one picture to the next', (box) => {
	need('xmllint');
	box.write('palette.map', '\ufeffold->rgb(1,2,3)\r\n\r\nh::operator->->rgb(200,100,50)\r\n');
	const first = byName(draw(box, 'h::operator->;fresh 1\n', ['--cp']));

	assert.equal(first['h::operator->'].fill, 'rgb(200,100,50)');
	assert.equal(
		box.read('palette.map'),
		`all->${first.all.fill}\nfresh->${first.fresh.fill}\n` +
			'h::operator->->rgb(200,100,50)\nold->rgb(1,2,3)\n',
	);
	assert.equal(byName(draw(box, 'fresh 1\n', ['--cp', '--colors=blue'])).fresh.fill, first.fresh.fill);

	for (const end of ['\r', '\r\n', '\n', '']) {
		box.write('palette.map', `a->rgb(1,2,3)\rb->rgb(4,5,6)${end}`);
		const { a, b } = byName(draw(box, 'a;b 1\n', ['--cp']));
		assert.deepEqual([a.fill, b.fill], ['rgb(1,2,3)', 'rgb(4,5,6)']);
	}

	box.write('palette.map', 'old->red\n');
	assert.match(box.run([COMMAND, '--cp'], { input: 'a 1\n' }).stderr, /palette\.map:1: /);
	assert.equal(box.read('palette.map'), 'old->red\n');
});

scenario('--nameattr gives titles and links, but no script', (box) => {
	need('xmllint');
	box.write(
		'names',
		[
			'a\thref=https://example.org/?a=1&b=2\ttitle=<A>\tclass=mine',
			'b\thref= JavaScript:marker()',
			'c\tg_extra=onclick="marker()"\tid=see',
		].join('\n'),
	);
	const { status, stdout, stderr } = box.run([COMMAND, '--nameattr', 'names'], { input: 'a;b;c 1\n' });
	const link = "//*[local-name()='a']";

	assert.equal(status, 0);
	assert.equal(xpath(stdout, `count(${link})`), '1');
	assert.equal(xpath(stdout, `string(${link}/@*[local-name()='href'])`), 'https://example.org/?a=1&b=2');
	assert.equal(xpath(stdout, `string(${link}[@class='mine'][@target='_top']/*[1])`), '<A>');
	assert.match(text(stdout, 'see'), /^c \(1 samples/);
	assert.doesNotMatch(stdout, /marker\(\)/);
	assert.match(stderr, /--nameattr: 'href' is ignored/);
});
