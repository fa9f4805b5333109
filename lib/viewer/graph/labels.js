// SPDX-License-Identifier: GPL-2.0-only
// Fits names into frames.
import { labelSpellings } from '../data/label.js';
import { model, setting } from '../data/model.js';
import { remember } from '../data/remember.js';
import { KIND_ROOT } from '../data/symbols.js';
import { html } from '../ui/dom.js';

/** @returns {string} In the syntax of CSS. */
export function frameFont() {
	return `${setting('fontsize', '12')}px ${setting('fonttype', 'system-ui')}, sans-serif`;
}

/** @type {Map<string, number>} */
const glyphWidths = new Map();
/** @type {CanvasRenderingContext2D | null} */
let glyphRuler = null;

/** @param {string} glyph */
function glyphWidth(glyph) {
	let width = glyphWidths.get(glyph);
	if (width === undefined) {
		glyphRuler ??= /** @type {CanvasRenderingContext2D} */ (html('canvas').getContext('2d'));
		glyphRuler.font = frameFont();
		glyphWidths.set(glyph, (width = glyphRuler.measureText(glyph).width));
	}
	return width;
}

/** @param {string} text */
export function textWidth(text) {
	return [...text].reduce((sum, glyph) => sum + glyphWidth(glyph), 0);
}

/** @param {string} text @param {number} room In pixels. @returns {string[]} Broken at spaces if it can be. */
export function wrapText(text, room) {
	const lines = [''];
	let used = 0;
	for (const word of text.split(/(?<= )/)) {
		for (const part of textWidth(word) > room ? word : [word]) {
			used += textWidth(part);
			if (used > room) {
				lines.push('');
				used = textWidth(part);
			}
			lines[lines.length - 1] += part;
		}
	}
	return lines;
}

/** @param {string} name @param {number} room In pixels. @returns {string} As much as fits. */
export function fitLabel(name, room) {
	let used = 0;
	let length = 0;
	let cut = 0;
	for (const glyph of name) {
		used += glyphWidth(glyph);
		if (used > room) return cut > 2 ? `${name.slice(0, cut)}..` : '';
		length += glyph.length;
		if (used + 2 * glyphWidth('.') <= room) cut = length;
	}
	return name;
}

/**
 * What tells C++ and Rust functions apart is at the end of their names, so a name that does not
 * fit loses its template arguments, and then its outer scopes, before it is cut.
 *
 * @param {number} symbol @param {number} room
 */
export function frameLabel(symbol, room) {
	const name = model.symbols.name[symbol];
	const cut = fitLabel(name, room);
	if (
		cut === name ||
		!cut ||
		model.symbols.kind[symbol] === KIND_ROOT ||
		model.profile.settings.has('truncate-text-right')
	)
		return cut;
	/** @type {string[][]} */
	const known = remember('spellings', [model.symbols], () => []);
	const spellings = (known[symbol] ??= labelSpellings(name));
	return (
		spellings.find((text) => fitLabel(text, room) === text) ||
		fitLabel(spellings.at(-1) || name, room)
	);
}
