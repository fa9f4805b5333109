// SPDX-License-Identifier: GPL-2.0-only
// The keys of the time views.
import { nextOf } from '../data/lists.js';
import { model } from '../data/model.js';
import { setState, state } from '../data/state.js';
import { timeModes } from '../data/timeline.js';
import { chartThreads } from './chart-frames.js';
import { chosenWaker } from './wakers.js';

/** @param {1 | -1} step */
function chartNextThread(step) {
	const { threads, thread } = chartThreads();
	setState({ time: 'chart', view: '', track: `${nextOf(threads, thread, step) ?? ''}` });
}

/** @param {import('./views.js').TimeViews} views @returns {import('../ui/keys.js').Binding[]} */
export function timeBindings(views) {
	const modes = timeModes(model.profile).map(([mode]) => mode);
	const hasAxis = () => !views.untimed || views.isChart;
	const hasRange = () => !views.untimed && state.range;
	return [
		['T', 'Next time view', () => views.choose(nextOf(modes, views.mode))],
		[
			'+ -',
			'Narrow, widen the range',
			(key) => views.moveRange(0, key === '+' ? 0.5 : 2),
			hasAxis,
		],
		[
			'[ ] { }',
			'Move it a little, a length',
			(key) => views.moveRange([-0.2, 0.2, -1, 1]['[]{}'.indexOf(key)], 1),
			hasAxis,
		],
		['\\', 'The whole recording', () => setState({ range: '', versus: '', window: '' })],
		['r', 'Compare it with the rest', () => views.compareWithRest(), hasRange],
		['p', 'Pin it as the baseline', () => views.pinBaseline(), hasRange],
		[
			'< >',
			'Chart another thread',
			(key) => chartNextThread(key === '>' ? 1 : -1),
			() => !views.untimed,
		],
		['W', 'Go to the waker', () => views.followWaker(), chosenWaker],
	];
}
