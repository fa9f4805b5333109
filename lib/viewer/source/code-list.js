// SPDX-License-Identifier: GPL-2.0-only
// A list of lines or of instructions, with their figures in the margin. Only rows in view are made.
import { OLD_WEIGHT, WEIGHT } from '../data/boxes.js';
import { changeIn, shareText } from '../data/figures.js';
import { formatShare } from '../data/format.js';
import { model } from '../data/model.js';
import { chosenFunction } from '../data/place.js';
import { div, html, span } from '../ui/dom.js';
import { currentMeasures } from './measures.js';

export const CODE_ROW_HEIGHT = 20;
const SPARE_CODE_ROWS = 40;

/**
 * @typedef {object} MarginColumn
 * @property {string} label
 * @property {(cell: import('./measures.js').Cell) => number} weight For the heat.
 * @property {(cell: import('./measures.js').Cell) => string} text For a cell that has weight.
 */

/** @param {string} label @param {'self' | 'total'} part @param {number} side @returns {MarginColumn} */
function marginShare(label, part, side) {
	const scale = side === OLD_WEIGHT ? (model.comparison?.scale ?? 1) : 1;
	return {
		label,
		weight: (cell) => (cell[part][side] ?? 0) * scale,
		text: (cell) => shareText(cell[part][side], side),
	};
}

/** @param {boolean} hasBothSides Its rows can be compared. @returns {MarginColumn[]} */
export function marginColumns(hasBothSides) {
	if (model.comparison && hasBothSides) {
		const sides = [
			marginShare('Before', 'total', OLD_WEIGHT),
			marginShare('After', 'total', WEIGHT),
		];
		const symbol = chosenFunction();
		/** @param {import('./measures.js').Cell} cell */
		const text = ({ total }) => {
			const change = changeIn(total, symbol);
			return (change.significant ? '' : '~') + change.text;
		};
		return [...sides, { label: 'Change', weight: () => 0, text }];
	}
	const others = currentMeasures().flatMap(({ event, whole }, at) =>
		event
			? {
					label: event,
					weight: (/** @type {import('./measures.js').Cell} */ cell) =>
						cell.total[at] ?? 0,
					text: (/** @type {import('./measures.js').Cell} */ cell) =>
						formatShare(cell.total[at], whole),
				}
			: [],
	);
	return [marginShare('Self', 'self', WEIGHT), marginShare('Total', 'total', WEIGHT), ...others];
}

/** @template {import('./measures.js').Cell & {key: string}} Row */
export class CodeList {
	/** @type {Row[]} */
	rows = [];
	/** @type {MarginColumn[]} */
	columns = [];
	/** @type {number[]} The greatest weight in each of them. */
	peaks = [];
	/** @type {Row | undefined} */
	selected;
	/** @type {Set<Row>} Those that go with what is selected in the other list. */
	marked = new Set();
	/** Where it was scrolled to when its rows were made. */
	painted = 0;
	head = div('code-head');
	body = div('code-body');

	/**
	 * @param {string} id @param {string} label @param {(row: Row) => void} choose
	 * @param {(row: Row, at: number) => import('../ui/dom.js').Child[]} contentOf
	 * @param {(first: number, end: number) => Element} [overlay] For the rows that are made.
	 */
	constructor(id, label, choose, contentOf, overlay) {
		this.label = label;
		this.choose = choose;
		this.contentOf = contentOf;
		this.overlay = overlay;
		const attributes = { id, class: 'code', role: 'grid', tabindex: 0, 'aria-label': label };
		this.element = html(
			'div',
			{ ...attributes, onscroll: () => this.scrolled() },
			this.head,
			this.body,
		);
		new ResizeObserver(() => this.paint()).observe(this.element);
	}

	/** @param {Row[]} rows @param {MarginColumn[]} columns */
	fill(rows, columns) {
		const peaks = columns.map(({ weight }) =>
			rows.reduce((most, row) => Math.max(most, weight(row)), 0),
		);
		// Two columns of one event are on one scale.
		peaks.fill(Math.max(peaks[0], peaks[1]), 0, 2);
		Object.assign(this, { rows, columns, peaks });
		this.element.hidden = !rows.length;
		this.element.style.setProperty('--columns', `${columns.length}`);
		this.body.style.height = `${rows.length * CODE_ROW_HEIGHT}px`;
		const labels = columns.map(({ label }) =>
			html('span', { class: 'figure', title: label }, label),
		);
		this.head.replaceChildren(...labels, span('what', this.label));
	}

	/** @param {Row | undefined} row Brought to the middle, if it is out of view or with `always`. */
	reveal(row, always = false) {
		const { scrollTop, clientHeight } = this.element;
		const top = row ? this.rows.indexOf(row) * CODE_ROW_HEIGHT : 0;
		const room = clientHeight - this.head.offsetHeight - CODE_ROW_HEIGHT;
		if (always || (row && (top < scrollTop || top > scrollTop + room)))
			this.element.scrollTop = top - room / 2;
		this.paint();
	}

	/** @param {Row} row @param {number} at */
	rowElement(row, at) {
		const figures = this.columns.map(({ label, weight, text }, column) => {
			const hasFigure = label === 'Change' ? row.total.some(Boolean) : weight(row) > 0;
			const figure = span('figure', hasFigure && text(row));
			const heat = Math.sqrt(weight(row) / (this.peaks[column] || 1));
			figure.style.setProperty('--heat', heat.toFixed(2));
			return figure;
		});
		const attributes = {
			role: 'row',
			class: this.marked.has(row) && 'marked',
			'aria-selected': row === this.selected,
			// A drag selects text.
			onclick: () => getSelection()?.isCollapsed !== false && this.choose(row),
		};
		return html('div', attributes, ...figures, ...this.contentOf(row, at));
	}

	scrolled() {
		const distance = Math.abs(this.element.scrollTop - this.painted);
		if (distance > (SPARE_CODE_ROWS / 2) * CODE_ROW_HEIGHT) this.paint();
	}

	paint() {
		const { scrollTop, clientHeight } = this.element;
		this.painted = scrollTop;
		const first = Math.max(0, Math.floor(scrollTop / CODE_ROW_HEIGHT) - SPARE_CODE_ROWS);
		const end = first + Math.ceil(clientHeight / CODE_ROW_HEIGHT) + 2 * SPARE_CODE_ROWS;
		this.body.style.paddingTop = `${first * CODE_ROW_HEIGHT}px`;
		this.body.replaceChildren(
			...this.rows.slice(first, end).map((row, at) => this.rowElement(row, first + at)),
			this.overlay?.(first, end) ?? '',
		);
	}
}
