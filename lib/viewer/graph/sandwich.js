// SPDX-License-Identifier: GPL-2.0-only
// One function: its callers above, its callees below, and its hottest source lines.
import { WEIGHT } from '../data/boxes.js';
import { baseName } from '../data/format.js';
import { graphOf, model } from '../data/model.js';
import { chosenFunction } from '../data/place.js';
import { sourceLines } from '../data/queries.js';
import { remember } from '../data/remember.js';
import { setState, state } from '../data/state.js';
import { div, html, refill, span } from '../ui/dom.js';
import { heading } from '../ui/popup.js';
import { listedFunctions, shareCell } from '../ui/table-columns.js';
import { View } from '../ui/view.js';
import { toggleSort } from './graph-view.js';
import { Pane } from './pane.js';
import { paneSection, saveFolded, savePicture } from './save.js';

const MOST_LINES = 100;

/** @param {number} symbol @returns {Element | null} Null if it has none. */
function linesTable(symbol) {
	const lines = remember('lines', [model.fold, symbol], () => sourceLines(symbol));
	/** @param {number} weight */
	const cell = (weight) => shareCell(weight, WEIGHT, lines[0].total);
	const rows = lines.slice(0, MOST_LINES).map(({ file, line, self, total }) => {
		const name = baseName(file);
		const folder = span('muted', file.slice(0, -name.length));
		const source = html('td', { class: 'source', title: file }, `${name}:${line} `, folder);
		return html('tr', {}, cell(self), cell(total), source);
	});
	const side = model.comparison ? ' after' : '';
	const advice = model.profile.listings.length
		? 'Press l for the code'
		: 'Draw with --annotate for the code';
	const headers = [`Self${side}`, `Total${side}`, 'Source line'].map((label, at) =>
		html('th', { class: at < 2 && 'share' }, label, at === 2 && span('muted', ` · ${advice}`)),
	);
	const head = html('thead', {}, html('tr', {}, ...headers));
	return rows.length ? html('table', {}, head, html('tbody', {}, ...rows)) : null;
}

export class Sandwich extends View {
	callers = new Pane('callers', 'Callers');
	callees = new Pane('callees', 'Callees');
	lines = html('div', { id: 'lines', class: 'list' });
	element = div(
		'sandwich',
		this.callers.element,
		div('seam', heading('↑ Callers'), heading('↓ Callees')),
		this.callees.element,
		this.lines,
	);
	hint = 'Click a function for its callers and callees.';

	/** @param {import('../ui/table-view.js').TableView} table Stands beside it. */
	constructor(table) {
		super();
		this.table = table;
		this.elements = [...table.elements, this.element];
	}

	/** The function is named in the state, so that no later change puts another in its place. */
	settle() {
		const symbol = !state.fn && (chosenFunction() || listedFunctions()[0]);
		if (symbol) state.fn = model.symbols.name[symbol];
	}

	draw() {
		this.table.draw();
		const symbol = this.table.current;
		this.element.hidden = !symbol;
		if (!symbol) return;
		const lines = linesTable(symbol);
		this.lines.hidden = !lines;
		refill(this.lines, lines);
		this.callers.show(graphOf(symbol, true), false);
		this.callees.show(graphOf(symbol, false), true);
	}

	/** The graph that has the selection, unless the list has it. */
	half() {
		return this.table.current
			? [this.callers, this.callees].find(({ key }) => key === state.half)
			: undefined;
	}

	subject() {
		return (this.half() ?? this.table).subject();
	}

	/** @returns {import('../ui/view.js').Actions} */
	actions() {
		const { move, jump, visitMatch } = this.table.actions();
		const half = this.half()?.actions();
		if (!half) return { move, jump, visitMatch, sort: toggleSort };
		const leave = () => setState({ half: '', halfsel: '' }, 'select');
		return { ...half, visitMatch, sort: toggleSort, escape: half.escape ?? leave };
	}

	/** @returns {ReturnType<View['saves']>} */
	saves() {
		const { callers, callees } = this;
		const name = model.symbols.name[this.table.current];
		const sections = () => [
			paneSection(callers, `Callers of ${name}`),
			paneSection(callees, `Callees of ${name}`),
		];
		if (!this.table.current) return [];
		return [
			['Save as a static SVG', () => savePicture(this, sections())],
			['Save the callers as folded text', () => saveFolded(callers, '-callers')],
			['Save the callees as folded text', () => saveFolded(callees, '-callees')],
		];
	}
}
