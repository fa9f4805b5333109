// SPDX-License-Identifier: GPL-2.0-only
// The viewer's size, and its speed on a million nodes: one line of JSON for each figure.
// A time runs from the event to the end of the frame that shows its result in the graph; the
// marks in the time strip follow in the next.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { deflateSync } from 'node:zlib';
import { Sandbox } from '../perf/harness.js';
import { launchBrowser } from './browsers.js';
import { base64OfSvg, profileOfSvg } from './embedded.js';
import { seededRandom, svgOfRecording } from './inputs.js';
import { busyMinute, refoldTime } from './time-bench.js';

const NODES = 1_000_000;
const FUNCTIONS = 30_000;
const RUNS = 5;

/** A recording of a lopsided tree, some 25 frames deep, in which some functions are common. */
function treeRecording(box) {
	const random = seededRandom(1);
	const app = box.image(
		'app',
		Array.from({ length: FUNCTIONS }, (_, at) => `f${at}`),
	);
	const addresses = Array.from({ length: FUNCTIONS }, (_, at) => app.at(at));
	const lines = ['event sample=callchain\ncomm name=app\n', `${app.mmap}\n`];
	const pending = [[addresses[0], NODES - 1]];
	while (pending.length) {
		let [stack, below] = pending.pop();
		if (!below || random() < 0.1)
			lines.push(`sample chain=u,${stack} period=${Math.ceil(random() ** 4 * 20)}000\n`);
		for (const names = new Set(); below;) {
			const name = addresses[Math.floor(random() ** 3 * FUNCTIONS)];
			const size = random() < 0.45 ? below : Math.ceil(random() * below);
			if (names.has(name)) continue;
			names.add(name);
			pending.push([`${name},${stack}`, size - 1]);
			below -= size;
		}
	}
	return box.synth(lines.join(''));
}

/** Runs in the page. */
function installStopwatch() {
	const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
	window.opened = new Promise((resolve) => {
		const observer = new MutationObserver(async () => {
			if (!document.getElementById('app')) return;
			observer.disconnect();
			await painted();
			resolve(performance.now());
		});
		observer.observe(document, { childList: true, subtree: true });
	});
	for (const type of ['click', 'keydown']) {
		const start = ({ timeStamp }) =>
			(window.answered = painted().then(() => performance.now() - timeStamp));
		addEventListener(type, start, { capture: true });
	}
}

/** The time to open, and the slowest answer of each kind. */
async function session(browser, file) {
	const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
	await page.addInitScript(installStopwatch);
	await page.goto(`${pathToFileURL(file)}`);
	const times = {
		open: await page.evaluate(() => window.opened),
		zoom: 0,
		search: 0,
		invert: 0,
		table: 0,
	};

	async function time(what, action) {
		await page.waitForTimeout(300);
		await action();
		times[what] = Math.max(times[what], await page.evaluate(() => window.answered));
	}

	async function zoomAndSearch() {
		for (const place of [5, 25, 60]) {
			const frames = page.locator('#frames > g:not(.parent) > rect');
			const frame = frames.nth(Math.min(place, (await frames.count()) - 1));
			const { x, y, width } = await frame.boundingBox();
			await page.mouse.move(x + width / 2, y + 8);
			await time('zoom', () => page.mouse.click(x + width / 2, y + 8));
		}
		await time('zoom', () => page.keyboard.press('0'));
		await page.focus('#search');
		for (const key of ['f', '1', '2', '3', 'Escape'])
			await time('search', () => page.keyboard.press(key));
	}

	await zoomAndSearch();
	await time('invert', () => page.keyboard.press('b'));
	await zoomAndSearch();
	await time('table', () => page.keyboard.press('2'));
	await page.close();
	return times;
}

function report(what, value, unit, limit) {
	console.log(JSON.stringify({ what, value: +value.toFixed(value < 50 ? 1 : 0), unit, limit }));
}

const box = new Sandbox();
const browser = await launchBrowser();
try {
	const file = svgOfRecording(box, treeRecording(box));
	const svg = fs.readFileSync(file, 'utf8');
	const { strings, stacks } = await profileOfSvg(svg);
	const names = (deflateSync(strings.join('\0')).length * 4) / 3;
	const [opener] = /<script>.*?<\/script>/s.exec(svg);
	report(
		'embedded, beyond names',
		(base64OfSvg(svg).length - names) / stacks.length,
		' bytes/node',
		10,
	);
	report(
		'script and styles',
		(svg.length - svg.indexOf('<style id="viewer-style"') + opener.length) / 1000,
		' KB',
		100,
	);

	const runs = [];
	while (runs.length < RUNS) runs.push(await session(browser, file));
	for (const [what, limit] of Object.entries({
		open: 1000,
		zoom: 100,
		search: 100,
		invert: 1000,
		table: 1000,
	})) {
		const median = runs.map((times) => times[what]).sort((a, b) => a - b)[RUNS >> 1];
		report(`${what}, 1M nodes`, median, ' ms', limit);
	}

	const minute = busyMinute(box);
	report('refold to a range, full timeline', await refoldTime(browser, minute, ''), ' ms', 100);
} finally {
	await browser.close();
	box.remove();
}
