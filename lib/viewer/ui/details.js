// SPDX-License-Identifier: GPL-2.0-only
// What is said about one frame or function, and what can be done with it.
import { OLD_WEIGHT, WEIGHT, describeBox, lineageOf, selfOf, totalOf } from '../data/boxes.js';
import { inliningText } from '../data/colours.js';
import { button, div, html, part, refill, span, toast } from './dom.js';
import { baseName, formatChange, formatCount, formatFraction, formatShare } from '../data/format.js';
import {
	changeIn,
	countOf,
	formatSamples,
	formatWeight,
	hasWeights,
	imagePath,
	model,
	setting,
} from '../data/model.js';
import { picture } from '../graph/picture.js';
import { menuItem, openPopup, popupButton } from './popup.js';
import { functionSums } from '../data/queries.js';
import { shortName } from '../data/short-name.js';
import { parseSteps, setState, setSteps, state } from '../data/state.js';
import { imageOfFrame } from '../data/symbols.js';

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

/** @param {number[]} amounts */
export function samplesText(amounts) {
	const count = formatSamples(amounts);
	return `${count} ${setting('countname', count === '1' ? 'sample' : 'samples')}`;
}

/** @param {import('../data/boxes.js').Graph} graph @param {import('../data/boxes.js').Box} box */
export function frameTitle(graph, box) {
	const total = totalOf(graph, box);
	const { all, filled } = model;
	const factor = +setting('factor', '1');
	const number = (countOf(total) * factor) / (box.symbol ? 1 : filled);
	const hasFractions = factor % 1 || model.profile.events.decimals[model.event];
	const count = hasFractions ? formatFraction(number) : formatCount(number, 0);
	// To flamegraph.pl, --negate says that the two counts of its text are swapped.
	const { settings, facts } = model.profile;
	const sign = settings.has('negate') && !facts.has('baseline') && !state.versus ? -1 : 1;
	const share = box.symbol
		? formatShare((total[WEIGHT] / (all[WEIGHT] || 1)) * filled, 1)
		: '100%';
	const change =
		model.isDifference && box.symbol
			? `; ${formatChange(sign * changeIn(total).share * filled, 1)}`
			: '';
	return `${model.symbols.name[box.symbol]} (${count} ${setting('countname', 'samples')}, ${share}${change})`;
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
function figuresOf({ total, self, zoomed }) {
	/** @param {string} label @param {number[]} amounts @param {number} whole */
	const row = (label, amounts, whole) => [
		label,
		formatShare(amounts[WEIGHT], whole),
		samplesText(amounts),
		hasWeights() ? formatWeight(amounts[WEIGHT]) : '',
	];
	/** @param {string} label @param {number[]} amounts */
	function changeRow(label, amounts) {
		const { share, significant } = changeIn(amounts);
		return [label, formatChange(share, 1), share && !significant ? 'within noise' : ''];
	}
	const { all } = model;
	if (model.isDifference) {
		const sides = [
			row('Before', total.slice(OLD_WEIGHT), all[OLD_WEIGHT]),
			row('After', total, all[WEIGHT]),
		];
		return [...sides, changeRow('Change', total), changeRow('Self change', self)];
	}
	const rows = [row('Total', total, all[WEIGHT]), row('Self', self, all[WEIGHT])];
	return zoomed
		? [
				...rows,
				[state.view ? 'Of this graph' : 'Of zoomed', formatShare(total[WEIGHT], zoomed)],
			]
		: rows;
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

/** @returns {[label: string, action: () => void, key: string][][]} In groups. */
export function selectionActions() {
	if (!selectedSubject) return [];
	const { symbol, frame, stack } = selectedSubject;
	const { symbols, profile } = model;
	const name = profile.strings[profile.functions.name[profile.frames.function[frame]]];
	const path = imagePath(frame);
	const stackText = () =>
		stack.flatMap((each) => (each ? `${symbols.whole[each]}\n` : [])).join('');
	const pattern = `^${symbols.name[symbol].replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`;

	/**
	 * @param {import('../data/state.js').Step[1]} target @param {string} value
	 * @param {string} called @param {string} keys
	 * @returns {[string, () => void, string][]}
	 */
	function steps(target, value, called, keys) {
		const labels = [`Focus on ${called}`, `Hide ${called}`, `Drop samples with ${called}`];
		return /** @type {const} */ (['focus', 'hide', 'drop']).map((verb, at) => {
			const others = parseSteps(state.steps).filter(
				(step) => `${step}` !== `${[verb, target, value]}`,
			);
			return [labels[at], () => setSteps([...others, [verb, target, value]]), keys[at]];
		});
	}

	/** @type {[string, () => void, string][]} */
	const general = [
		['Show callers and callees', () => openSandwich(symbol), 's'],
		['Search for it', () => setState({ s: pattern }), '*'],
		['Copy name', () => copyText(symbols.whole[symbol], 'name'), 'c'],
		['Copy stack', () => copyText(stackText(), 'stack'), 'C'],
	];
	const link = picture.extras.get(symbols.whole[symbol])?.link;
	return [
		link
			? [['Follow its link', () => html('a', { href: link, target: '_top' }).click(), '']]
			: [],
		general.slice(frame ? 0 : 1, stack.length ? 4 : 3),
		frame
			? steps(
					state.short ? 'short' : 'function',
					state.short ? shortName(name) : name,
					'this function',
					'fhd',
				)
			: [],
		path ? steps('image', path, baseName(path), 'FHD') : [],
	];
}

/** @param {number} symbol */
export function openSandwich(symbol, replace = false) {
	setState(
		{ view: 'sandwich', fn: model.symbols.name[symbol], callers: '', callees: '' },
		replace,
	);
}

function actionsMenu() {
	return selectionActions().map(
		(group) => group.length > 0 && div('group', ...group.map((item) => menuItem(...item))),
	);
}

/** @param {DOMRect} anchor */
export function openActions(anchor) {
	openPopup(actionsMenu, anchor);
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
			` ${more.filter(Boolean).join(' · ')}`,
		),
	);
	const name = model.symbols.whole[subject.symbol];
	const offersSandwich =
		subject.frame > 0 &&
		!(state.view === 'sandwich' && state.fn === model.symbols.name[subject.symbol]);
	refill(
		part('selection'),
		div(
			'lines',
			div(
				'line',
				html('span', { class: 'name', title: name }, name),
				span('muted', placeText(subject, baseName)),
			),
			div('line figures', ...figures),
		),
		offersSandwich &&
			button('Callers and callees', 'Of this function, merged (s)', () =>
				openSandwich(subject.symbol),
			),
		popupButton('actions', 'Actions', 'Copy, focus, hide or drop (a)', actionsMenu),
	);
}
