// SPDX-License-Identifier: GPL-2.0-only
// What the viewer takes over from the static picture, before it replaces that.
import { SAFE_PALETTE } from '../data/colours.js';

export const picture = {
	palette: SAFE_PALETTE,
	/** In the syntax of CSS. */
	background: '',
	/** @type {Map<string, string>} By name, with --cp. */
	fills: new Map(),
	/** @type {Map<string, {note: string, link: string}>} By name, with --nameattr. */
	extras: new Map(),
};

/** @param {Map<string, string>} settings */
export function readPicture(settings) {
	const group = document.getElementById('picture');
	const palette = group?.getAttribute('data-palette');
	const isConsistent = group?.hasAttribute('data-cp');
	if (palette) picture.palette = JSON.parse(palette);
	const stops = [...document.querySelectorAll('#background stop')].map((stop) =>
		stop.getAttribute('stop-color'),
	);
	if (settings.has('bgcolors')) picture.background = `linear-gradient(${stops})`;
	for (const frame of document.querySelectorAll(
		isConsistent ? '#frames > *' : '#frames > [data-name]',
	)) {
		const [{ textContent }, rect] = frame.children;
		const title = textContent ?? '';
		const name = frame.getAttribute('data-name') ?? title.slice(0, title.lastIndexOf(' ('));
		const note = title.startsWith(`${name} (`) ? '' : title;
		if (isConsistent) picture.fills.set(name, rect.getAttribute('fill') ?? '');
		if (frame.hasAttribute('data-name'))
			picture.extras.set(name, { note, link: frame.getAttribute('xlink:href') ?? '' });
	}
}
