// SPDX-License-Identifier: GPL-2.0-only
// Reading flame graphs that are only pictures: those of a real flamegraph.pl, and of --static.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertFails, counts, flame, folded, output, RECORDED, recording } from './command.js';
import { parseFolded, scenario, skip, total } from './harness.js';

// Debian ships it with NYTProf.
const FLAMEGRAPH_PL = '/usr/share/perl5/Devel/NYTProf/flamegraph.pl';

function perl(box, input, ...args) {
	if (!fs.existsSync(FLAMEGRAPH_PL)) skip('flamegraph.pl is not installed');
	return box.write('in.svg', box.output(['perl', FLAMEGRAPH_PL, ...args], { input }));
}

const ours = (box, input, ...args) => box.write('in.svg', output(box, ['--static', ...args], { input }));

/** Folded text with many distinct stacks, whose thinnest is about half a pixel wide. */
function randomText() {
	const names = ['a', 'a b', 'ab', 'vec[T, 2]::at', 'x & y (1 of 2)', 'größe'];
	const lines = new Map();
	let seed = 1;
	const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

	while (lines.size < 300)
		lines.set(Array.from({ length: 1 + random(6) }, () => names[random(names.length)]).join(';'), 1000 + random(9000));
	return Array.from(lines, (line) => `${line.join(' ')}\n`).join('');
}

for (const [name, draw] of [['flamegraph.pl', perl], ['--static', ours]]) {
	scenario(`a picture of ${name} gives back its stacks`, (box) => {
		const text = randomText();

		for (const args of [[], ['--inverted'], ['--countname=µs (wall)', '--width=2000']])
			assert.deepEqual(folded(box, [draw(box, text, ...args)]), parseFolded(text), `${args}`);
		assert.match(output(box, ['in.svg', '--static']), /all \([\d,]+ µs \(wall\), 100%\)/);
	});

	scenario(`frames too thin for ${name} count as their callers, and a notice says so`, (box) => {
		const { status, stdout, stderr } = flame(box, [draw(box, 'a;b 99999\na;c;d 1\n'), '--format=folded']);

		assert.deepEqual([status, stdout], [0, 'a 1\na;b 99999\n']);
		assert.match(stderr, /in\.svg is only a picture: frames too thin/);
	});

	scenario(`a differential or a cut picture of ${name} is refused`, (box) => {
		assertFails(flame(box, [draw(box, 'a;b 100 300\na;c 200 100\n')]), 1, /differential/);
		const whole = fs.readFileSync(draw(box, randomText()));
		box.write('cut.svg', whole.subarray(0, whole.lastIndexOf('<g')));
		assertFails(flame(box, ['cut.svg']), 1, /cut short/);
	});
}

scenario('a flame chart is refused, whatever its title', (box) => {
	for (const args of [[], ['--title=Mine']])
		assertFails(flame(box, [ours(box, 'a;b 1\na;c 2\na;b 3\n', '--flamechart', ...args)]), 1, /flame chart/);
});

scenario('frames that differ only in their suffixes do not make a graph a chart', (box) => {
	const svg = perl(box, 'a;f 100\na;f2 200\na;f_[j] 300\na;f_[k] 400\n');

	assert.deepEqual(folded(box, [svg]), { 'a;f': 800, 'a;f2': 200 });
});

scenario('our own picture is exact however thin its frames, and stays partial', (box) => {
	const text = 'a;x 1\nb;y 1\nc;x 1\nd 1000000\n';

	assert.deepEqual(folded(box, [ours(box, text, '--minwidth=0', '--sort=weight')]), parseFolded(text));
	flame(box, ['--static', '-o', 'a.svg'], { input: 'a 1\nb\n' });
	assert.equal(flame(box, ['a.svg.partial']).status, 1);
});

scenario('a picture merges with a recording, and is a baseline for flame.so', (box) => {
	const data = recording(box);
	output(box, [data, '--static', '-o', 'old.svg']);

	assert.deepEqual(counts(box, ['old.svg']), RECORDED);
	assert.equal(total(counts(box, [data, 'old.svg'])), 8);
	assert.equal(
		box.flameOk(data, ['--diff=old.svg', '--format=folded']).stdout,
		'app;main;work 3000 3000\nhelper;main;rest 1000 1000\n',
	);
});

scenario('a picture whose widths are not its counts says so', (box) => {
	const input = 'a 1 1.0: 900 c:\n\t1 f (/x)\n\na 1 2.0: 100 c:\n\t2 g (/x)\n\n';

	assert.match(flame(box, [ours(box, input)]).stderr, /as wide as a weight that it does not hold/);
});
