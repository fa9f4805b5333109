// SPDX-License-Identifier: GPL-2.0-only
// The table of functions. The search filters it, and rows are added as it is scrolled.
import { OLD_WEIGHT, WEIGHT } from '../data/boxes.js';
import { openActions, openSandwich, subjectOfSymbol } from './details.js';
import { button, div, html, refill, span } from './dom.js';
import { amountFill, frameFill, swatch } from '../graph/fills.js';
import { baseName, formatChange, formatShare } from '../data/format.js';
import { briefWeight, changeIn, imagePath, model, remember } from '../data/model.js';
import { functionSums } from '../data/queries.js';
import { shortName } from '../data/short-name.js';
import { setState, state } from '../data/state.js';
import { compareText } from '../data/symbols.js';

const ROWS_AT_A_TIME = 80;

/**
 * @typedef {object} Column
 * @property {string} id @property {string} label @property {string} kind Its class.
 * @property {(symbol: number) => number | string} key Numbers are sorted down, text up.
 * @property {(symbol: number) => Element} cell
 */

/** @param {number} weight @param {number} whole @param {number} most What fills the meter. */
export function shareCell(weight, whole, most) {
	const share = formatShare(weight, whole);
	const cell = html(
		'td',
		{ class: weight ? 'share' : 'share zero' },
		span('muted', briefWeight(weight)),
		span('percent', share),
	);
	cell.style.setProperty('--share', formatShare(weight, most));
	return cell;
}

/** @returns {Column[]} The first is the one that sorts by default. */
function tableColumns() {
	const { sums } = functionSums();
	const { symbols, all } = model;

	/** @param {string} id @param {string} label @param {'self' | 'total'} part @param {number} from @returns {Column} */
	function weightColumn(id, label, part, from) {
		const most = sums[from][part].reduce((a, b) => Math.max(a, b));
		/** @param {number} symbol */
		const key = (symbol) => sums[from][part][symbol];
		return {
			id,
			label,
			kind: 'share',
			key,
			cell: (symbol) => shareCell(key(symbol), all[from], most),
		};
	}

	/** @param {'self' | 'total'} part @param {string} label @returns {Column} */
	function changeColumn(part, label) {
		/** @param {number} symbol */
		const change = (symbol) => changeIn(sums.map((sum) => sum[part][symbol]));
		/** By size, with all that is more than noise first, and growth before its mirror image. @param {number} symbol */
		function key(symbol) {
			const { share, significant } = change(symbol);
			return Math.atan(Math.abs(share + 1e-12)) + (significant ? 2 : 0);
		}
		/** @param {number} symbol */
		function cell(symbol) {
			const { share, significant } = change(symbol);
			const kind = !significant ? 'muted' : share > 0 ? 'grew' : 'shrank';
			return html(
				'td',
				{ class: `change ${kind}`, title: !significant && 'Within noise' },
				formatChange(share, 1),
			);
		}
		return { id: part, label, kind: 'change', key, cell };
	}

	/** @param {number} symbol */
	const image = (symbol) =>
		symbols.scattered.has(symbol) ? '(several)' : baseName(imagePath(symbols.frame[symbol]));
	/** @param {number} symbol */
	const name = (symbol) => symbols.name[symbol];
	const longest = state.view === 'sandwich' ? 30 : 90;
	const figures = model.isDifference
		? [
				changeColumn('self', 'Self change'),
				changeColumn('total', 'Total change'),
				{
					...weightColumn('before', 'Total before', 'total', OLD_WEIGHT),
					kind: 'share extra',
				},
				{ ...weightColumn('after', 'Total after', 'total', WEIGHT), kind: 'share extra' },
			]
		: [
				weightColumn('self', 'Self', 'self', WEIGHT),
				weightColumn('total', 'Total', 'total', WEIGHT),
			];
	/** @type {Column[]} */
	const columns = [
		...figures,
		{
			id: 'name',
			label: 'Function',
			kind: 'name',
			key: name,
			cell: (symbol) =>
				html(
					'td',
					{ class: 'name', title: name(symbol) },
					swatch(amountFill(sums.map(({ total }) => total[symbol])) || frameFill(symbol)),
					name(symbol).length > longest ? shortName(name(symbol)) : name(symbol),
				),
		},
		{
			id: 'image',
			label: 'Image',
			kind: 'image extra',
			key: image,
			cell: (symbol) => html('td', { class: 'muted' }, image(symbol)),
		},
	];
	return columns.filter(
		({ id, kind }) =>
			!(kind.includes('extra') && state.view === 'sandwich') &&
			(id !== 'image' || model.profile.images.path.some(Boolean)),
	);
}

export class FunctionTable {
	/** @type {number[]} The symbols that pass the filter, in order. */
	rows = [];
	/** @type {Column[]} */
	columns = [];
	/** The symbol of state.fn, or of the first row. */
	current = 0;
	head = html('tr');
	body = html('tbody');
	none = div('empty', 'No function matches.');
	element = html(
		'div',
		{
			id: 'functions',
			class: 'list',
			tabindex: 0,
			'aria-label': 'Functions',
			onscroll: () => this.scrolled(),
		},
		html('table', {}, html('thead', {}, this.head), this.body),
		this.none,
	);

	update() {
		const columns = (this.columns = tableColumns());
		const sorter = columns.find(({ id }) => state.order.endsWith(id)) ?? columns[0];
		const isReversed = state.order[0] === '-';
		const sorted = remember('sorted', [model.fold, sorter.id, isReversed], () => {
			const { functions, sums } = functionSums();
			const { total } = sums[WEIGHT];
			const keyed = functions.map((symbol) => ({ symbol, key: sorter.key(symbol) }));
			keyed.sort(({ key: a, symbol: x }, { key: b, symbol: y }) => {
				const order = typeof a === 'string' ? compareText(a, `${b}`) : +b - a;
				return (isReversed ? -order : order) || total[y] - total[x];
			});
			return keyed.map(({ symbol }) => symbol);
		});
		const { matches, symbols } = model;
		const rows = remember('rows', [sorted, matches], () =>
			sorted.filter((symbol) => !matches || matches[symbol]),
		);
		const named =
			symbols.ofName.get(state.fn) ?? (state.fn ? symbols.whole.lastIndexOf(state.fn) : 0);
		const wanted = named > 0 && sorted.includes(named) ? named : 0;
		const previous = this.current;
		this.current = wanted || (state.view === 'sandwich' && rows[0]) || 0;

		const headers = columns.map(({ id, label, kind }) => {
			const isSorter = id === sorter.id;
			const isUp = isReversed !== /name|image/.test(id);
			const sort = () => setState({ order: isSorter && !isReversed ? `-${id}` : id });
			const attributes = {
				class: kind,
				'aria-sort': !isSorter ? 'none' : isUp ? 'ascending' : 'descending',
			};
			return html('th', attributes, button(label, 'Sort by this', sort));
		});
		refill(this.head, ...headers);
		const place = rows.indexOf(this.current);
		const isSame = rows === this.rows;
		const count = isSame ? this.body.children.length : 0;
		this.rows = rows;
		this.none.hidden = rows.length > 0;
		const { scrollTop } = this.element;
		this.body.replaceChildren();
		this.extend(Math.max(count, place < 1000 ? place + 20 : 0, ROWS_AT_A_TIME));
		this.element.scrollTop = isSame ? scrollTop : 0;
		if (previous !== this.current || state.view === 'sandwich')
			this.body.children[place]?.scrollIntoView({ block: 'nearest' });
	}

	/** @param {number} count */
	extend(count) {
		for (const symbol of this.rows.slice(this.body.children.length, count)) {
			/** @param {MouseEvent} event */
			const oncontextmenu = (event) => {
				event.preventDefault();
				this.select(symbol);
				openActions(new DOMRect(event.clientX, event.clientY));
			};
			const attributes = {
				'aria-selected': symbol === this.current,
				onclick: () => openSandwich(symbol),
				oncontextmenu,
			};
			this.body.append(
				html('tr', attributes, ...this.columns.map(({ cell }) => cell(symbol))),
			);
		}
	}

	scrolled() {
		const { scrollTop, scrollHeight, clientHeight } = this.element;
		if (scrollHeight - scrollTop < 1.5 * clientHeight)
			this.extend(this.body.children.length + ROWS_AT_A_TIME);
	}

	/** @param {number} symbol */
	select(symbol) {
		setState({ fn: model.symbols.name[symbol], callers: '', callees: '' }, true);
	}

	/** @param {string} direction */
	move(direction) {
		const step = direction === 'Down' ? 1 : direction === 'Up' ? -1 : 0;
		const next = step && this.rows[this.rows.indexOf(this.current) + step];
		if (next) this.select(next);
	}

	subject() {
		return this.current ? subjectOfSymbol(this.current) : null;
	}
}
