// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import fs from 'node:fs';
import Ajv from 'ajv';
import { launchBrowser, PROGRAMS } from '../browser/browsers.js';
import { convert, HOSTILE, recording, STACKS, tally } from './exports.js';
import { BUILD, ROOT, scenario, skip } from './harness.js';

const RELEASE = `${ROOT}/tests/node_modules/speedscope/dist/release`;

/** Each profile of a file that fits the schema, with its stacks in order. */
function load(text) {
	const file = JSON.parse(text);
	const ajv = new Ajv();

	assert.ok(ajv.validate(JSON.parse(fs.readFileSync(`${RELEASE}/file-format-schema.json`)), file), ajv.errorsText());
	return file.profiles.map((profile) => {
		const order = profile.samples.map((stack) => stack.map((at) => file.shared.frames[at].name).join(';'));
		const stacks = {};

		order.forEach((stack, i) => tally(stacks, stack, profile.weights[i] / 1e6));
		return { ...profile, order, stacks };
	});
}

scenario('speedscope: a profile per thread, in time order', (box) => {
	const [app, worker] = load(convert(box, recording(box), 'speedscope').stdout);

	assert.deepEqual([app.name, app.unit, app.endValue], ['app (100/100)', 'nanoseconds', 7e6]);
	assert.deepEqual([app.stacks, worker.stacks], Object.values(STACKS));
	assert.deepEqual(app.order.map((stack) => stack.split(';').pop()),
		['walk', 'leaf', 'leaf', 'leaf', 'leaf', 'walk', 'sys_write']);
});

scenario('speedscope: what the timeline lacks is told', (box) => {
	const data = recording(box, { leaves: 2000 });
	const none = convert(box, data, 'speedscope', ['--timeline=0']);
	const coarse = convert(box, data, 'speedscope', ['--timeline=100']);

	assert.match(none.notices[0].text, /no times/);
	assert.deepEqual(load(none.stdout).find(({ name }) => name.startsWith('app')).stacks,
		{ ...STACKS.app, 'main;walk;visit;walk;leaf': 2000 });
	assert.match(coarse.notices[0].text, /estimates/);
	assert.equal(load(coarse.stdout)[0].endValue, 2003e6);
});

scenario('speedscope: fractional folded text, and the newer side of a comparison', (box) => {
	const files = [box.write('old.folded', 'a;gone 7\n'), box.write('new.folded', 'a;b 1.5\n')];
	const { stdout, stderr } = box.run([`${BUILD}/perf-flame`, '--format=speedscope', '--diff', ...files]);
	const [{ order, weights }] = load(stdout);

	assert.deepEqual([order, weights], [['a;b'], [1.5]]);
	assert.match(stderr, /older profile is left out/);
});

scenario('speedscope: its own page shows the totals', async (box) => {
	if (!PROGRAMS.chromium)
		skip('chromium is not installed');

	const { bytes } = convert(box, recording(box), 'speedscope');
	const browser = await launchBrowser();

	try {
		const page = await browser.newPage();

		await page.goto(`file://${RELEASE}/index.html`);
		await page.setInputFiles('input[type=file]', box.write('out.speedscope.json', bytes));
		await page.getByText('Sandwich').click();
		assert.match(await page.locator('tr', { hasText: /walk$/ }).textContent(), /^6.00ms \(86%\)2.00ms/);
		await page.keyboard.press('n');
		await page.getByText(HOSTILE, { exact: true }).waitFor();
	} finally {
		await browser.close();
	}
});
