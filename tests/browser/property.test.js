// SPDX-License-Identifier: GPL-2.0-only
// What must hold after every action of a random sequence. SEEDS=N tries N sequences of each kind.
import assert from 'node:assert/strict';
import { SHOP, seededRandom, svgOfComparison, svgOfRecording } from './inputs.js';
import { draw, record } from './source-recording.js';
import { viewerTest } from './viewer.js';

const SEEDS = +(process.env.SEEDS ?? 1);
const STEPS = 40;
const CLICKS = { frame: '.frames rect', row: '#functions td.name', heading: '#functions th.name button', chip: '.chip button', code: '#instructions [role=row]' };
const ACTIONS = [
	...'frame frame frame frame frame row row heading chip chip chip'.split(' '),
	...'1 1 1 2 2 3 b b i w e = = m I R S L n n N * s f h d H u U 0 Enter Backspace Escape End'.split(' '),
	...'ArrowUp ArrowUp ArrowDown ArrowDown ArrowLeft ArrowRight + - ] } r r p T \\'.split(' '),
];

// A random sequence misses much. These have each view and each switch, and all their steps act.
const TOUR = 'ArrowUp ArrowUp Enter w * Escape b i m I R S L 2 heading End h 3 = = = 1 U';
const TIME_TOUR = 'T T T T 1';
const SOURCE_TOUR = 'ArrowDown code ArrowLeft I = = = Escape';

/** Three threads for 12 s, in random stacks of C++ whose mix drifts. A sample weighs 1 ms. */
function driftingRecording(box, random) {
	const names = ['main', 'run<int>(int)', 'run<char>(char)', 'std::sort<int*>(int*)', 'a::operator[](int)', 'b::f'];
	const app = box.image('app', names);
	const lines = ['event name=cpu-clock sample=callchain', 'comm pid=1 name=app', app.mmap, 'comm tid=2 name=pool', 'comm tid=3 name=pool'];
	const upTo = (limit) => Math.floor(random() * limit);
	for (let at = 0; at < 600; at++) {
		const stack = Array.from({ length: 1 + upTo(3) }, () => names[1 + upTo(2 + at / 200)]);
		lines.push(`sample tid=${1 + upTo(3)} time=${1e9 + at * 2e7} period=1000000 chain=${app.chain(['main', ...stack])}`);
	}
	return svgOfRecording(box, box.synth(lines.join('\n')));
}

/** Runs in the page. All that is on the screen, but for what follows the pointer. */
function readScreen() {
	const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
	const texts = (selector) => all(selector).map(({ textContent }) => textContent);
	const frames = all('.frames > g').map(({ children: [title, rect, label], classList, parentNode }) => ({
		group: parentNode.id,
		title: title.textContent,
		label: label.textContent,
		kind: classList.value.split(' ').sort().join(' ').trim(),
		...Object.fromEntries(['x', 'width', 'fill'].map((name) => [name, rect.getAttribute(name)])),
		depth: Math.round(Math.abs(rect.getAttribute('y') - parentNode.firstChild.children[1].getAttribute('y')) / 18),
	}));
	return {
		summary: texts('#summary').join(),
		selection: texts('.figures > *'),
		words: texts('[aria-pressed=true], #steps, #ignored, .finder > span, .place, #legend, #base, #selection, #time .row, [aria-selected=true]'),
		search: document.getElementById('search').value,
		rows: all('#functions tbody tr').map((row) => [...row.cells].map((cell) => (cell.querySelector('.percent') ?? cell).textContent)),
		headers: texts('#functions th'),
		code: all('.code').map((list) => [...list.querySelectorAll('.code-head, [role=row]')].map((row) => [...row.querySelectorAll('.figure')].map(({ textContent }) => textContent)).filter((row) => row.some(Boolean))),
		frames,
		address: location.href,
	};
}

const countIn = (title) => +/\(([\d,]+) samples, [^(]*$/.exec(title)[1].replaceAll(',', '');
const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** The frame of a difference whose figures are below the graph, if that is the zoomed one. */
function changedFrame({ address, frames, selection }) {
	const isZoomed = selection[0]?.startsWith('Before') && !/[?&](sel|fn|view|time)=/.test(address);
	return isZoomed && frames.find(({ kind }) => !kind.includes('parent'));
}

function assertChangeIsAfterMinusBefore(screen) {
	const { selection, rows, headers, code } = screen;
	const figures = selection[0]?.startsWith('Before') ? [selection.map((text) => text.split(' ')[1])] : [];
	const frame = changedFrame(screen);
	if (frame) figures.push([figures[0][0], .../([\d.]+)%; (\S+)%\)$/.exec(frame.title).slice(1)]);
	for (const [head, ...lines] of code)
		if (head[0] === 'Before') figures.push(...lines.map((line) => line.map((text) => text.replace('~', '') || '0')));
	if (headers.includes('Total before')) figures.push(...rows.map(([, change, before, after]) => [before, after, change]));
	for (const [before, after, change] of figures.map((texts) => texts.map(parseFloat)))
		assert.ok(Math.abs(after - before - change) < 0.016, `${after} - ${before} is not ${change}`);
}

function assertAddsUp({ frames, summary, rows, headers, words }) {
	const shown = +[...summary.matchAll(/([\d,]+) samples?/g)].at(-1)[1].replaceAll(',', '');
	for (const { group, title, depth, x, width } of frames) {
		const [, share] = /samples, ([\d.]+)%[^(]*$/.exec(title);
		if (shown) assert.ok(Math.abs((100 * countIn(title)) / shown - share) < 0.006, `${title} of ${shown}`);
		const children = frames.filter((each) => each.group === group && each.depth === depth + 1 && +each.x >= x - 0.1 && +each.x < +x + +width - 0.2);
		assert.ok(sumOf(children.map((each) => countIn(each.title))) <= countIn(title), `the children of ${title}`);
	}
	// A search leaves rows out, and a sample whose every frame is hidden has none.
	if (headers[0] === 'Self' && rows.length && !/Matched|hide/.test(words))
		assert.ok(Math.abs(sumOf(rows.map(([self]) => parseFloat(self))) - 100) < 0.1);
}

async function assertFound(viewer, { frames, rows, headers }, pick) {
	const names = [...frames.filter(({ depth }) => depth).map(({ label }) => label.replace(/\.\.$/, '')), ...rows.map((row) => row[headers.indexOf('Function')])];
	const name = pick(names.filter(Boolean));
	if (!name) return;
	const found = await viewer.page.evaluate((name) => {
		const input = Object.assign(document.getElementById('search'), { value: name });
		input.dispatchEvent(new Event('input'));
		return [...document.querySelectorAll('.match > text, td.name')].some((each) => each.checkVisibility() && each.textContent.startsWith(name));
	}, name);
	assert.ok(found, `${name} is not found`);
}

async function assertSaved(viewer, { frames, rows, headers }) {
	if (frames.length) {
		const { text } = await viewer.saved('static SVG');
		const titles = await viewer.page.evaluate((text) => [...new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('title')].map(({ textContent }) => textContent), text);
		// A graph of the sandwich is narrower than its picture, and so leaves out more.
		for (const { title } of frames) assert.ok(titles.includes(title), `${title} is not saved`);
	} else if (rows.length && headers.length > 3) {
		const lines = (await viewer.saved('table')).text.split('\n').filter((line) => /^[^#]/.test(line));
		const shares = (text) => text.match(/[-+]?[\d.]+%/g);
		assert.deepEqual(lines.slice(1).map(shares), rows.map((row) => shares(row.join(' '))));
	}
}

/** Presses a key or makes one of CLICKS, and says what it did. */
async function act(viewer, action, pick) {
	if (!CLICKS[action]) {
		await viewer.press(action);
		return action;
	}
	const choices = await viewer.page.locator(`${CLICKS[action]}:visible`).all();
	const choice = pick(choices);
	await choice?.dispatchEvent('click');
	return `${action} ${choices.indexOf(choice)}`;
}

async function walk(open, file, query, random, tour = '') {
	const pick = (choices) => choices[Math.floor(random() * choices.length)];
	const actions = tour ? tour.split(' ') : Array.from({ length: STEPS }, () => pick(ACTIONS));
	const viewer = await open(file, query);
	const look = () => viewer.page.evaluate(readScreen);
	const done = [];
	try {
		for (const action of actions) {
			const before = await look();
			done.push(await act(viewer, action, pick));
			const screen = await look();
			assertChangeIsAfterMinusBefore(screen);
			assertAddsUp(screen);
			if (screen.address === before.address) {
				assert.ok(!tour, `${action} has not changed the address`);
				assert.deepEqual(screen, before, 'the address holds every change');
				continue;
			}
			await viewer.go(-1);
			assert.deepEqual(await look(), before, 'Back undoes it');
			await viewer.go(1);
			if (done.length % 10 === 0) await viewer.load(screen.address);
			assert.deepEqual(await look(), screen, 'the address restores the screen');
			if (!tour && done.length % 3) continue;
			await assertSaved(viewer, screen);
			await assertFound(viewer, screen, pick);
			if ((await viewer.address()) !== screen.address) await viewer.go(-1);
		}
	} catch (error) {
		error.stack += `\nafter: ${done.join(', ')}`;
		throw error;
	}
}

for (const [at, browser] of ['chromium', 'firefox'].entries()) {
	for (let seed = 1 + at; seed <= 2 * SEEDS; seed += 2) {
		viewerTest(`a recording, seed ${seed}, in ${browser}`, (open, box) => {
			const random = seededRandom(seed);
			const query = ['', '?threads=1-2&range=1-5&versus=6-9', '?by=tid&range=2-9&versus=rest&unscaled=1'][seed % 3];
			return walk(open, driftingRecording(box, random), query, random);
		}, browser);
		viewerTest(`a comparison, seed ${seed}, in ${browser}`, (open, box) => {
			const random = seededRandom(-seed);
			const before = SHOP.replace(/\d+$/gm, () => Math.ceil(random() * 500));
			return walk(open, svgOfComparison(box, `${before}main;gone 70\n`, SHOP, seed % 4 > 1 ? ['--no-normalize'] : []), '', random);
		}, browser);
	}
}

viewerTest('a tour of two ranges that are compared', (open, box) => {
	const random = seededRandom(1);
	return walk(open, driftingRecording(box, random), '?range=1-5&versus=6-12', random, TOUR);
});

viewerTest('a tour of the views of time', (open, box) => {
	const random = seededRandom(1);
	return walk(open, driftingRecording(box, random), '', random, TIME_TOUR);
});

viewerTest('a tour of the source of two ranges', (open, box) => {
	const file = draw(box, record(box), '--annotate');
	return walk(open, file, '?view=source&fn=divide&range=0-7&versus=5-9', seededRandom(1), SOURCE_TOUR);
});
