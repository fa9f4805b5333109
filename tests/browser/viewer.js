// SPDX-License-Identifier: GPL-2.0-only
// Opens SVGs from disk in a browser. A test fails on any console error, dialog or request.
//
//   viewerTest('a click zooms', async (open, box) => {
//     const viewer = await open(svgOfFolded(box, 'a;b 1\n'));
//     await viewer.click('b');
//   });
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { pathToFileURL } from 'node:url';
import { scenario, skip } from '../perf/harness.js';
import { PROGRAMS, launchBrowser } from './browsers.js';

export class Viewer {
	constructor(page) {
		this.page = page;
	}

	/** `file` may be an address. */
	async load(file, query = '', ready = '#app') {
		await this.page.goto((file.includes('://') ? file : pathToFileURL(file)) + query);
		await this.page.waitForSelector(ready, { state: 'attached' });
		return this;
	}

	address() {
		return this.page.evaluate(() => location.href);
	}

	/** What is drawn, from the root outwards: { name, title, x, y, width, fill, kind }. */
	frames(group = 'frames') {
		return this.page.$$eval(`#${group} > g`, (frames) =>
			frames.map((frame) => {
				const [{ textContent: title }, rect] = frame.children;
				const { x, y, width } = rect.getBoundingClientRect();
				const name = title.slice(0, title.lastIndexOf(' ('));
				return {
					name,
					title,
					x,
					y,
					width,
					fill: rect.getAttribute('fill'),
					kind: frame.classList.value,
				};
			}),
		);
	}

	/** "name samples" of each frame, in the same order. */
	async counts(group) {
		const frames = await this.frames(group);
		return frames
			.map(({ name, title }) => `${name} ${title.slice(name.length).match(/[\d,.]+/)}`)
			.join('; ');
	}

	/** The first frame of that name. */
	async frame(name, group) {
		const frames = await this.frames(group);
		return frames.find((frame) => frame.name === name) ?? assert.fail(`${name} is not drawn`);
	}

	async hover(name, group) {
		const { x, y, width } = await this.frame(name, group);
		await this.page.mouse.move(x + width / 2, y + 8);
	}

	async click(name, { group, ...options } = {}) {
		const { x, y, width } = await this.frame(name, group);
		await this.page.mouse.click(x + width / 2, y + 8, options);
	}

	/** Chooses from the menu of a frame. */
	async act(name, action) {
		await this.click(name, { button: 'right' });
		await this.page.locator('#popup button', { hasText: action }).click();
	}

	button(label) {
		return this.page.getByRole('button', { name: label, exact: true }).click();
	}

	/** Ticks or unticks the box with this label. */
	tick(label) {
		return this.page.locator('label', { hasText: label }).locator('input').click();
	}

	searchText() {
		return this.page.$eval('#search', ({ value }) => value);
	}

	async press(keys) {
		for (const key of keys.split(' ')) await this.page.keyboard.press(key);
	}

	/** As it is shown, on one line. */
	async text(selector) {
		return (await this.page.innerText(selector)).replace(/\s+/g, ' ').trim();
	}

	/** Each row of a table as its texts, joined by spaces. */
	rows(selector = '#functions') {
		return this.page.$$eval(`${selector} tbody tr`, (rows) =>
			rows.map((row) => {
				const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
				const texts = [];
				while (walker.nextNode()) texts.push(walker.currentNode.data.trim());
				return texts.join(' ');
			}),
		);
	}

	/** Moves through the history, and waits until the page has followed. */
	go(steps) {
		return this.page.evaluate(
			(steps) =>
				new Promise((resolve) => {
					addEventListener('popstate', () => resolve(), { once: true });
					history.go(steps);
				}),
			steps,
		);
	}

	/** The name of the zoomed frame. */
	async zoomed(group) {
		return (await this.frames(group)).find(({ kind }) => !kind.includes('parent')).name;
	}

	/** The labels of the Share menu's entries that save. */
	async saves() {
		await this.button('Share');
		const labels = await this.page.locator('#popup button').allTextContents();
		await this.press('Escape');
		return labels.slice(1);
	}

	/** As save(), but it takes the file from the page: that is quick, and works in Firefox. */
	saved(entry) {
		return this.page.evaluate(async (entry) => {
			const { createObjectURL } = URL;
			let blob, name;
			URL.createObjectURL = (given) => createObjectURL((blob = given));
			HTMLAnchorElement.prototype.click = function () {
				name = this.download;
			};
			document.getElementById('save').click();
			[...document.querySelectorAll('#popup button')].find(({ textContent }) => textContent.includes(entry)).click();
			URL.createObjectURL = createObjectURL;
			delete HTMLAnchorElement.prototype.click;
			return { name, text: await blob?.text() };
		}, entry);
	}

	/** The text of the file that an entry of the Share menu saves. */
	async save(entry) {
		await this.button('Share');
		const [download] = await Promise.all([
			this.page.waitForEvent('download'),
			this.button(entry),
		]);
		return fs.readFileSync(await download.path(), 'utf8');
	}
}

/** By browser. One serves all tests of a file, since a new one takes longer than most tests. */
const contexts = new Map();
let closing;

async function newContext(browser) {
	const permissions = browser === 'chromium' ? ['clipboard-read', 'clipboard-write'] : undefined;
	const context = await (await launchBrowser(browser)).newContext({ permissions });
	context.setDefaultTimeout(20_000);
	return context;
}

function closeBrowsers() {
	for (const context of contexts.values()) context.then((opened) => opened.browser().close());
	contexts.clear();
}

/** `body` gets open(file, query, options of a Playwright page), which gives a Viewer, and a Sandbox. */
export function viewerTest(name, body, browser = 'chromium') {
	scenario(name, async (box) => {
		if (!PROGRAMS[browser]) skip(`${browser} is not installed`);
		clearTimeout(closing);
		if (!contexts.has(browser)) contexts.set(browser, newContext(browser));
		const problems = [];
		const pages = [];

		async function open(file, query = '', { ready = '#app', width = 1224, ...options } = {}) {
			const shared = await contexts.get(browser);
			const page = await (Object.keys(options).length
				? shared.browser().newPage(options)
				: shared.newPage());
			await page.setViewportSize({ width, height: 700 });
			pages.push(page);
			page.on('console', (message) => problems.push(message.text()));
			page.on('pageerror', (error) => problems.push(error.stack));
			page.on('dialog', (dialog) => problems.push(dialog.message()));
			page.on('request', (request) => {
				if (!request.isNavigationRequest()) problems.push(request.url());
			});
			return new Viewer(page).load(file, query, ready);
		}

		try {
			await body(open, box);
			assert.deepEqual(problems, []);
		} finally {
			for (const page of pages) await page.close();
			// Node 18 runs a top-level after() only once nothing keeps it alive.
			closing = setTimeout(closeBrowsers, 200);
		}
	});
}

/** The same in Chromium and in Firefox. */
export function crossBrowserTest(name, body) {
	for (const browser of Object.keys(PROGRAMS)) viewerTest(`${name}, in ${browser}`, body, browser);
}
