// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import playwright from 'playwright-core';
import { scenario, skip } from '../perf/harness.js';
import { findProgram } from './chromium.js';
import { PLAIN, svgOfFolded } from './inputs.js';
import { Viewer } from './viewer.js';

scenario('Firefox zooms, searches, goes back and reloads', async (box) => {
	const executablePath = findProgram('firefox-esr', 'firefox');
	if (!executablePath) skip('firefox is not installed');
	// This drives an unpatched Firefox, through WebDriver BiDi. From 1.56 on, Playwright needs
	// network.addDataCollector, which ESR 140 lacks.
	const browser = await playwright._bidiFirefox.launch({ executablePath });
	try {
		const page = await browser.newPage({ viewport: { width: 1224, height: 700 } });
		const viewer = new Viewer(page);
		const problems = [];
		page.on('console', (message) => problems.push(message.text()));
		page.on('pageerror', (error) => problems.push(error.stack));
		await page.goto(`${pathToFileURL(svgOfFolded(box, PLAIN))}?s=inner`);
		await page.waitForSelector('#app');
		assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
		await viewer.click('left');
		assert.equal(await viewer.counts(), 'all 1,000; main 950; left 400; inner 300; inner 100');
		await viewer.go(-1);
		assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
		await viewer.go(1);
		await page.reload();
		await page.waitForSelector('#app');
		assert.equal(await viewer.text('#matched'), 'Matched: 75.0%');
		await viewer.press('c');
		await page.waitForSelector('#toast > div');
		assert.equal(await page.textContent('#toast'), 'Copied the name');
		await viewer.press('3');
		assert.equal(await viewer.counts('callees'), 'inner 350; inner 100');
		assert.deepEqual(problems, []);
	} finally {
		await browser.close();
	}
});
