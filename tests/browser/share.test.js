// SPDX-License-Identifier: GPL-2.0-only
// Links, saved files, hostile names, and the picture when the viewer cannot run.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { parseSvg } from '../perf/harness.js';
import { PLAIN, serverRecording, svgOfFolded, svgOfRecording } from './inputs.js';
import { viewerTest } from './viewer.js';

viewerTest('a link holds the whole view', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box)));
	await viewer.act('serve', 'Hide this function');
	await viewer.press('b i w');
	await viewer.click('compress');
	await viewer.page.fill('#search', 'ma+in|& #');
	const again = await open(await viewer.page.evaluate(() => location.href));
	assert.deepEqual(await again.frames(), await viewer.frames());
	assert.equal(await again.counts(), 'all 85; compress 55; main 55; server 40; worker 15');
	assert.equal(await again.searchText(), 'ma+in|& #');
});

viewerTest('a damaged link shows the whole graph', async (open, box) => {
	const query =
		'?zoom=..zz&steps=[1,null&event=x&by=%&view=&colors=__proto__&sort=1&side=before&order=x&range=a';
	const viewer = await open(svgOfFolded(box, PLAIN), query);
	assert.match(await viewer.counts(), /^all 1,000; idle 50; main 950;/);
});

viewerTest("from a server, the state leaves the server's query alone", async (open, box) => {
	const svg = fs.readFileSync(svgOfFolded(box, PLAIN));
	const server = http.createServer((_, response) =>
		response.setHeader('Content-Type', 'image/svg+xml').end(svg),
	);
	await once(server.listen(0, '127.0.0.1'), 'listening');
	try {
		const viewer = await open(`http://127.0.0.1:${server.address().port}/`, '?token=1&s=inner');
		assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
		await viewer.press('Escape b');
		await viewer.page.waitForURL(/\?token=1&s=inner#s=&reverse=1$/);
		await viewer.go(-2);
		assert.equal(await viewer.text('#matched'), 'Matched: 35.0%');
	} finally {
		server.closeAllConnections();
		server.close();
	}
});

viewerTest('the view is saved as folded text and as a static SVG', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.click('right');
	assert.equal(
		await viewer.save('Save as folded text'),
		'main;right 250\nmain;right;Other 200\nmain;right;inner 50\n',
	);
	await viewer.press('R');
	const svg = await viewer.save('Save as a static SVG');
	assert.match(svg, />1,000 samples · collapse recursion</);
	assert.doesNotMatch(svg, /<script|foreignObject/);
	assert.deepEqual(
		parseSvg(svg).map(({ name, samples, width }) => `${name} ${samples} ${width}`),
		['all 1000 1200', 'main 950 1200', 'right 500 1200', 'Other 200 480', 'inner 50 120'],
	);
	await viewer.press('R 0 b');
	await viewer.click('inner');
	assert.equal(
		await viewer.save('Save as folded text'),
		'inner;inner;left;main 100\ninner;left;main 200\ninner;right;main 50\n',
	);
});

viewerTest('hostile names stay text in every view', async (open, box) => {
	const names = [
		'</script><script>alert(1)</script>',
		'<img src=x onerror=alert(2)>]]>',
		'"\'&--\x1b',
		'__proto__',
		'${alert(3)}\\',
	];
	const viewer = await open(
		svgOfFolded(box, `${names.join(';')} 1\n`, ['--title', names[0], '--subtitle', names[1]]),
	);
	assert.equal(await viewer.text('#title'), names[0]);
	assert.deepEqual(
		(await viewer.frames()).slice(1).map(({ name }) => name),
		names,
	);
	assert.equal(parseSvg(await viewer.save('Save as a static SVG'))[3].name, '"\'&--\ufffd');
	for (const name of names) {
		await viewer.hover(name);
		assert.equal(await viewer.page.textContent('#tooltip .name'), name);
		await viewer.act(name, 'Focus on this function');
		await viewer.press('* s');
		assert.equal((await viewer.frames('callers'))[0].name, name);
		assert.equal((await viewer.rows()).length, 1);
		await viewer.press('1');
	}
	assert.equal(await viewer.page.locator('img, script').count(), 0);
});

viewerTest('notices are in sight, and facts a click away', async (open, box) => {
	const app = box.image('app', ['main', 'work']);
	const data = box.synth(`
		header hostname=testhost osrelease=6.1.0-test
		event sample=callchain
		comm name=app
		${app.mmap}
		sample chain=${app.chain('main;work')} repeat=75
		lost count=25`);
	const viewer = await open(svgOfRecording(box, data));
	assert.match(await viewer.text('#notices'), /^25\.0% .*lost/);
	await viewer.button('About');
	assert.match(await viewer.text('#popup'), /host testhost kernel 6\.1\.0-test.*25\.0% .*lost/);
});

viewerTest(
	'in an <object> it has room, and pasted into a page it stays a picture',
	async (open, box) => {
		const file = svgOfFolded(box, PLAIN);
		const host = box.write(
			'host.html',
			`<!doctype html><p>Text</p><object data="${file}"></object>${fs.readFileSync(file, 'utf8')}`,
		);
		const { page } = await open(host, '', { ready: 'object' });
		await page.frames()[1].waitForSelector('#app');
		assert.equal((await page.locator('object').boundingBox()).height, 480);
		assert.equal(await page.locator('p, #frames > g').count(), 10);
	},
);

viewerTest('without script the picture is that of --static', async (open, box) => {
	const shots = [];
	for (const args of [[], ['--static']]) {
		const { page } = await open(svgOfFolded(box, PLAIN, args), '', {
			javaScriptEnabled: false,
			ready: '#frames',
		});
		shots.push(await page.screenshot());
	}
	assert.ok(shots[0].equals(shots[1]));
});

viewerTest('a file that was cut short shows its picture', async (open, box) => {
	const svg = fs.readFileSync(svgOfFolded(box, PLAIN), 'utf8');
	const cut = box.write('cut.svg', svg.slice(0, svg.indexOf('<metadata id="viewer-script"')));
	const viewer = await open(cut, '', { ready: '#frames' });
	assert.ok((await viewer.frame('main')).width > 1000);
});

viewerTest('a damaged profile or script leaves the picture, and says so', async (open, box) => {
	const svg = fs.readFileSync(svgOfFolded(box, PLAIN), 'utf8');
	for (const id of ['flame-profile', 'viewer-script']) {
		const damaged = svg.replace(new RegExp(`(id="${id}">\\s*.{40}).{8}`), '$1AAAAAAAA');
		const viewer = await open(box.write(`${id}.svg`, damaged), '', { ready: '#failure' });
		assert.match(
			await viewer.page.textContent('#failure'),
			/^Only the static picture can be shown: .*damaged/,
		);
		assert.equal(await viewer.page.locator('#frames > g').count(), 9);
	}
});
