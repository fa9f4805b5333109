// SPDX-License-Identifier: GPL-2.0-only
// What each key does.
import { openSandwich, selectionActions } from './details.js';
import { part } from './dom.js';
import { addKey, nextOf } from './keys.js';
import { model } from '../data/model.js';
import { Pane } from '../graph/pane.js';
import { closePopup } from './popup.js';
import { parseSteps, setState, setSteps, state, toggleState } from '../data/state.js';
import { chooseEvent } from './toolbar.js';

/** @typedef {[keys: string, help: string, action: (key: string) => void]} Binding */

/** @param {import('./app.js').App} app Undoes the innermost thing. */
function escapeOnce({ search }) {
	const pane = Pane.active;
	if (closePopup()) return;
	search.input.blur();
	if (state.s) setState({ s: '' });
	else if (pane && pane.cursor !== null) pane.select(null);
	else if (pane?.zoomed.parent) pane.zoom(pane.graph.root);
	else if (state.view) {
		Pane.active = null;
		setState({}, true);
	}
}

/** @param {import('./app.js').App} app */
export function bindKeys(app) {
	const { search, table } = app;
	/** @param {string} id */
	const press = (id) => () => part(id)?.click();
	/** @param {import('../data/state.js').StateKey} key */
	const toggle = (key) => () => toggleState(key);
	/** @param {string} key */
	const act = (key) =>
		selectionActions()
			.flat()
			.find((action) => action[2] === key)?.[1]();
	const enter = () =>
		Pane.active
			? Pane.active.zoom(Pane.active.selected)
			: table.current && openSandwich(table.current);

	/** @type {Record<string, Binding[]>} */
	const groups = {
		Move: [
			['Up Down Left Right', 'Select', (key) => (Pane.active ?? table).move(key)],
			['Enter', 'Zoom to the selection', enter],
			[
				'Backspace',
				'Zoom out one frame',
				() => Pane.active?.zoom(Pane.active.zoomed.parent ?? Pane.active.zoomed),
			],
			['0', 'Reset zoom', () => Pane.active?.zoom(Pane.active.graph.root)],
			['Esc', 'Close, clear or reset', () => escapeOnce(app)],
		],
		Search: [
			['/', 'Edit the search', () => (search.input.focus(), search.input.select())],
			['Ctrl-F F3', 'Search afresh', () => search.begin()],
			['Ctrl-I', 'Match or ignore case', toggle('ignorecase')],
			['n N', 'Next, previous match', (key) => search.step(key === 'n' ? 1 : -1)],
			['*', 'Search for the selection', act],
		],
		Selection: [
			['a', 'All actions', press('actions')],
			['s', 'Callers and callees', act],
			['c C', 'Copy name, stack', act],
			['f h d', 'Focus on, hide, drop it', act],
			['F H D', 'The same for its image', act],
			[
				'u',
				'Remove the last of these steps',
				() => setSteps(parseSteps(state.steps).slice(0, -1)),
			],
		],
		View: [
			[
				'1 2 3',
				'Graph, functions, callers',
				(key) => setState({ view: ['', 'table', 'sandwich'][+key - 1] }),
			],
			['b', 'Top-down or bottom-up', toggle('reverse')],
			['i', 'Flame or icicle', toggle('inverted')],
			[
				'w',
				'Sort by name or weight',
				() => setState({ sort: nextOf(['name', 'weight'], state.sort) }),
			],
			['e', 'Next event', () => chooseEvent(nextOf(model.events, model.event))],
			[
				'=',
				'Before, after, difference',
				() =>
					model.comparison &&
					setState({ side: nextOf(['', 'before', 'after'], state.side) }),
			],
		],
		Frames: [
			['I', 'Inlined frames', toggle('noinline')],
			['R', 'Collapse recursion', toggle('collapse')],
			['S', 'Short names', toggle('short')],
			['L', 'Split by source line', toggle('srcline')],
		],
		Panels: [
			['t', 'Threads', press('threads')],
			['v', 'View options', press('options')],
			['o', 'About the recording', press('about')],
			['x', 'Share or save', press('save')],
			['?', 'This help', press('help')],
		],
	};
	for (const [group, bindings] of Object.entries(groups))
		for (const binding of bindings) addKey(...binding, group);
	app.timeViews?.bindKeys();
}
