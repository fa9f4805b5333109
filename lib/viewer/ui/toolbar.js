// SPDX-License-Identifier: GPL-2.0-only
// The controls above the graph.
import { eventOf, isScalable, model } from '../data/model.js';
import { isCharting, setState, state, toggleState } from '../data/state.js';
import { splittingLabels } from '../data/symbols.js';
import { colourSchemes } from '../graph/fills.js';
import { button, div, span } from './dom.js';
import { checkItem, chooser, flagItem, heading, popupButton, tabs } from './popup.js';
import { threadsPanel } from './threads.js';

/** @param {number} row */
function eventLabel(row) {
	const { name, measure } = eventOf(row);
	return (name || 'folded text') + (measure === 'period' ? '' : ` by ${measure}`);
}

/** @param {number} row */
export function chooseEvent(row) {
	const { name, measure } = eventOf(row);
	setState({ event: name, weight: measure === 'period' ? '' : measure });
}

/** @param {string} view A value of state.view. The chart gives way to the graph. */
export function chooseView(view) {
	setState(!view && state.time === 'chart' ? { view, time: '' } : { view });
}

/** @param {string} label @param {Element} control */
function panelRow(label, control) {
	return div('item', span('', label), control);
}

function colourChooser() {
	const schemes = colourSchemes();
	const chosen = schemes.findIndex(([value]) => value === state.colors);
	const labels = schemes.map(([, label]) => label);
	/** @param {number} at */
	const choose = (at) => setState({ colors: schemes[at][0] });
	return schemes.length > 0 && panelRow('Colours', chooser('Colours', labels, chosen, choose));
}

/** @param {import('./view.js').Actions} actions Of the view that is shown. */
function viewPanel({ invert, sort }) {
	const { measure, unit } = eventOf(model.event);
	const bySamples = state.weight === 'samples';
	const shapes = [
		['', 'Flame', 'Root at the bottom (i)'],
		['1', 'Icicle', 'Root at the top (i)'],
	];
	const graph = [
		invert && panelRow('Shape', tabs('inverted', shapes, invert, state.inverted && '1')),
		sort &&
			panelRow(
				'Sort by',
				tabs(
					'sort',
					[
						['name', 'Name'],
						['weight', 'Weight'],
					],
					sort,
				),
			),
		unit !== 'samples' &&
			measure === 'period' &&
			checkItem(
				bySamples,
				() => setState({ weight: bySamples ? '' : 'samples' }),
				span('', 'Weigh all samples alike'),
			),
		model.comparison &&
			isScalable() &&
			checkItem(
				!state.unscaled,
				() => toggleState('unscaled'),
				span('', 'Scale both sides to one total'),
			),
	];
	return [
		graph.some(Boolean) && heading('Graph'),
		...graph,
		heading('Frames'),
		flagItem('noinline', 'Hide inlined frames', 'I'),
		flagItem('collapse', 'Collapse recursion', 'R'),
		flagItem('short', 'Short names', 'S'),
		flagItem('srcline', 'Split by source line', 'L'),
		heading('Look'),
		colourChooser(),
		panelRow(
			'Theme',
			tabs('theme', [
				['', 'Auto'],
				['light', 'Light'],
				['dark', 'Dark'],
			]),
		),
	];
}

/** @param {() => import('./view.js').Actions} actions Of the view that is shown at that time. */
export function toolbarControls(actions) {
	const { events, event, profile } = model;
	const unsampled = profile.facts.get('no samples of')?.split(', ') ?? [];
	const views = [
		['', 'Graph', 'The flame graph (1)'],
		['table', 'Functions', 'A table of all functions (2)'],
		['sandwich', 'Callers and callees', 'Of one function, with its source lines (3)'],
		...(profile.listings.length
			? [['source', 'Source', 'Of one function, with its instructions (4)']]
			: []),
	];
	const directions = [
		['', 'Top-down', 'Merge stacks from the root (b)'],
		['1', 'Bottom-up', 'Merge stacks from the running function (b)'],
	];
	return [
		tabs('view', views, chooseView, isCharting() ? 'chart' : state.view),
		actions().reverse &&
			tabs('reverse', directions, () => actions().reverse?.(), state.reverse && '1'),
		model.hasSides &&
			tabs('side', [
				['before', 'Before'],
				['after', 'After'],
				['', 'Difference'],
			]),
		events.length + unsampled.length > 1 &&
			chooser(
				'Event',
				events.map(eventLabel),
				events.indexOf(event),
				(at) => chooseEvent(events[at]),
				unsampled.map((name) => `${name}: no samples`),
			),
		(profile.threads.length > 1 || splittingLabels(profile).length > 0) &&
			popupButton(
				'threads',
				'Threads',
				'Choose, split or merge processes and threads (t)',
				threadsPanel,
			),
		popupButton('options', 'View', 'Shape, order, names and colours (v)', () =>
			viewPanel(actions()),
		),
		button(
			'My code only',
			'Hide the kernel, and system and standard libraries (m)',
			() => toggleState('own'),
			{ id: 'own', 'aria-pressed': !!state.own },
		),
	];
}
