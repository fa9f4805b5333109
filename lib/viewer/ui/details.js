// SPDX-License-Identifier: GPL-2.0-only
// What is said about one frame or function, and what can be done with it.
import { WEIGHT, describeBox, lineageOf, selfOf, totalOf } from '../data/boxes.js';
import { inliningText } from '../data/colours.js';
import { baseText, figureRows } from '../data/figures.js';
import { baseName, formatShare } from '../data/format.js';
import { escapePattern } from '../data/matches.js';
import { imagePath, model } from '../data/model.js';
import { chosenFunction, functionPatch } from '../data/place.js';
import { functionSums } from '../data/queries.js';
import { shortName } from '../data/short-name.js';
import { STEP_VERBS, addStep, setState, state } from '../data/state.js';
import { outerScope } from '../data/steps.js';
import { imageOfFrame } from '../data/symbols.js';
import { picture } from '../graph/picture.js';
import { button, div, html, part, refill, span, toast } from './dom.js';
import { menuItem, openPopup, popupButton } from './popup.js';

/**
 * @typedef {object} Subject
 * @property {number} symbol
 * @property {number} frame 0 for a root frame.
 * @property {number} traits
 * @property {number[]} total
 * @property {number[]} self
 * @property {number} zoomed The weight of the zoomed frame, if this is within one.
 * @property {number[]} stack Symbols, callers first; none for a function as a whole.
 */

/** @type {Subject | null} */
let selectedSubject = null;

/**
 * @param {import('../data/boxes.js').Graph} graph @param {import('../data/boxes.js').Box} box
 * @param {import('../data/boxes.js').Box} zoomed @returns {Subject}
 */
export function subjectOfBox(graph, box, zoomed) {
	const stack = lineageOf(box).map(({ symbol }) => symbol);
	return {
		symbol: box.symbol,
		frame: describeBox(graph, box).frame,
		traits: box.traits,
		total: totalOf(graph, box),
		self: selfOf(graph, box),
		zoomed: zoomed.symbol && box.depth > zoomed.depth ? totalOf(graph, zoomed)[WEIGHT] : 0,
		stack: graph.upward ? stack.reverse() : stack,
	};
}

/** @param {number} symbol @returns {Subject} */
export function subjectOfSymbol(symbol) {
	const { sums } = functionSums();
	const [total, self] = [
		sums.map((sum) => sum.total[symbol]),
		sums.map((sum) => sum.self[symbol]),
	];
	const { frame, traits } = model.symbols;
	return {
		symbol,
		frame: frame[symbol],
		traits: traits[symbol],
		total,
		self,
		zoomed: 0,
		stack: [],
	};
}

/** @param {Subject} subject @param {(path: string) => string} spell */
function placeText({ symbol, frame, traits, stack }, spell) {
	if (!frame) return '';
	const { frames, images, strings } = model.profile;
	const isOne = stack.length > 0;
	if (!isOne && model.symbols.scattered.has(symbol)) return 'in several images';
	const file = spell(strings[frames.file[frame]]);
	const words = [
		spell(imagePath(frame)),
		['', 'kernel', 'JIT'][images.kind[imageOfFrame(model.profile, frame)]],
		file && isOne ? `${file}:${frames.line[frame]}` : file,
		inliningText(traits),
	];
	return words.filter(Boolean).join(' · ');
}

/** @param {Subject} subject @returns {string[][]} Rows of a label, a share and more. */
function figuresOf(subject) {
	const { total, zoomed } = subject;
	const rows = figureRows(subject);
	if (!zoomed || model.comparison) return rows;
	return [
		...rows,
		[state.view ? 'Of this graph' : 'Of zoomed', formatShare(total[WEIGHT], zoomed)],
	];
}

/** @param {Subject} subject For a tooltip. */
export function subjectCard(subject) {
	const rows = figuresOf(subject).map((row) =>
		html('tr', {}, ...row.map((text) => html('td', {}, text))),
	);
	return [
		div('name', model.symbols.whole[subject.symbol]),
		div(
			'muted',
			placeText(subject, (path) => path),
		),
		html('table', {}, ...rows),
		div('muted base', baseText()),
		div('', picture.extras.get(model.symbols.whole[subject.symbol])?.note),
	];
}

/** @param {string} text @param {string} what */
export async function copyText(text, what) {
	try {
		await navigator.clipboard.writeText(text);
		toast(`Copied the ${what}`);
	} catch {
		// A page that came by plain HTTP has no clipboard.
		const field = html('textarea', { rows: 6, cols: 60, readonly: true }, text);
		openPopup(
			() => [html('p', {}, `Press Ctrl-C to copy the ${what}.`), field],
			part('footer').getBoundingClientRect(),
		);
		field.select();
	}
}

/** @typedef {[label: string, action: () => void, key: string]} MenuEntry */

/**
 * @param {import('../data/state.js').Step[1]} target @param {string} value
 * @param {string} called @param {string} keys For focus, hide and drop.
 * @returns {MenuEntry[]}
 */
export function stepEntries(target, value, called, keys = '') {
	const labels = [`Focus on ${called}`, `Hide ${called}`, `Drop samples with ${called}`];
	return STEP_VERBS.map((verb, at) => [
		labels[at],
		() => addStep([verb, target, value]),
		keys[at],
	]);
}

/** @returns {MenuEntry[][]} In groups. */
export function selectionActions() {
	if (!selectedSubject) return [];
	const { symbol, frame, stack } = selectedSubject;
	const { symbols, profile } = model;
	const name = profile.strings[profile.functions.name[profile.frames.function[frame]]];
	const [path, scope] = [imagePath(frame), outerScope(name)];
	const stackText = () =>
		stack.flatMap((each) => (each ? `${symbols.whole[each]}\n` : [])).join('');
	/** @type {MenuEntry[]} */
	const general = [
		['Show callers and callees', () => openSandwich(symbol), 's'],
		['Search for it', () => setState({ s: `^${escapePattern(symbols.name[symbol])}$` }), '*'],
		['Copy name', () => copyText(symbols.whole[symbol], 'name'), 'c'],
		['Copy stack', () => copyText(stackText(), 'stack'), 'C'],
	];
	const link = picture.extras.get(symbols.whole[symbol])?.link;
	const [target, value] = state.short
		? /** @type {const} */ (['short', shortName(name)])
		: /** @type {const} */ (['function', name]);
	return [
		link
			? [['Follow its link', () => html('a', { href: link, target: '_top' }).click(), '']]
			: [],
		frame && profile.listings.length
			? [['Show source and instructions', () => openSource(symbol), 'l']]
			: [],
		general.slice(frame ? 0 : 1, stack.length ? 4 : 3),
		frame ? stepEntries(target, value, 'this function', 'fhd') : [],
		scope ? stepEntries('scope', scope, `namespace ${scope}`) : [],
		path ? stepEntries('image', path, baseName(path), 'FHD') : [],
	];
}

/** @param {number} symbol */
export function openSandwich(symbol) {
	setState({ view: 'sandwich', ...functionPatch(symbol) });
}

/** @param {number} symbol */
export function openSource(symbol) {
	setState({ view: 'source', ...functionPatch(symbol) });
}

function actionsMenu() {
	return selectionActions().map(
		(group) => group.length > 0 && div('group', ...group.map((item) => menuItem(...item))),
	);
}

/** @param {MouseEvent} event A right click, which has made a selection. */
export function openActions(event) {
	event.preventDefault();
	openPopup(actionsMenu, new DOMRect(event.clientX, event.clientY), 'actions');
}

/** @param {Subject | null} subject Fills the footer with it. */
export function showSelection(subject) {
	selectedSubject = subject;
	model.selected = subject?.symbol ?? 0;
	part('footer').classList.toggle('selecting', !!subject);
	if (!subject) return refill(part('selection'));
	const figures = figuresOf(subject).map(([label, share, ...more]) =>
		span(
			'',
			span('muted', `${label} `),
			html('b', {}, share),
			span(/change/i.test(label) ? '' : 'more', ` ${more.filter(Boolean).join(' · ')}`),
		),
	);
	const name = model.symbols.whole[subject.symbol];
	const offersSandwich =
		subject.frame > 0 && !(state.view === 'sandwich' && chosenFunction() === subject.symbol);
	refill(
		part('selection'),
		div(
			'lines',
			div(
				'line',
				html('span', { class: 'name', title: name }, name),
				span('muted', placeText(subject, baseName)),
			),
			div('line figures', ...figures, span('muted base', baseText())),
		),
		offersSandwich &&
			button(
				'Callers and callees',
				'Of this function, merged (s)',
				() => openSandwich(subject.symbol),
				{ class: 'wide' },
			),
		popupButton('actions', 'Actions', 'Copy, focus, hide or drop (a)', actionsMenu),
	);
}
