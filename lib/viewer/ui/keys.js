// SPDX-License-Identifier: GPL-2.0-only
// The keyboard, and its help.
import { div, html, span } from './dom.js';
import { heading, movePopupFocus } from './popup.js';

/** @type {{keys: string[], help: string, action: (key: string) => void, group: string}[]} */
const KEY_BINDINGS = [];

/**
 * @param {string} keys Separated by spaces: "n", "Enter", "Ctrl-F", "Left".
 * @param {string} help @param {(key: string) => void} action
 * @param {string} group Its heading in the help.
 */
export function addKey(keys, help, action, group = 'Time') {
	KEY_BINDINGS.push({ keys: keys.split(' '), help, action, group });
}

/** For a key that goes round. @template T @param {T[]} values @param {T} value @param {1 | -1} step */
export function nextOf(values, value, step = 1) {
	return /** @type {T} */ (values.at((values.indexOf(value) + step) % values.length));
}

/** @param {KeyboardEvent} event */
export function handleKey(event) {
	const target = /** @type {Element} */ (event.target);
	const control = event.ctrlKey || event.metaKey;
	const name = event.key.replace('Arrow', '').replace('Escape', 'Esc');
	const key = control ? `Ctrl-${name.toUpperCase()}` : name;
	if (event.altKey || event.defaultPrevented || event.isComposing) return;
	if (/^(Up|Down)$/.test(key) && movePopupFocus(key === 'Up' ? -1 : 1))
		return event.preventDefault();
	if (target.matches('[type=text],select,textarea') && !/^(Ctrl-|F3|Esc)/.test(key)) return;
	if (key === 'Enter' && target.matches('button,input')) return;
	const binding = KEY_BINDINGS.find(({ keys }) => keys.includes(key));
	if (!binding) return;
	event.preventDefault();
	// Enter now belongs to the selection, not to the button that was last clicked.
	if (/^(Up|Down|Left|Right)$/.test(key) && target instanceof HTMLElement) target.blur();
	binding.action(key);
}

export function helpPanel() {
	/** @param {(typeof KEY_BINDINGS)[0]} binding */
	const row = ({ keys, help }) =>
		div('item', span('', help), ...keys.map((key) => html('kbd', {}, key)));
	const groups = [...new Set(KEY_BINDINGS.map(({ group }) => group))].map((name) =>
		div('', heading(name), ...KEY_BINDINGS.filter(({ group }) => group === name).map(row)),
	);
	const advice =
		"Each box is a function, as wide as its share of the profile, and rests on its caller. Click one to zoom, or right-click for more. The browser's Back undoes any change, and the address holds the whole view.";
	return [html('p', {}, advice), div('help', ...groups)];
}
