// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { PLAIN, serverRecording, svgOfFolded, svgOfRecording } from './inputs.js';
import { viewerTest } from './viewer.js';

const WHOLE =
	'all 1,000; idle 50; main 950; left 400; right 500; inner 300; Other 200; inner 50; inner 100';

viewerTest('a click zooms, keeps the ancestors, and Back undoes it', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	assert.equal(await viewer.counts(), WHOLE);
	assert.equal((await viewer.frame('all')).title, 'all (1,000 samples, 100%)');
	assert.equal((await viewer.frame('left')).width, 480);
	assert.equal(await viewer.page.isVisible('#unzoom'), false);

	await viewer.click('left');
	const zoomed = (await viewer.frames()).map(({ name, width, kind }) =>
		`${name} ${width} ${kind}`.trim(),
	);
	assert.deepEqual(zoomed, [
		'all 1200 parent',
		'main 1200 parent',
		'left 1200',
		'inner 900',
		'inner 300',
	]);
	await viewer.go(-1);
	assert.equal(await viewer.counts(), WHOLE);
	await viewer.go(1);
	assert.equal((await viewer.frame('left')).width, 1200);
	await viewer.click('main');
	assert.equal((await viewer.frame('main')).width, 1200);
	await viewer.button('Reset zoom');
	assert.equal(await viewer.counts(), WHOLE);
});

viewerTest('the graph follows the size of the window', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	const before = await viewer.frame('all');
	await viewer.page.setViewportSize({ width: 1824, height: 1000 });
	await viewer.page.waitForSelector('#frames rect[width="1800.0"]');
	assert.equal((await viewer.frame('all')).y, before.y + 300);
});

viewerTest('a frame too thin for the picture appears on zoom', async (open, box) => {
	const viewer = await open(svgOfFolded(box, 'big 1000000\nsmall 19990\nsmall;tiny 10\n'));
	assert.equal(await viewer.counts(), 'all 1,020,000; big 1,000,000; small 20,000');
	await viewer.click('small');
	assert.equal((await viewer.frame('tiny')).title, 'tiny (10 samples, 0.00%)');
});

viewerTest(
	'a deep graph scrolls under fixed controls, and only near rows are drawn',
	async (open, box) => {
		const stack = Array.from({ length: 5000 }, (_, depth) => `f${depth}`);
		const viewer = await open(svgOfFolded(box, `${stack.join(';')} 1\n`));
		const search = await viewer.page.locator('#search').boundingBox();
		assert.ok((await viewer.frame('all')).y < 700);
		assert.ok((await viewer.frames()).length < 100);
		await viewer.hover('f10');
		await viewer.page.mouse.wheel(0, -1e6);
		await viewer.page.waitForFunction(() =>
			document.getElementById('frames').textContent.includes('f4999'),
		);
		assert.ok((await viewer.frame('f4999')).y > search.y);
		assert.deepEqual(await viewer.page.locator('#search').boundingBox(), search);
		await viewer.click('f4998');
		const { y } = await viewer.frame('f4998');
		assert.ok(y > search.y && y < 650);
	},
);

viewerTest('the keyboard selects, zooms and explains itself', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.press('ArrowUp ArrowUp');
	assert.match(
		await viewer.text('#selection'),
		/^right Total 50.00% 500 samples Self 25.00% 250 samples/,
	);
	await viewer.press('ArrowLeft Enter');
	assert.equal((await viewer.frame('left')).width, 1200);
	await viewer.press('Backspace');
	assert.equal((await viewer.frame('main')).width, 1200);
	await viewer.press('0');
	assert.equal(await viewer.counts(), WHOLE);
	await viewer.press('?');
	assert.match(await viewer.text('#popup'), /Zoom to the selection Enter/);
	await viewer.press('Escape');
	assert.equal(await viewer.page.isVisible('#popup'), false);
	await viewer.press('ArrowUp ArrowUp a ArrowDown Enter');
	assert.equal(await viewer.counts('callers'), 'right 500; main 500');
});

viewerTest('bottom-up, icicle and order by weight', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN));
	await viewer.button('Bottom-up');
	assert.match(
		await viewer.counts(),
		/^all 1,000; Other 200; idle 50; inner 350; left 100; main 50; right 250; right 200; inner 100; left 200; right 50;/,
	);
	await viewer.button('View');
	await viewer.button('Weight');
	assert.match(
		await viewer.counts(),
		/^all 1,000; inner 350; right 250; Other 200; left 100; idle 50; main 50;/,
	);
	assert.ok((await viewer.frame('all')).y > (await viewer.frame('inner')).y);
	await viewer.button('Icicle');
	assert.ok((await viewer.frame('all')).y < (await viewer.frame('inner')).y);
});

viewerTest('it opens on the view that the options chose', async (open, box) => {
	const options = [
		'--reverse',
		'--inverted',
		'--sort=weight',
		'--title=T',
		'--subtitle=U',
		'--countname=bytes',
		'--nametype=Site:',
	];
	const viewer = await open(svgOfFolded(box, PLAIN, options));
	assert.equal((await viewer.frames())[1].title, 'inner (350 bytes, 35.00%)');
	assert.ok((await viewer.frame('all')).y < 200);
	assert.deepEqual([await viewer.text('#title'), await viewer.text('#subtitle')], ['T', 'U']);
	await viewer.hover('idle');
	assert.equal(await viewer.text('#details'), 'Site: idle (50 bytes, 5.00%)');
});

viewerTest('details give the image, samples, time and both shares', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box)));
	const copied = () => viewer.page.evaluate(() => navigator.clipboard.readText());
	assert.match(
		await viewer.text('#summary'),
		/^cpu-clock ?85 samples \(100 ms\).*testhost.*perf record -g \.\/server$/,
	);
	await viewer.click('serve');
	await viewer.hover('compress');
	assert.equal(
		await viewer.text('#tooltip'),
		`compress ${box.path('libz.so')} Total 40.00% 40 samples 40 ms Self 40.00% 40 samples 40 ms Of zoomed 80.00% 100% is 85 samples (100 ms)`,
	);
	await viewer.act('sys_write', 'Copy stack');
	assert.equal(await copied(), 'server\nmain\nserve\nwrite\nsys_write\n');
	assert.match(await viewer.text('#selection'), /^sys_write \[kernel.kallsyms\] · kernel/);
	await viewer.press('c');
	assert.equal(await copied(), 'sys_write');
});

viewerTest('the legend follows the colours', async (open, box) => {
	const viewer = await open(svgOfRecording(box, serverRecording(box), ['--colors=hot']));
	const choose = (label) => viewer.page.selectOption('#popup select', { label });
	const rgb = async (name) => (await viewer.frame(name)).fill.match(/\d+/g).map(Number);
	await viewer.button('View');
	await choose('Colour-blind safe');
	assert.equal(await viewer.text('#legend'), 'user kernel');
	const [user, kernel] = [await rgb('main'), await rgb('sys_write')];
	assert.ok(user[0] > 220 && user[2] < 40 && kernel[0] < 110 && kernel[2] > 220);
	await choose('By image');
	assert.equal(await viewer.text('#legend'), 'libz.so [kernel.kallsyms] app');
});

viewerTest('--nameattr gives a frame a note and a link', async (open, box) => {
	const target = box.write('target.html', 'Here');
	const names = box.write('names', 'left\ttitle=A note\thref=target.html\n');
	const viewer = await open(svgOfFolded(box, PLAIN, ['--nameattr', names]));
	await viewer.hover('left');
	assert.match(await viewer.text('#tooltip'), /^left .* A note$/);
	await viewer.act('left', 'Follow its link');
	await viewer.page.waitForURL(`file://${target}`);
});

viewerTest('the theme follows the system until one is chosen', async (open, box) => {
	const viewer = await open(svgOfFolded(box, PLAIN), '', { colorScheme: 'dark' });
	const ground = () => viewer.page.$eval('#app', (app) => getComputedStyle(app).backgroundColor);
	assert.equal(await ground(), 'rgb(22, 24, 28)');
	await viewer.button('View');
	await viewer.button('Light');
	assert.equal(await ground(), 'rgb(255, 255, 255)');
});
