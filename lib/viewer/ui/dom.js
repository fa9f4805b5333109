// SPDX-License-Identifier: GPL-2.0-only
// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | false | null | undefined} Child What is false or empty is left out. */
/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */

/** @param {Element} element @param {Attributes} attributes `onclick` and the like listen. */
export function setAttributes(element, attributes) {
	for (const [name, value] of Object.entries(attributes)) {
		if (typeof value === 'function') element.addEventListener(name.slice(2), value);
		else if (value !== false || name.startsWith('aria')) element.setAttribute(name, `${value}`);
	}
}

/** @param {Child[]} children */
function presentChildren(children) {
	return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** @param {string} space @param {string} tag @param {Attributes} attributes @param {Child[]} children */
function createIn(space, tag, attributes, children) {
	const element = document.createElementNS(`http://www.w3.org/${space}`, tag);
	setAttributes(element, attributes);
	element.append(...presentChildren(children));
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
	return /** @type {HTMLElementTagNameMap[Tag]} */ (
		createIn('1999/xhtml', tag, attributes, children)
	);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
	return /** @type {SVGElement} */ (createIn('2000/svg', tag, attributes, children));
}

/** @param {string} name @param {Child[]} children */
export function div(name, ...children) {
	return html('div', { class: name }, ...children);
}

/** @param {string} name @param {Child[]} children */
export function span(name, ...children) {
	return html('span', { class: name }, ...children);
}

/**
 * @param {Child} label @param {string} title @param {(event: MouseEvent) => void} onclick
 * @param {Attributes} attributes
 */
export function button(label, title, onclick, attributes = {}) {
	return html('button', { title, onclick, ...attributes }, label);
}

/** @param {Element} container */
export function controlsIn(container) {
	return /** @type {HTMLElement[]} */ ([...container.querySelectorAll('button,input,select')]);
}

/**
 * Replaces the children of `container`, and keeps the keyboard's place among them.
 *
 * @param {Element} container @param {Child[]} children
 */
export function refill(container, ...children) {
	const place = controlsIn(container).findIndex((control) => control === document.activeElement);
	container.replaceChildren(...presentChildren(children));
	controlsIn(container)[place]?.focus({ preventScroll: true });
}

/** @param {string} name The id of an element of the page that is always there. */
export function part(name) {
	return /** @type {HTMLElement} */ (document.getElementById(name));
}

/**
 * Puts `element` at a point of the window, or beside it where there is no room.
 *
 * @param {HTMLElement} element @param {number} x @param {number} y
 * @param {number} above Where its lower edge goes, if it does not fit below `y`.
 */
export function placeAt(element, x, y, above) {
	element.style.left = '0';
	const { offsetWidth, offsetHeight } = element;
	const top = y + offsetHeight > innerHeight - 8 ? above - offsetHeight : y;
	element.style.left = `${Math.max(8, Math.min(x, innerWidth - offsetWidth - 8))}px`;
	element.style.top = `${Math.max(8, top)}px`;
}

/** @param {MouseEvent} event @param {Child[]} children None keeps those that it has. */
export function showTooltip(event, ...children) {
	const tooltip = part('tooltip');
	if (children.length) refill(tooltip, ...children);
	tooltip.hidden = false;
	placeAt(tooltip, event.clientX + 12, event.clientY + 20, event.clientY - 14);
}

export function hideTooltip() {
	part('tooltip').hidden = true;
}

/** @param {string} text Shown for a moment. */
export function toast(text) {
	refill(part('toast'), div('', text));
}
