// SPDX-License-Identifier: GPL-2.0-only
// What each key does.
import { nextOf } from '../data/lists.js';
import { model } from '../data/model.js';
import { parseSteps, setState, setSteps, state, toggleState } from '../data/state.js';
import { timeBindings } from '../time/bindings.js';
import { selectionActions } from './details.js';
import { part } from './dom.js';
import { KEY_BINDINGS } from './keys.js';
import { closePopup } from './popup.js';
import { removeAllSteps } from './steps-taken.js';
import { chooseEvent, chooseView } from './toolbar.js';

/** @typedef {import('./keys.js').Binding} KeyBinding */

/** @param {import('./app.js').App} app Undoes the innermost thing. */
function escapeOnce(app) {
	if (closePopup()) return;
	app.search.input.blur();
	if (state.s) setState({ s: '' });
	else app.view().actions().escape?.();
}

/** @param {import('./app.js').App} app */
export function bindKeys(app) {
	const { search } = app;
	/** @param {string} keys @param {string} help @param {keyof import('./view.js').Actions} name @returns {KeyBinding} */
	function ofView(keys, help, name) {
		const action = () => app.view().actions()[name];
		return [keys, help, (key) => action()?.(key), action];
	}
	/** @param {string} keys @param {string} help @returns {KeyBinding} */
	function ofSelection(keys, help) {
		/** @param {string} key */
		const entry = (key) =>
			selectionActions()
				.flat()
				.find((each) => each[2] === key);
		return [keys, help, (key) => entry(key)?.[1](), entry];
	}
	/** @param {string} key @param {string} help @param {string} id @returns {KeyBinding} */
	const ofButton = (key, help, id) => [key, help, () => part(id).click(), () => part(id)];
	/** @param {import('../data/state.js').StateKey} key */
	const toggle = (key) => () => toggleState(key);

	/** @type {Record<string, KeyBinding[]>} */
	const groups = {
		Move: [
			ofView('Up Down Left Right', 'Select, or pan', 'move'),
			ofView('Home End PageUp PageDown', 'In a list', 'jump'),
			ofView('Enter', 'Zoom to the selection', 'open'),
			ofView('Backspace', 'Zoom out a step', 'zoomOut'),
			ofView('0', 'Reset zoom', 'resetZoom'),
			['Esc', 'Close, clear or reset', () => escapeOnce(app)],
		],
		Search: [
			['/', 'Edit the search', () => (search.input.focus(), search.input.select())],
			['Ctrl-F F3', 'Search afresh', () => search.begin()],
			['Ctrl-I', 'Match or ignore case', toggle('ignorecase')],
			ofView('n N', 'Next, previous match', 'visitMatch'),
			ofSelection('*', 'Search for the selection'),
			['M', 'Focus on, hide or drop all', () => part('matches').click(), () => model.matches],
		],
		Selection: [
			ofButton('a', 'All actions', 'actions'),
			ofSelection('s', 'Callers and callees'),
			ofSelection('l', 'Source and instructions'),
			ofSelection('c C', 'Copy name, stack'),
			ofSelection('f h d', 'Focus on, hide, drop it'),
			ofSelection('F H D', 'The same for its image'),
			[
				'u',
				'Remove the last of these steps',
				() => setSteps(parseSteps(state.steps).slice(0, -1)),
			],
			['U', 'Remove all steps', removeAllSteps],
		],
		View: [
			[
				'1 2 3',
				'Graph, functions, callers',
				(key) => chooseView(['', 'table', 'sandwich'][+key - 1]),
			],
			['4', 'Source', () => chooseView('source'), () => app.source],
			ofView('b', 'Top-down or bottom-up', 'reverse'),
			ofView('i', 'Flame or icicle', 'invert'),
			ofView('w', 'Sort by name or weight', 'sort'),
			[
				'e',
				'Next event',
				() => chooseEvent(nextOf(model.events, model.event)),
				() => model.events.length > 1,
			],
			[
				'=',
				'Before, after, difference',
				() => setState({ side: nextOf(['', 'before', 'after'], state.side) }),
				() => model.hasSides,
			],
		],
		Frames: [
			['m', 'My code only', toggle('own')],
			['I', 'Inlined frames', toggle('noinline')],
			['R', 'Collapse recursion', toggle('collapse')],
			['S', 'Short names', toggle('short')],
			['L', 'Split by source line', toggle('srcline')],
		],
		Panels: [
			ofButton('t', 'Threads', 'threads'),
			ofButton('v', 'View options', 'options'),
			ofButton('o', 'About the recording', 'about'),
			ofButton('x', 'Share or save', 'save'),
			ofButton('?', 'This help', 'help'),
		],
	};
	Object.assign(KEY_BINDINGS, groups, app.timeViews && { Time: timeBindings(app.timeViews) });
}
