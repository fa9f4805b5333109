// SPDX-License-Identifier: GPL-2.0-only
// One function: its callers above, its callees below, and its hottest source lines.
import { WEIGHT } from '../data/boxes.js';
import { div, html, refill, span } from '../ui/dom.js';
import { baseName } from '../data/format.js';
import { graphOf, model, remember } from '../data/model.js';
import { Pane } from './pane.js';
import { heading } from '../ui/popup.js';
import { sourceLines } from '../data/queries.js';
import { shareCell } from '../ui/table.js';

const MOST_LINES = 100;

export class Sandwich {
	callers = new Pane('callers', graphOf(0, false), 'Callers');
	callees = new Pane('callees', graphOf(0, false), 'Callees');
	lines = html('div', { id: 'lines', class: 'list' });
	element = div(
		'sandwich',
		this.callers.element,
		div('seam', heading('↑ Callers'), heading('↓ Callees')),
		this.callees.element,
		this.lines,
	);

	/** @param {number} symbol */
	update(symbol) {
		this.element.hidden = !symbol;
		if (!symbol) return;
		const lines = remember('lines', [model.fold, symbol], () => sourceLines(symbol));
		/** @param {number} weight */
		const cell = (weight) => shareCell(weight, model.all[WEIGHT], lines[0].total);
		const rows = lines.slice(0, MOST_LINES).map(({ file, line, self, total }) => {
			const name = baseName(file);
			const folder = span('muted', file.slice(0, -name.length));
			return html(
				'tr',
				{},
				cell(self),
				cell(total),
				html('td', { class: 'source', title: file }, `${name}:${line} `, folder),
			);
		});
		const headers = ['Self', 'Total', 'Source line'].map((label, at) =>
			html('th', { class: at < 2 && 'share' }, label),
		);
		this.lines.hidden = !rows.length;
		refill(
			this.lines,
			html(
				'table',
				{},
				html('thead', {}, html('tr', {}, ...headers)),
				html('tbody', {}, ...rows),
			),
		);
		if (symbol !== this.callees.graph.root.symbol)
			this.callers.cursor = this.callees.cursor = null;
		this.callers.show(graphOf(symbol, true), false);
		this.callees.show(graphOf(symbol, false), true);
	}
}
