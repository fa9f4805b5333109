// SPDX-License-Identifier: GPL-2.0-only
// The one object that drives all drawing. Every value is a string, as in the URL; '' is off.

const BLANK_STATE = {
	view: '', // '', 'table', 'sandwich' or 'source'
	zoom: '', // see pathOfBox()
	sel: '', // the selected frame, if that is not the zoomed one
	within: '', // the zoom of the other direction, which limits the graph to its samples
	visit: '', // the zoom from which matches are being visited
	callers: '', // the zoom of each half of the sandwich
	callees: '',
	half: '', // 'callers' or 'callees', if the selection is in that half
	halfsel: '', // and its frame there
	fn: '', // the function that is selected outside the graph
	code: '', // which copy of that function's code the source view shows
	line: '', // and what is selected there: "file.c:12", or an instruction's address
	s: '', // the search
	ignorecase: '',
	event: '',
	weight: '',
	by: 'comm',
	threads: '', // rows of the profile's threads: "1-3.7"; '' is all of them
	steps: '', // JSON of Step[]
	own: '',
	collapse: '',
	noinline: '',
	srcline: '',
	short: '',
	reverse: '',
	inverted: '',
	sort: 'name',
	colors: '', // '' for those of the static picture, 'safe', 'image', 'own' or 'weight'
	theme: '', // '' follows the system
	order: '', // the table's sorting column, after a '-' if reversed
	side: '', // of a comparison: 'before', 'after', or '' for the difference
	unscaled: '',
	time: '',
	range: '',
	versus: '',
	window: '',
	track: '',
	sleep: '', // its entry of the timeline
};

/** @typedef {typeof BLANK_STATE} State */
/** @typedef {keyof State} StateKey */

export const STEP_VERBS = /** @type {const} */ (['focus', 'hide', 'drop']);
const STEP_TARGETS = /** @type {const} */ ([
	'function',
	'short',
	'image',
	'scope',
	'match',
	'imatch',
]);

/**
 * What to do, and with which functions; see functionsOfSteps().
 *
 * @typedef {[typeof STEP_VERBS[number], typeof STEP_TARGETS[number], string]} Step
 */

export const state = { ...BLANK_STATE };

/** @type {(gesture: unknown) => void} */
let stateListener = () => {};

/** @param {typeof stateListener} listener */
export function onStateChange(listener) {
	stateListener = listener;
}

/** The gesture of a change that is no action of its own, such as the selection for a menu. */
export const AMENDMENT = Symbol('amendment');

/**
 * @param {Partial<State>} patch
 * @param {unknown} [gesture] Changes in a row with the same one, such as the letters of a search,
 *   are one entry in the browser's history.
 */
export function setState(patch, gesture) {
	Object.assign(state, patch);
	stateListener(gesture);
}

export function isCharting() {
	return state.time === 'chart' && !state.view;
}

/** @param {StateKey} key */
export function toggleState(key) {
	setState({ [key]: state[key] ? '' : '1' });
}

/** @param {Map<string, string>} settings The options that the SVG was made with. */
export function openingState(settings) {
	/** @param {string} option */
	const flag = (option) => (settings.has(option) ? '1' : '');
	const opening = {
		...BLANK_STATE,
		noinline: flag('no-inline'),
		srcline: flag('srcline'),
		unscaled: flag('no-normalize'),
		reverse: flag('reverse'),
		inverted: flag('inverted'),
		colors: flag('colordiffusion') && 'weight',
		time: flag('flamechart') && 'chart',
	};
	for (const key of /** @type {StateKey[]} */ (['event', 'weight', 'by', 'sort']))
		opening[key] = settings.get(key) ?? opening[key];
	return opening;
}

/** @param {string} query */
export function parseQuery(query) {
	// A hand-written "?s=a+b" is a regular expression, not a form's "a b".
	return new URLSearchParams(query.replaceAll('+', '%2B'));
}

/** @param {State} base @param {string} query */
export function stateOfQuery(base, query) {
	const result = { ...base };
	for (const [key, value] of parseQuery(query))
		if (Object.hasOwn(base, key)) result[/** @type {StateKey} */ (key)] = value;
	return result;
}

/** @param {State} base @param {State} current */
export function queryOfState(base, current) {
	const changed = Object.entries(current).filter(
		([key, value]) => value !== base[/** @type {StateKey} */ (key)],
	);
	return `${new URLSearchParams(changed)}`.replaceAll('+', '%20');
}

/** @param {unknown} step */
function isStep(step) {
	return (
		Array.isArray(step) &&
		STEP_VERBS.includes(step[0]) &&
		STEP_TARGETS.includes(step[1]) &&
		typeof step[2] === 'string'
	);
}

/** @param {string} text @returns {Step[]} Those that a damaged link has left. */
export function parseSteps(text) {
	try {
		return JSON.parse(text).filter(isStep);
	} catch {
		return [];
	}
}

/** @param {Step[]} steps */
export function formatSteps(steps) {
	return steps.length ? JSON.stringify(steps) : '';
}

/** @param {Step[]} steps */
export function setSteps(steps) {
	setState({ steps: formatSteps(steps) });
}

/** @param {Step} step It becomes the last, even if it was taken before. */
export function addStep(step) {
	setSteps([...parseSteps(state.steps).filter((other) => `${other}` !== `${step}`), step]);
}

/** @param {string} text As in state.threads. @param {number} length */
export function parseRows(text, length) {
	const chosen = new Uint8Array(length).fill(text ? 0 : 1);
	for (const [, first, last] of text.matchAll(/(\d+)(?:-(\d+))?/g))
		chosen.fill(1, +first, +(last ?? first) + 1);
	return chosen;
}

/** @param {Uint8Array} chosen */
export function formatRows(chosen) {
	if (!chosen.includes(0)) return '';
	const runs = [...chosen.join('').matchAll(/1+/g)].map(({ 0: run, index = 0 }) =>
		run.length > 1 ? `${index}-${index + run.length - 1}` : index,
	);
	return runs.join('.') || 'none';
}
