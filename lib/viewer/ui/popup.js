// SPDX-License-Identifier: GPL-2.0-only
// The one menu or panel that is open, and the controls that go in it.
import { nextOf } from '../data/lists.js';
import { setState, state, toggleState } from '../data/state.js';
import { button, controlsIn, hideTooltip, html, part, placeAt, refill, span } from './dom.js';

/** @typedef {() => import('./dom.js').Child[]} Content Called again at each redraw. */

/** @type {{content: Content, opener: string} | null} */
let openedPopup = null;

/** @param {Content} content @param {DOMRect} anchor @param {string} opener A button's id. */
export function openPopup(content, anchor, opener = '') {
	const popup = part('popup');
	openedPopup = { content, opener };
	hideTooltip();
	popup.hidden = false;
	popup.replaceChildren();
	drawPopup();
	placeAt(popup, anchor.left, anchor.bottom + 4, anchor.top - 4);
	popup.focus();
}

/** @returns {boolean} Whether one was open. */
export function closePopup() {
	if (!openedPopup) return false;
	openedPopup = null;
	part('popup').hidden = true;
	return true;
}

export function drawPopup() {
	const focused = document.activeElement;
	const content = openedPopup?.content() ?? [];
	if (!content.some(Boolean)) return void closePopup();
	refill(part('popup'), ...content);
	// A control that the content keeps, such as a text field, lost the focus when it was moved.
	if (focused instanceof HTMLElement && part('popup').contains(focused)) focused.focus();
}

/** A menu of actions has served once a key acts, whereas a panel stays to show the effect. */
export function closeMenu() {
	if (['actions', 'matches'].includes(openedPopup?.opener ?? '')) closePopup();
}

/** @param {PointerEvent} event */
export function closePopupOutside({ target }) {
	const inside = (/** @type {string} */ id) => part(id)?.contains(/** @type {Node} */ (target));
	if (openedPopup && !inside('popup') && !inside(openedPopup.opener)) closePopup();
}

/** @param {number} step @returns {boolean} Whether one is open. */
export function movePopupFocus(step) {
	if (!openedPopup) return false;
	const controls = controlsIn(part('popup'));
	nextOf(controls, /** @type {HTMLElement} */ (document.activeElement), step)?.focus();
	return true;
}

/**
 * @param {string} id @param {string} label @param {string} title @param {Content} content
 * @param {string} kind Its class: "menu" has an arrow.
 */
export function popupButton(id, label, title, content, kind = 'menu') {
	const toggle = () =>
		openedPopup?.opener === id
			? closePopup()
			: openPopup(content, part(id).getBoundingClientRect(), id);
	return button(label, title, toggle, { id, class: kind, 'aria-haspopup': true });
}

/** @param {string} text */
export function heading(text) {
	return html('h2', {}, text);
}

/** @param {string} label @param {() => void} action @param {string} key */
export function menuItem(label, action, key = '') {
	const onclick = () => {
		closePopup();
		action();
	};
	return html('button', { class: 'item', onclick }, span('', label), key && html('kbd', {}, key));
}

/**
 * @param {boolean} checked @param {() => void} onchange
 * @param {import('./dom.js').Child[]} label
 */
export function checkItem(checked, onchange, ...label) {
	return html(
		'label',
		{ class: 'item' },
		html('input', { type: 'checkbox', checked, onchange }),
		...label,
	);
}

/** @param {import('../data/state.js').StateKey} key @param {string} label @param {string} hotkey */
export function flagItem(key, label, hotkey) {
	return checkItem(
		!!state[key],
		() => toggleState(key),
		span('', label),
		html('kbd', {}, hotkey),
	);
}

/**
 * Buttons side by side, one for each value of `key`.
 *
 * @param {import('../data/state.js').StateKey} key
 * @param {string[][]} choices Each a value, a label, and perhaps a longer explanation.
 * @param {(value: string) => void} choose Called for a value other than `chosen`.
 */
export function tabs(
	key,
	choices,
	choose = (value) => setState({ [key]: value }),
	chosen = state[key],
) {
	const buttons = choices.map(([value, label, title = '']) =>
		button(label, title, () => value !== chosen && choose(value), {
			'aria-pressed': value === chosen,
		}),
	);
	return html('div', { class: 'tabs', role: 'group' }, ...buttons);
}

/**
 * @param {string} label @param {string[]} options @param {number} chosen
 * @param {(index: number) => void} choose @param {string[]} disabled Follow the options.
 */
export function chooser(label, options, chosen, choose, disabled = []) {
	const select = html(
		'select',
		{ title: label, 'aria-label': label, onchange: () => choose(select.selectedIndex) },
		...options.map((text, at) => html('option', { selected: at === chosen }, text)),
		...disabled.map((text) => html('option', { disabled: true }, text)),
	);
	return select;
}
