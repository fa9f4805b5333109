// SPDX-License-Identifier: GPL-2.0-only
// The search box.
import { WEIGHT, totalOf } from '../data/boxes.js';
import { button, div, html } from './dom.js';
import { formatShare } from '../data/format.js';
import { findMatches } from '../data/matches.js';
import { model, searchMeter } from '../data/model.js';
import { Pane } from '../graph/pane.js';
import { setState, state, toggleState } from '../data/state.js';

const MOST_MATCHES = 999;

export class SearchBox {
	/**
	 * A visit to the matches. It may zoom, and lasts until the user does.
	 *
	 * @type {{inputs: unknown[], top: import('../data/boxes.js').Box, boxes: import('../data/boxes.js').Box[], at: number} | null}
	 */
	tour = null;

	constructor() {
		this.input = html('input', {
			id: 'search',
			type: 'text',
			spellcheck: 'false',
			autocomplete: 'off',
			'aria-label': 'Search, by regular expression',
			// The first letter makes an entry in the history, and the others rewrite it.
			oninput: () => setState({ s: this.input.value }, !!state.s),
			onkeydown: (event) => event.key === 'Enter' && this.step(event.shiftKey ? -1 : 1),
		});
		this.matched = html('span', { id: 'matched', role: 'status' });
		this.place = html('span', { class: 'muted place' });
		this.ignoreCase = button('Aa', 'Match case (Ctrl-I)', () => toggleState('ignorecase'), {
			id: 'ignorecase',
		});
		const controls = html(
			'span',
			{ class: 'when-searching' },
			button('↑', 'Previous match (Shift-Enter)', () => this.step(-1), {
				'aria-label': 'Previous match',
			}),
			button('↓', 'Next match (Enter)', () => this.step(1), { 'aria-label': 'Next match' }),
			button('×', 'Clear the search (Esc)', () => setState({ s: '' }), {
				'aria-label': 'Clear the search',
			}),
		);
		this.element = div(
			'finder',
			this.matched,
			div('field', this.input, this.place, controls, this.ignoreCase),
		);
	}

	/** @param {Pane} pane */
	tourOf({ graph, zoomed }) {
		const inputs = [graph, zoomed, model.matches];
		return this.tour?.inputs.every((input, at) => input === inputs[at]) ? this.tour : null;
	}

	/** @param {Pane | null} pane The graph to give the share of. @param {import('../data/boxes.js').Graph} whole */
	update(pane, whole) {
		const graph = pane?.graph ?? whole;
		const box = pane?.zoomed ?? whole.root;
		const tour = pane && this.tourOf(pane);
		const matched = searchMeter(graph, graph.fold.sums[WEIGHT])?.(box) ?? 0;
		const share = formatShare(matched, totalOf(graph, box)[WEIGHT], 1).replace(
			/^100\.0/,
			'100',
		);
		let text = `Matched: ${matched && share === '0.0%' ? '<0.1%' : share}`;
		if (model.searchError) text = `Bad pattern: ${model.searchError}`;
		this.matched.textContent = state.s && text;
		this.matched.title = `Share of ${box.symbol ? 'the zoomed frame' : 'all samples'}, nested matches once`;
		this.place.textContent =
			tour &&
			`${tour.at + 1}/${tour.boxes.length}${tour.boxes.length < MOST_MATCHES ? '' : '+'}`;
		if (this.input.value !== state.s) this.input.value = state.s;
		this.input.placeholder = state.view ? 'Filter functions' : 'Search';
		this.ignoreCase.setAttribute('aria-pressed', `${!state.ignorecase}`);
		this.element.className = `finder ${state.s && 'active'} ${model.searchError && 'bad'}`;
	}

	/** @param {number} step Selects the next match, or the previous one. */
	step(step) {
		const pane = Pane.active;
		if (!pane) this.input.blur();
		if (!pane || !model.matches) return;
		const top = pane.zoomed;
		const tour = this.tourOf(pane) ?? {
			inputs: [],
			top,
			boxes: findMatches(pane.graph, top, model.matches, MOST_MATCHES),
			at: step > 0 ? -1 : 0,
		};
		if (!tour.boxes.length) return;
		tour.at = (tour.at + step + tour.boxes.length) % tour.boxes.length;
		const box = tour.boxes[tour.at];
		tour.inputs = [pane.graph, pane.zoomToSee(box, tour.top), model.matches];
		this.tour = tour;
		pane.select(box, tour.top);
	}

	/** As in a classic flame graph, asking again ends the search. */
	begin() {
		if (state.s) setState({ s: '' });
		this.input.focus();
	}
}
