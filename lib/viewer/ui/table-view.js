// SPDX-License-Identifier: GPL-2.0-only
// The table of functions. The search filters it, and rows are added as it is scrolled.
import { clampTo, nextOf } from '../data/lists.js';
import { model } from '../data/model.js';
import { chosenFunction, functionPatch } from '../data/place.js';
import { AMENDMENT, setState, state } from '../data/state.js';
import { download, noticeTexts, storyLines } from '../graph/save.js';
import { openActions, openSandwich, subjectOfSymbol } from './details.js';
import { button, div, html, refill } from './dom.js';
import { listedFunctions, tableColumns, tableLines, tableOrder } from './table-columns.js';
import { View } from './view.js';

const ROWS_AT_A_TIME = 80;
const TABLE_ROW_HEIGHT = 24;
/** To reach a row that is further from those drawn, the table starts afresh near it. */
const MOST_ROWS_SKIPPED = 1000;

export class TableView extends View {
	/** @type {number[]} The symbols that pass the filter, in order. */
	rows = [];
	/** The first of them that is drawn. */
	first = 0;
	/** @type {import('./table-columns.js').Column[]} */
	columns = [];
	/** The selected symbol, or 0. */
	current = 0;
	/** What `rows` were drawn from. */
	drawn = { names: model.symbols.name, steps: state.steps };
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
			onkeyup: ({ key }) => key === 'Tab' && setState({ half: '', halfsel: '' }, 'select'),
		},
		html('table', {}, html('thead', {}, this.head), this.body),
		this.none,
	);
	elements = [this.element];
	hint = 'Click a function for its callers and callees. Right-click it to reshape the profile.';
	hasFrames = false;

	/** When a step takes the selected row away, the next one that is left is selected. */
	settle() {
		const { names, steps } = this.drawn;
		const at = this.rows.indexOf(this.current);
		if (at < 0 || steps === state.steps) return;
		const listed = new Set(listedFunctions());
		const others = [...this.rows.slice(at), ...this.rows.slice(0, at).reverse()];
		const next = others
			.map((symbol) => model.symbols.ofName.get(names[symbol]) ?? 0)
			.find((symbol) => listed.has(symbol));
		if (next) state.fn = model.symbols.name[next];
	}

	drawHead() {
		const { sorter, isReversed } = tableOrder(this.columns);
		const headers = this.columns.map(({ id, label, kind }) => {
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
	}

	draw() {
		const { element, body } = this;
		const [rows, current] = [listedFunctions(), chosenFunction()];
		const isSame = rows === this.rows;
		const mustShow = !isSame || current !== this.current || !element.scrollTop;
		const scrollTop = isSame ? element.scrollTop : 0;
		const place = mustShow ? rows.indexOf(current) : -1;
		let [first, end] = isSame ? [this.first, this.first + body.children.length] : [0, 0];
		if (place >= 0 && (place < first || place > end + MOST_ROWS_SKIPPED))
			first = end = Math.max(0, place - ROWS_AT_A_TIME);
		const drawn = { names: model.symbols.name, steps: state.steps };
		Object.assign(this, { rows, current, first, drawn, columns: tableColumns() });

		element.classList.toggle('narrow', state.view === 'sandwich');
		this.none.hidden = rows.length > 0;
		this.drawHead();
		body.replaceChildren(
			...this.rowElements(first, Math.max(end, place + 20, first + ROWS_AT_A_TIME)),
		);
		element.scrollTop = scrollTop;
		if (place >= 0) body.children[place - first].scrollIntoView({ block: 'nearest' });
	}

	/** @param {number} from @param {number} to */
	rowElements(from, to) {
		return this.rows.slice(from, to).map((symbol) => {
			const attributes = {
				'aria-selected': symbol === this.current,
				onclick: () => openSandwich(symbol),
				oncontextmenu: (/** @type {MouseEvent} */ event) => {
					setState(functionPatch(symbol), AMENDMENT);
					openActions(event);
				},
			};
			const cells = this.columns.map(({ cell, kind }) => {
				const element = cell(symbol);
				element.classList.toggle('extra', kind.includes('extra'));
				return element;
			});
			return html('tr', attributes, ...cells);
		});
	}

	scrolled() {
		const { element, body, first } = this;
		const { scrollTop, scrollHeight, clientHeight } = element;
		const end = first + body.children.length;
		if (scrollHeight - scrollTop < 1.5 * clientHeight)
			body.append(...this.rowElements(end, end + ROWS_AT_A_TIME));
		if (!first || scrollTop > clientHeight / 2) return;
		this.first = Math.max(0, first - ROWS_AT_A_TIME);
		body.prepend(...this.rowElements(this.first, first));
		element.scrollTop = scrollTop + (first - this.first) * TABLE_ROW_HEIGHT;
	}

	/** @param {number | undefined} symbol */
	select(symbol) {
		if (symbol) setState(functionPatch(symbol), 'select');
	}

	/** @param {string} key */
	move(key) {
		const page = Math.max(1, Math.floor(this.element.clientHeight / TABLE_ROW_HEIGHT) - 2);
		const distance = {
			Up: -1,
			Down: 1,
			PageUp: -page,
			PageDown: page,
			Home: -Infinity,
			End: Infinity,
		}[key];
		const at = this.rows.indexOf(this.current);
		if (distance) this.select(this.rows[clampTo(at + distance, 0, this.rows.length - 1)]);
	}

	subject() {
		return this.current ? subjectOfSymbol(this.current) : null;
	}

	/** @returns {import('./view.js').Actions} */
	actions() {
		return {
			move: (key) => this.move(key),
			jump: (key) => this.move(key),
			open: this.current ? () => openSandwich(this.current) : undefined,
			visitMatch: (key) =>
				model.matches && this.select(nextOf(this.rows, this.current, key === 'n' ? 1 : -1)),
		};
	}

	save() {
		const noise = model.comparison ? ['A change marked ~ is within noise'] : [];
		const story = [...storyLines(this), ...noise, ...noticeTexts()].map((line) => `# ${line}`);
		// A terminal would act on control characters.
		const lines = [...story, ...tableLines(this.rows)].map(
			(line) => `${line.replace(/\p{Cc}/gu, '\ufffd')}\n`,
		);
		download('-functions.txt', 'text/plain', this.rows.length ? lines.join('') : '');
	}

	/** @returns {ReturnType<View['saves']>} */
	saves() {
		return [['Save the table as text', () => this.save()]];
	}
}
