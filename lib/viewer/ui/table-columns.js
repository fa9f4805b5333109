// SPDX-License-Identifier: GPL-2.0-only
// The columns of the table of functions, and the order of its rows.
import { OLD_WEIGHT, WEIGHT } from '../data/boxes.js';
import { areColoursSwapped, briefWeight, changeIn, shareText } from '../data/figures.js';
import { baseName, formatShare } from '../data/format.js';
import { peakOf } from '../data/lists.js';
import { imagePath, model } from '../data/model.js';
import { functionSums } from '../data/queries.js';
import { remember } from '../data/remember.js';
import { shortName } from '../data/short-name.js';
import { state } from '../data/state.js';
import { compareText } from '../data/symbols.js';
import { amountFill, frameFill, swatch } from '../graph/fills.js';
import { html, span } from './dom.js';

/**
 * @typedef {object} Column
 * @property {string} id @property {string} label @property {string} kind Its class.
 * @property {(symbol: number, isReversed: boolean) => number | string} key Numbers are sorted
 *   down, text up.
 * @property {(symbol: number) => string} text As it is saved.
 * @property {(symbol: number) => Element} cell
 */

/** @param {number} weight @param {number} side As for shareText(). @param {number} most What fills the meter. */
export function shareCell(weight, side, most) {
	const cell = html(
		'td',
		{ class: weight ? 'share' : 'share zero' },
		span('muted', briefWeight(weight)),
		span('percent', shareText(weight, side)),
	);
	cell.style.setProperty('--share', formatShare(weight, most));
	return cell;
}

/** @param {string} id @param {string} label @param {'self' | 'total'} part @returns {Column} */
function weightColumn(id, label, part, side = WEIGHT, kind = 'share') {
	const weights = functionSums().sums[side][part];
	const most = peakOf(weights);
	return {
		id,
		label,
		kind,
		key: (symbol) => weights[symbol],
		text: (symbol) =>
			`${briefWeight(weights[symbol])} ${shareText(weights[symbol], side).padStart(7)}`,
		cell: (symbol) => shareCell(weights[symbol], side, most),
	};
}

/** @param {'self' | 'total'} part @param {string} label @returns {Column} */
function changeColumn(part, label) {
	const { sums } = functionSums();
	/** @param {number} symbol */
	const change = (symbol) =>
		changeIn(
			sums.map((sum) => sum[part][symbol]),
			symbol,
			part,
		);
	return {
		id: part,
		label,
		kind: 'change',
		// What grew, what shrank, and then noise, each by size. Reversed, what shrank leads.
		key(symbol, isReversed) {
			const { share, significant } = change(symbol);
			const tier = !significant ? 0 : share > 0 !== isReversed ? 4 : 2;
			// Rounded, so that a caller which changed only by its callee ties with it.
			return (tier + Math.fround(Math.atan(Math.abs(share)))) * (isReversed ? -1 : 1);
		},
		text: (symbol) => change(symbol).text + (change(symbol).significant ? ' ' : '~'),
		cell(symbol) {
			const { share, significant, text } = change(symbol);
			const hue = !significant ? 'muted' : share > 0 !== areColoursSwapped() ? 'red' : 'blue';
			return html(
				'td',
				{ class: `change ${hue}`, title: !significant && 'Within noise' },
				text,
			);
		},
	};
}

/** @returns {Column} */
function nameColumn() {
	const { sums } = functionSums();
	const longest = state.view === 'sandwich' || innerWidth < 700 ? 30 : 90;
	/** @param {number} symbol */
	const name = (symbol) => model.symbols.name[symbol];
	/** @param {number} symbol */
	const cell = (symbol) =>
		html(
			'td',
			{ class: 'name', title: name(symbol) },
			swatch(
				amountFill(
					sums.map(({ total }) => total[symbol]),
					symbol,
				) || frameFill(symbol),
			),
			name(symbol).length > longest ? shortName(name(symbol)) : name(symbol),
		);
	return { id: 'name', label: 'Function', kind: 'name', key: name, text: name, cell };
}

/** @returns {Column} */
function imageColumn() {
	const { scattered, frame } = model.symbols;
	/** @param {number} symbol */
	const text = (symbol) =>
		scattered.has(symbol) ? '(several)' : baseName(imagePath(frame[symbol]));
	/** @param {number} symbol */
	const cell = (symbol) => html('td', { class: 'muted' }, text(symbol));
	return { id: 'image', label: 'Image', kind: 'image extra', key: text, text, cell };
}

/** @returns {Column[]} Those of the kind "extra" are left out where there is little room. */
export function tableColumns() {
	const figures = model.comparison
		? [
				changeColumn('self', 'Self change'),
				changeColumn('total', 'Total change'),
				weightColumn('before', 'Total before', 'total', OLD_WEIGHT, 'share extra'),
				weightColumn('after', 'Total after', 'total', WEIGHT, 'share extra'),
			]
		: [weightColumn('self', 'Self', 'self'), weightColumn('total', 'Total', 'total')];
	const columns = [
		...figures,
		nameColumn(),
		...(model.profile.images.path.some(Boolean) ? [imageColumn()] : []),
	];
	return columns.filter(({ kind }) => state.view !== 'sandwich' || !kind.includes('extra'));
}

/** @param {Column[]} columns */
export function tableOrder(columns) {
	const chosen = columns.find(({ id }) => state.order.endsWith(id));
	return {
		sorter: chosen ?? columns[model.comparison ? 1 : 0],
		isReversed: !!chosen && state.order[0] === '-',
	};
}

/** @returns {number[]} The symbols that pass the search, in order. */
export function listedFunctions() {
	const { sorter, isReversed } = tableOrder(tableColumns());
	const sorted = remember('sorted', [model.fold, sorter.id, isReversed], () => {
		const { functions, sums } = functionSums();
		const { total } = sums[WEIGHT];
		// Of a chain of calls that changed alike, the innermost is the cause.
		const tie = sorter.kind === 'change' ? -1 : 1;
		const keyed = functions.map((symbol) => ({ symbol, key: sorter.key(symbol, isReversed) }));
		keyed.sort(({ key: a, symbol: x }, { key: b, symbol: y }) => {
			const order = typeof a === 'string' ? compareText(a, `${b}`) : +b - a;
			return (isReversed ? -order : order) || tie * (total[y] - total[x] || x - y);
		});
		return keyed.map(({ symbol }) => symbol);
	});
	const { matches } = model;
	return remember('rows', [sorted, matches], () =>
		sorted.filter((symbol) => !matches || matches[symbol]),
	);
}

/** @param {number[]} rows @returns {string[]} Lines, with the columns aligned and the names last. */
export function tableLines(rows) {
	const columns = tableColumns().sort((a, b) => +(a.id === 'name') - +(b.id === 'name'));
	const padded = columns.map(({ id, label, text }) => {
		const texts = [label, ...rows.map(text)];
		const width = texts.reduce((most, { length }) => Math.max(most, length), 0);
		return id === 'name' ? texts : texts.map((each) => each.padStart(width));
	});
	return padded[0].map((_, line) => padded.map((texts) => texts[line]).join('  '));
}
