// SPDX-License-Identifier: GPL-2.0-only
// Points at the time views, and reads their pixels.

export const isGrey = ({ fill }) => /^rgb\((\d+),\1,\1\)$/.test(fill);
export const [BUSY, IDLE, MATCH] = ['240,160,85', '185,198,216', '230,0,230'];

/* At the tests' width the strip is 1,200 px: 100 px a second of phasesRecording(). */
export const strip = (seconds, y = 48) => [12 + seconds * 100, y];
export const chart = (seconds, depth) => strip(seconds, 72 + 18 * depth + 9);
export const track = (part, row) => [190 + part * 1022, 50 + 20 * row + 18];
export const cell = (second, ms) => [68 + (second + 0.5) * (1144 / 12), 216 - ms / 5 - 2];

export async function moveTo({ page }, [x, y]) {
	const box = await page.locator('#time canvas').boundingBox();
	await page.mouse.move(box.x + x, box.y + y, { steps: 2 });
}

export async function drag(viewer, from, to) {
	await moveTo(viewer, from);
	await viewer.page.mouse.down();
	await moveTo(viewer, to);
	await viewer.page.mouse.up();
}

export async function tooltipAt(viewer, point) {
	await moveTo(viewer, point);
	return (await viewer.page.isVisible('#tooltip')) ? viewer.text('#tooltip') : '';
}

export function pixelAt({ page }, point) {
	return page.$eval(
		'#time canvas',
		(canvas, [x, y]) => {
			const copy = new OffscreenCanvas(1, 1).getContext('2d');
			copy.drawImage(canvas, -Math.floor(x), -Math.floor(y));
			return [...copy.getImageData(0, 0, 1, 1).data];
		},
		point,
	);
}

export async function colourAt(viewer, point) {
	return (await pixelAt(viewer, point)).slice(0, 3).join();
}

/** The samples of each of these frames; 0 if it is not drawn. */
export async function samples(viewer, names) {
	const counts = `; ${await viewer.counts()}`.replaceAll(',', '');
	return names.split(' ').map((name) => +(counts.match(`; ${name} (\\d+)`)?.[1] ?? 0));
}
