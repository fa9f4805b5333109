// SPDX-License-Identifier: GPL-2.0-only
// The part of bench.js that drags a range over a full timeline.
import { pathToFileURL } from 'node:url';
import { svgOfRecording } from './inputs.js';

const THREADS = 16;
const SECONDS = 60;
const STEPS = 15;

/** A minute of 16 busy CPUs at 1 kHz, with 8,000 distinct stacks in each thread. */
export function busyMinute(box) {
	const app = box.image(
		'app',
		Array.from({ length: 64 }, (_, at) => `f${at}`),
	);
	const lines = [
		'event name=cpu-clock period=1000000 sample=callchain',
		'comm pid=100 name=app',
		app.mmap,
	];
	for (let tick = 0; tick < SECONDS * 50; tick++) {
		for (let thread = 0; thread < THREADS; thread++) {
			const outer = [tick % 20, 20 + (Math.floor(tick / 20) % 20), 61, 62, 63].map((fn) =>
				app.at(fn),
			);
			const time = 1e9 + tick * 2e7 + thread;
			lines.push(
				`sample tid=${100 + thread} cpu=${thread} time=${time} step=1000000 repeat=20 chain=u,${app.at(40)}*20,${outer}`,
			);
		}
	}
	return svgOfRecording(box, box.synth(lines.join('\n')));
}

/** The median time from a move of the pointer to the end of the frame that shows the new range. */
export async function refoldTime(browser, file, query) {
	const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
	await page.goto(pathToFileURL(file) + query);
	const { y } = await page.locator('#time canvas').boundingBox();
	await page.evaluate(() => {
		const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
		const start = ({ timeStamp }) =>
			(window.answered = painted().then(() => performance.now() - timeStamp));
		addEventListener('pointermove', start, { capture: true });
	});
	await page.mouse.move(300, y + 30);
	await page.mouse.down();
	const times = [];
	for (let step = 1; step <= STEPS; step++) {
		await page.waitForTimeout(100);
		await page.mouse.move(300 + step * 100, y + 30);
		times.push(await page.evaluate(() => window.answered));
	}
	await page.waitForURL(/range=/);
	await page.close();
	return times.sort((a, b) => a - b)[STEPS >> 1];
}
