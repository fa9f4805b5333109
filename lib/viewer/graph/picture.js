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
	/** @type {Element | null} */
	frames: null,
};

/** @param {Element} frame Of the static picture. */
function nameOfFrame(frame) {
	const title = frame.children[0].textContent ?? '';
	return frame.getAttribute('data-name') ?? title.slice(0, title.lastIndexOf(' ('));
}

/**
 * A link of flamegraph.pl names its zoom by a frame's corner in the static picture.
 *
 * @param {number} x @param {number} y @returns {string[] | null} The names that lead to it.
 */
export function namesAtPoint(x, y) {
	const column = [...(picture.frames?.children ?? [])].flatMap((frame) => {
		const [left, top, width, height] = ['x', 'y', 'width', 'height'].map((name) =>
			Number(frame.children[1].getAttribute(name)),
		);
		// Edges are rounded to a tenth, so a neighbour may seem to reach over this one's.
		return left <= x + 0.05 && x + 0.15 < left + width ? { frame, top, height } : [];
	});
	const at = column.findIndex(({ top, height }) => top <= y && y <= top + height);
	return at < 0 ? null : column.slice(1, at + 1).map(({ frame }) => nameOfFrame(frame));
}

/** @param {Map<string, string>} settings */
export function readPicture(settings) {
	const group = document.getElementById('picture');
	const palette = group?.getAttribute('data-palette');
	const isConsistent = group?.hasAttribute('data-cp');
	picture.frames = document.getElementById('frames');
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
		const name = nameOfFrame(frame);
		const note = title.startsWith(`${name} (`) ? '' : title;
		if (isConsistent) picture.fills.set(name, rect.getAttribute('fill') ?? '');
		if (frame.hasAttribute('data-name'))
			picture.extras.set(name, { note, link: frame.getAttribute('xlink:href') ?? '' });
	}
}
