// SPDX-License-Identifier: GPL-2.0-only
// The keyboard, and its help.
import { div, html, span } from './dom.js';
import { closeMenu, heading, movePopupFocus } from './popup.js';

/**
 * Keys are parted by spaces: "n Enter Ctrl-F Left". Without `when`, they are always offered.
 *
 * @typedef {[keys: string, help: string, action: (key: string) => void, when?: (key: string) => unknown]} Binding
 */

/** @type {Record<string, Binding[]>} By their heading in the help. */
export const KEY_BINDINGS = {};

/** @param {Binding} binding */
function offeredKeys([keys, , , when = () => true]) {
	return keys.split(' ').filter(when);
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
	const binding = Object.values(KEY_BINDINGS)
		.flat()
		.find((each) => offeredKeys(each).includes(key));
	if (!binding) return;
	event.preventDefault();
	// Enter now belongs to the selection, not to the button that was last clicked.
	if (/^(Up|Down|Left|Right)$/.test(key) && target instanceof HTMLElement) target.blur();
	if (!/^(a|Esc)$/.test(key)) closeMenu();
	binding[2](key);
}

export function helpPanel() {
	/** @param {Binding} binding */
	const row = (binding) =>
		div(
			offeredKeys(binding).length ? 'item' : 'item idle',
			span('', binding[1]),
			...binding[0].split(' ').map((key) => html('kbd', {}, key)),
		);
	const groups = Object.entries(KEY_BINDINGS).map(([name, bindings]) =>
		div('', heading(name), ...bindings.map(row)),
	);
	const advice =
		"Each box is a function, as wide as its share of the profile, and rests on its caller. Click one to zoom, or right-click for more. The browser's Back undoes any change, and the address holds the whole view. Pale keys have nothing to act on here.";
	return [html('p', {}, advice), div('help', ...groups)];
}
