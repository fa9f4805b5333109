// SPDX-License-Identifier: GPL-2.0-only
// The controls above the graph, and the steps that have been taken.
import { WEIGHT } from '../data/boxes.js';
import { button, div, html, span } from './dom.js';
import { baseName, formatShare } from '../data/format.js';
import { eventOf, model } from '../data/model.js';
import { checkItem, chooser, flagItem, heading, popupButton, tabs } from './popup.js';
import { parseRows, parseSteps, setState, setSteps, state, toggleState } from '../data/state.js';
import { splittingLabels, threadsPanel } from './threads.js';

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

function viewPanel() {
	/** @param {string} label @param {Element} control */
	const row = (label, control) => div('item', span('', label), control);
	const { measure, unit } = eventOf(model.event);
	const bySamples = state.weight === 'samples';
	const schemes = Object.entries({
		'': 'Default',
		safe: 'Colour-blind safe',
		image: 'By image',
		weight: 'By weight',
	});
	const scheme = schemes.findIndex(([value]) => value === state.colors);
	const palette = chooser(
		'Colours',
		schemes.map(([, label]) => label),
		scheme,
		(at) => setState({ colors: schemes[at][0] }),
	);
	return [
		heading('Graph'),
		row(
			'Shape',
			tabs('inverted', [
				['', 'Flame', 'Root at the bottom (i)'],
				['1', 'Icicle', 'Root at the top (i)'],
			]),
		),
		row(
			'Sort by',
			tabs('sort', [
				['name', 'Name'],
				['weight', 'Weight'],
			]),
		),
		unit !== 'samples' &&
			measure === 'period' &&
			checkItem(
				bySamples,
				() => setState({ weight: bySamples ? '' : 'samples' }),
				span('', 'Weigh all samples alike'),
			),
		model.comparison &&
			(!!state.versus || model.profile.facts.has('baseline')) &&
			checkItem(
				!state.unscaled,
				() => toggleState('unscaled'),
				span('', 'Scale both sides to one total'),
			),
		heading('Frames'),
		flagItem('noinline', 'Hide inlined frames', 'I'),
		flagItem('collapse', 'Collapse recursion', 'R'),
		flagItem('short', 'Short names', 'S'),
		flagItem('srcline', 'Split by source line', 'L'),
		heading('Look'),
		row('Colours', palette),
		row(
			'Theme',
			tabs('theme', [
				['', 'Auto'],
				['light', 'Light'],
				['dark', 'Dark'],
			]),
		),
	];
}

export function toolbarControls() {
	const { events, event, profile } = model;
	return [
		tabs('view', [
			['', 'Graph', 'The flame graph (1)'],
			['table', 'Functions', 'A table of all functions (2)'],
			['sandwich', 'Callers and callees', 'Of one function, with its source lines (3)'],
		]),
		!state.view &&
			tabs('reverse', [
				['', 'Top-down', 'Merge stacks from the root (b)'],
				['1', 'Bottom-up', 'Merge stacks from the running function (b)'],
			]),
		model.comparison &&
			tabs('side', [
				['before', 'Before'],
				['after', 'After'],
				['', 'Difference'],
			]),
		events.length > 1 &&
			chooser('Event', events.map(eventLabel), events.indexOf(event), (at) =>
				chooseEvent(events[at]),
			),
		(profile.threads.length > 1 || splittingLabels().length > 0) &&
			popupButton(
				'threads',
				'Threads',
				'Choose, split or merge processes and threads (t)',
				threadsPanel,
			),
		popupButton('options', 'View', 'Shape, order, names and colours (v)', viewPanel),
	];
}

/** Each thing that reshapes the profile, with a button that takes it back. */
export function stepChips() {
	/** @param {string} verb @param {string} object @param {() => void} remove */
	const chip = (verb, object, remove) =>
		html(
			'span',
			{ class: 'chip', title: object },
			span('', span('muted', verb && `${verb} `), object),
			button('×', 'Remove this step', remove, { 'aria-label': `Remove ${verb} ${object}` }),
		);
	const steps = parseSteps(state.steps);
	const chips = steps.map((step) =>
		chip(step[0], step[1] === 'image' ? baseName(step[2]) : step[2], () =>
			setSteps(steps.filter((other) => other !== step)),
		),
	);
	const threads = parseRows(state.threads, model.profile.threads.length).subarray(1);
	/** @type {[import('../data/state.js').StateKey, string, string][]} */
	const others = [
		['threads', 'only', `${threads.filter(Boolean).length} of ${threads.length} threads`],
		['noinline', 'hide', 'inlined frames'],
		['collapse', 'collapse', 'recursion'],
		['short', 'shorten', 'names'],
		['srcline', 'split', 'by source line'],
		['range', 'time', `${state.range} s`],
		['versus', 'against', state.versus === 'rest' ? 'the rest' : `${state.versus} s`],
	];
	for (const [key, verb, object] of others)
		if (state[key]) chips.push(chip(verb, object, () => setState({ [key]: '' })));
	const left = model.all[WEIGHT];
	const share = formatShare(left, model.unfiltered, 1);
	return chips.length
		? [
				...chips,
				left < model.unfiltered &&
					share !== '100.0%' &&
					span('muted', `${share} of the profile is left`),
			]
		: [];
}
