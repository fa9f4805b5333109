// SPDX-License-Identifier: GPL-2.0-only
// The viewer's model without a browser, against perf-flame and against counting by hand.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { boxOfPath, pathOfBox } from '../../lib/viewer/data/place.js';
import { lineageOf } from '../../lib/viewer/data/boxes.js';
import { childrenOf } from '../../lib/viewer/data/children.js';
import { formatChange, formatCount, formatTime } from '../../lib/viewer/data/format.js';
import { boxAt, layOut } from '../../lib/viewer/data/layout.js';
import { graphOf, model, searchMeter, updateModel } from '../../lib/viewer/data/model.js';
import { foldedText, functionSums } from '../../lib/viewer/data/queries.js';
import {
	formatRows,
	openingState,
	parseRows,
	parseSteps,
	queryOfState,
	setState,
	state,
	stateOfQuery,
} from '../../lib/viewer/data/state.js';
import { BUILD, ROOT, scenario } from '../perf/harness.js';
import { profileOfSvg } from './embedded.js';
import { randomFolded, seededRandom, svgOfFolded, svgOfRecording } from './inputs.js';

async function load(box, text) {
	model.profile = await profileOfSvg(fs.readFileSync(svgOfFolded(box, text), 'utf8'));
	show({});
}

function show(changes) {
	setState({ ...openingState(model.profile.settings), ...changes });
	updateModel();
}

function allBoxes(graph) {
	const boxes = [graph.root];
	for (const box of boxes) boxes.push(...childrenOf(graph, box));
	return boxes;
}

function stacksOf(text) {
	return [...text.replace(/_\[.\]/g, '').matchAll(/^(.*) (\d+)$/gm)].map(([, stack, weight]) => ({
		names: stack.split(';'),
		weight: +weight,
	}));
}

const weightOf = (stacks) => stacks.reduce((sum, { weight }) => sum + weight, 0);

scenario('steps give the stacks that the filters of perf-flame give', async (box) => {
	const text = randomFolded(1, 400);
	const steps = (...pairs) =>
		JSON.stringify(pairs.map(([verb, name]) => [verb, 'function', name]));
	const cases = {
		'--sort=name': {},
		'--focus=^Run$': { steps: steps(['focus', 'Run']) },
		'--ignore=^read$': { steps: steps(['drop', 'read']) },
		'--focus=^Run$ --hide=^Run$ --collapse-recursion': {
			steps: steps(['hide', 'Run'], ['focus', 'Run']),
			collapse: '1',
		},
		'--no-inline': { noinline: '1' },
	};
	await load(box, text);
	for (const [options, changes] of Object.entries(cases)) {
		const command = [
			path.join(BUILD, 'perf-flame'),
			'--format=folded',
			...options.split(' '),
			box.write('in', text),
		];
		show(changes);
		const graph = graphOf(0, false);
		assert.equal(foldedText(graph, graph.root), box.output(command), options);
	}
});

scenario('in folded text, only the spaces of a thread become underscores', async (box) => {
	const app = box.image('app', ['main']);
	const data = box.synth(`
		event sample=callchain
		comm name=Web%20Content
		${app.mmap}
		sample period=1 chain=${app.chain('main')}`);
	const svg = fs.readFileSync(svgOfRecording(box, data));
	const inputs = [box.write('a b.svg', svg), box.write('c.svg', svg)];
	const run = (format) =>
		box.output([path.join(BUILD, 'perf-flame'), '--by=file,comm', format, ...inputs]);
	model.profile = await profileOfSvg(run('--format=svg'));
	show({});
	const graph = graphOf(0, false);
	assert.match(foldedText(graph, graph.root), /a b\.svg;Web_Content;main 1\n/);
	assert.equal(foldedText(graph, graph.root), run('--format=folded'));
});

scenario('every box of every graph weighs, and matches, what its stacks do', async (box) => {
	const text = randomFolded(2, 150);
	const stacks = stacksOf(text);
	await load(box, text);
	show({ s: '^R|cold' });
	const run = model.symbols.ofName.get('run');
	const withRun = stacks.filter(({ names }) => names.includes('run'));
	const cases = [
		[0, false, stacks, (names) => ['all', ...names]],
		[0, true, stacks, (names) => [...names, 'all'].reverse()],
		[run, false, withRun, (names) => names.slice(names.indexOf('run'))],
		[run, true, withRun, (names) => names.slice(0, names.indexOf('run') + 1).reverse()],
	];
	for (const [symbol, upward, among, cut] of cases) {
		const graph = graphOf(symbol, upward);
		const paths = among.map(({ names, weight }) => ({ names: cut(names), weight }));
		for (const each of allBoxes(graph)) {
			const prefix = lineageOf(each).map(({ symbol }) => model.symbols.name[symbol]);
			const through = paths.filter(({ names }) =>
				prefix.every((name, at) => names[at] === name),
			);
			const matching = through.filter(({ names }) =>
				names.slice(each.depth).some((name) => /^R|cold/.test(name)),
			);
			const ending = through.filter(({ names }) => names.length === prefix.length);
			assert.equal(each.size, weightOf(through));
			assert.equal(searchMeter(graph)(each), weightOf(matching));
			assert.equal(
				childrenOf(graph, each).reduce((rest, { size }) => rest - size, each.size),
				weightOf(ending),
			);
			assert.equal(boxOfPath(graph, pathOfBox(graph, each)), each);
		}
	}

	const { functions, sums } = functionSums();
	assert.equal(functions.length, new Set(stacks.flatMap(({ names }) => names)).size);
	for (const symbol of functions) {
		const name = model.symbols.name[symbol];
		assert.equal(
			sums[0].total[symbol],
			weightOf(stacks.filter(({ names }) => names.includes(name))),
		);
		assert.equal(
			sums[0].self[symbol],
			weightOf(stacks.filter(({ names }) => names.at(-1) === name)),
		);
	}
});

scenario('a point finds the box that is drawn there', async (box) => {
	await load(box, randomFolded(3, 3000));
	const graph = graphOf(0, false);
	const zoomed = childrenOf(graph, graph.root)[1];
	const layout = layOut(graph, zoomed, 100);
	assert.ok(layout.placed.length > 20 && layout.tooThin.length > 20);
	for (const { box, x, width } of layout.placed)
		assert.equal(boxAt(graph, zoomed, layout, x + width / 2, box.depth), box);
	for (const { box, x } of layout.tooThin) {
		const { parent, size } = boxAt(graph, zoomed, layout, x + 1e-6, box.depth);
		assert.ok(parent === box.parent && size * layout.scale < 0.5);
	}
	assert.equal(boxAt(graph, zoomed, layout, 101, 0), null);
});

scenario('thin siblings are lumped together without moving the others', async (box) => {
	const random = seededRandom(4);
	const lines = Array.from(
		{ length: 2000 },
		(_, at) => `f${at} ${Math.ceil(random() ** 40 * 1000)}\n`,
	);
	await load(box, lines.join(''));
	for (const sort of ['name', 'weight']) {
		show({ sort });
		const graph = graphOf(0, false);
		const layout = layOut(graph, graph.root, 1000);
		const { placed, tooThin } = layout;
		assert.ok(placed.length > 50 && tooThin.length <= placed.length);
		const [, { box: wide, x, width }] = placed;
		assert.equal(boxAt(graph, graph.root, layout, x + width / 2, 1), wide);
		assert.equal(boxOfPath(graph, pathOfBox(graph, wide)), wide);
		assert.equal(graph.root.children.length, placed.length - 1 + tooThin.length);
		assert.equal(childrenOf(graph, graph.root).length, 2000);
		const exact = layOut(graph, graph.root, 1000).placed;
		assert.equal(exact.length, placed.length);
		exact.forEach(({ box, x }, at) =>
			assert.ok(box === placed[at].box && Math.abs(x - placed[at].x) < 1e-6),
		);
	}
});

scenario('fractional and huge counts keep their shares', async (box) => {
	for (const [text, share] of [
		['a 0.25\nb 0.75\n', 0.25],
		[`a ${2n ** 62n}\nb ${2n ** 62n}\n`, 0.5],
	]) {
		await load(box, text);
		const graph = graphOf(0, false);
		assert.equal(childrenOf(graph, graph.root)[0].size / graph.root.size, share);
		assert.equal(foldedText(graph, graph.root), text);
	}
});

test('no two modules declare one name, which joining them would merge', () => {
	const folder = path.join(ROOT, 'lib/viewer');
	const modules = fs
		.readdirSync(folder, { recursive: true })
		.filter((name) => name.endsWith('.js'));
	const source = modules.map((name) => fs.readFileSync(path.join(folder, name), 'utf8')).join('');
	const names = source.match(/(?<=^(export )?(async )?(function|class|const|let) )\w+/gm);
	assert.deepEqual(
		names.filter((name, at) => names.indexOf(name) !== at),
		[],
	);
});

test('numbers as text', () => {
	assert.deepEqual(
		[0, 100, 1234567, 0.5, 1000.25].map((count) => formatCount(count)),
		['0', '100', '1,234,567', '0.5', '1,000.25'],
	);
	assert.deepEqual([0, 999.7, 12345678, 4.2e12].map(formatTime), [
		'0 ns',
		'1 µs',
		'12.3 ms',
		'4,200 s',
	]);
	assert.deepEqual(
		[1, -1, -1e-9].map((change) => formatChange(change, 8)),
		['+12.50%', '-12.50%', '0.00%'],
	);
});

test('of a damaged list of steps, the whole ones are left', () => {
	const whole = ['drop', 'image', 'a'];
	const damaged = [null, 'abc', { 2: 'a' }, ['x', 'image', 'a'], ['hide', 0, 'a'], ['hide']];
	assert.deepEqual(parseSteps(JSON.stringify([...damaged, whole])), [whole]);
});

test('the state survives the URL', () => {
	const opening = openingState(new Map([['reverse', '']]));
	const changed = { ...state, reverse: '', s: 'a+ b&c=#%', fn: '😀' };
	assert.deepEqual(stateOfQuery(opening, queryOfState(opening, changed)), changed);
	assert.equal(queryOfState(opening, opening), '');
	for (const rows of ['', 'none', '0-2.4', '5'])
		assert.equal(formatRows(parseRows(rows, 6)), rows);
});
