// SPDX-License-Identifier: GPL-2.0-only
// What a view declares. The toolbar, the keys, the menus, the legend and Save offer no more.
import { matchedInAll } from '../data/figures.js';
import { chosenFunction } from '../data/place.js';
import { state } from '../data/state.js';

/**
 * Each gets the key that was pressed.
 *
 * @typedef {object} Actions
 * @property {(key: string) => void} [move] By an arrow.
 * @property {(key: string) => void} [jump] By Home, End, PageUp or PageDown.
 * @property {() => void} [open]
 * @property {() => void} [zoomOut]
 * @property {() => void} [resetZoom]
 * @property {(key: string) => void} [visitMatch] The next for "n", else the previous.
 * @property {() => void} [reverse]
 * @property {() => void} [invert]
 * @property {() => void} [sort]
 * @property {() => void} [escape] Undoes the innermost selection or zoom.
 */

/** The defaults. All methods but settle() are called after draw(). */
export class View {
	/** @type {HTMLElement[]} The children of <main> that it shows. */
	elements = [];
	hint = '';
	/** It draws boxes, and not only rows. */
	hasFrames = true;

	/** Completes the state, before that is drawn and put in the address. */
	settle() {}

	draw() {}

	/** @returns {import('./details.js').Subject | null} What is selected. */
	subject() {
		return null;
	}

	/** @returns {import('../data/figures.js').Matched & {place?: string}} And which match is selected. */
	matched() {
		return matchedInAll();
	}

	/** Says what the state asks for and the view does not have. */
	missing() {
		return state.fn && !chosenFunction() ? `${state.fn} is not in this view.` : '';
	}

	/** @returns {Actions} */
	actions() {
		return {};
	}

	/** @returns {[label: string, save: () => void][]} */
	saves() {
		return [];
	}
}

/** @type {{source?: () => View}} Those whose code is only in some SVGs, and adds them here. */
export const optionalViews = {};
