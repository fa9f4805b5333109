// SPDX-License-Identifier: GPL-2.0-only
// The search box.
import { model } from '../data/model.js';
import { setState, state, toggleState } from '../data/state.js';
import { stepEntries } from './details.js';
import { button, div, html, span } from './dom.js';
import { menuItem, popupButton } from './popup.js';

function matchesMenu() {
	const entries = stepEntries(state.ignorecase ? 'imatch' : 'match', state.s, 'all matches');
	return model.matches ? entries.map((entry) => menuItem(...entry)) : [];
}

export class SearchBox {
	/** @type {((key: string) => void) | undefined} The shown view's. */
	visitMatch = undefined;
	input = html('input', {
		id: 'search',
		type: 'text',
		spellcheck: 'false',
		autocomplete: 'off',
		'aria-label': 'Search, by regular expression or by name',
		oninput: () => this.typed(),
		onkeydown: (event) => event.key === 'Enter' && this.entered(event.shiftKey),
	});
	matched = html('span', { id: 'matched', role: 'status' });
	base = html('span', { id: 'matched-base', class: 'muted' });
	place = html('span', { class: 'muted place' });
	ignoreCase = button('Aa', 'Match case (Ctrl-I)', () => toggleState('ignorecase'), {
		id: 'ignorecase',
	});
	visits = span(
		'',
		button('↑', 'Previous match (Shift-Enter)', () => this.visitMatch?.('N'), {
			'aria-label': 'Previous match',
		}),
		button('↓', 'Next match (Enter)', () => this.visitMatch?.('n'), {
			'aria-label': 'Next match',
		}),
	);
	menu = popupButton('matches', 'Matches', 'Focus on, hide or drop all matches (M)', matchesMenu);
	clear = button('×', 'Clear the search (Esc)', () => setState({ s: '' }), {
		'aria-label': 'Clear the search',
	});
	element = div(
		'finder',
		this.matched,
		this.base,
		div('field', this.input, this.place, this.visits, this.clear, this.ignoreCase),
		this.menu,
	);

	typed() {
		setState({ s: this.input.value }, 'search');
	}

	/** In a list, the keys then belong to the selected row. @param {boolean} backwards */
	entered(backwards) {
		if (state.view) this.input.blur();
		this.visitMatch?.(backwards ? 'N' : 'n');
	}

	/** @param {import('./view.js').View} view */
	update(view) {
		const matched = model.matches && view.matched();
		const error = model.searchError && `Bad pattern: ${model.searchError}`;
		this.visitMatch = matched ? view.actions().visitMatch : undefined;
		this.matched.textContent = matched ? `Matched: ${matched.share}` : error;
		this.base.textContent = this.base.title = matched?.base ?? '';
		this.place.textContent = matched?.place ?? '';
		this.visits.hidden = !this.visitMatch;
		this.menu.hidden = !matched;
		this.clear.hidden = !state.s;
		if (this.input.value !== state.s) this.input.value = state.s;
		this.input.placeholder = /table|sandwich/.test(state.view) ? 'Filter functions' : 'Search';
		this.ignoreCase.setAttribute('aria-pressed', `${!state.ignorecase}`);
		this.element.classList.toggle('bad', !!error);
	}

	/** As in a classic flame graph, asking again ends the search. */
	begin() {
		if (state.s) setState({ s: '' });
		this.input.focus();
	}
}
