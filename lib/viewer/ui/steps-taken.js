// SPDX-License-Identifier: GPL-2.0-only
// All that reshapes the profile, as a list and as chips that take it back.
import { leftText } from '../data/figures.js';
import { baseName } from '../data/format.js';
import { model } from '../data/model.js';
import { limitingBox } from '../data/place.js';
import { formatSteps, isCharting, parseRows, parseSteps, setState, state } from '../data/state.js';
import { choiceText } from '../data/threads.js';
import { button, html, span } from './dom.js';

/** @typedef {{verb: string, object: string, undo: Partial<import('../data/state.js').State>}} StepTaken */

/** @param {import('../data/state.js').Step} step */
function stepObject([, target, value]) {
	if (target === 'image') return baseName(value);
	if (target === 'scope') return `namespace ${value}`;
	return target.endsWith('match') ? `matches of ${value}` : value;
}

/** @returns {StepTaken[]} */
export function stepsTaken() {
	const { profile, symbols } = model;
	const steps = parseSteps(state.steps);
	const isLimited = state.within && !state.view && !isCharting();
	/** @type {[import('../data/state.js').StateKey, string, string][]} */
	const others = [
		[
			'threads',
			'only',
			state.threads && choiceText(profile, parseRows(state.threads, profile.threads.length)),
		],
		['own', 'hide', 'system code'],
		['noinline', 'hide', 'inlined frames'],
		['collapse', 'collapse', 'recursion'],
		['short', 'shorten', 'names'],
		['srcline', 'split', 'by source line'],
		['range', 'time', `${state.range} s`],
		['versus', 'against', state.versus === 'rest' ? 'the rest' : `${state.versus} s`],
		['within', 'within', isLimited ? symbols.name[limitingBox().box.symbol] : ''],
	];
	return [
		...steps.map((step) => ({
			verb: step[0],
			object: stepObject(step),
			undo: { steps: formatSteps(steps.filter((other) => other !== step)) },
		})),
		...others.flatMap(([key, verb, object]) =>
			state[key] && object ? { verb, object, undo: { [key]: '' } } : [],
		),
	];
}

export function removeAllSteps() {
	setState(Object.assign({}, ...stepsTaken().map(({ undo }) => undo), { steps: '' }));
}

export function stepChips() {
	const chips = stepsTaken().map(({ verb, object, undo }) =>
		html(
			'span',
			{ class: 'chip', title: object },
			span('', span('muted', `${verb} `), object),
			button('×', 'Remove this step', () => setState(undo), {
				'aria-label': `Remove ${verb} ${object}`,
			}),
		),
	);
	return [
		...chips,
		leftText() && span('muted', leftText()),
		chips.length > 1 &&
			button('Remove all', 'Remove all steps (U)', removeAllSteps, { class: 'quiet' }),
	];
}
