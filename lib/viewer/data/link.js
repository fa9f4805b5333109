// SPDX-License-Identifier: GPL-2.0-only
// Checks what an address asks for, so that nothing shows as applied that is not.
import { eventOf, model, updateModel } from './model.js';
import { functionNameTest } from './place.js';
import { parseRows, parseSteps, state } from './state.js';
import { splittingLabels } from './symbols.js';
import { hasTimeViews, parseInterval, secondsText, timeAxis, timeModes } from './timeline.js';

/** @typedef {(value: string) => string | false} Check Says what is wrong with a value. */

/** @param {string[]} values @returns {Check} */
function oneOf(values) {
	return (value) =>
		!values.includes(value) &&
		`it must be ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}`;
}

/** @type {Check} */
function checkFlag(value) {
	return /^(0|false|no|off)$/i.test(value) && 'it must be 1, or empty';
}

/** @type {Check} */
function checkInterval(value) {
	const { profile } = model;
	const interval = parseInterval(value);
	if (!hasTimeViews(profile)) return 'this profile has no times';
	if (!interval) return 'it must be seconds from and to, such as 1.5-3';
	const { end } = timeAxis(profile);
	return interval[0] >= end && `the recording ends at ${secondsText(end, 1e6)} s`;
}

/** @type {Check} */
function checkThreads(value) {
	const { length } = model.profile.threads;
	const isValid = /^\d+([-.]\d+)*$/.test(value) && parseRows(value, length).includes(1);
	return !isValid && value !== 'none' && 'there is no such thread';
}

/** @type {Check} */
function checkFunction(value) {
	const { symbols, profile } = model;
	const test = functionNameTest(value);
	const isKnown =
		symbols.ofName.has(value) ||
		profile.functions.name.some((name) => test(profile.strings[name]));
	return !isKnown && 'there is no such function';
}

/** @returns {Partial<Record<import('./state.js').StateKey, Check>>} */
function linkChecks() {
	const { profile } = model;
	const events = model.events.map(eventOf);
	const names = [...new Set(events.map(({ name }) => name))];
	const modes = timeModes(profile).flatMap(([mode]) => mode || []);
	const roots = oneOf(['none', 'comm', 'pid', 'process', 'tid', ...splittingLabels(profile)]);
	const flags = 'ignorecase own collapse noinline srcline short reverse inverted unscaled'.split(
		' ',
	);
	return {
		...Object.fromEntries(flags.map((key) => [key, checkFlag])),
		view: oneOf(['table', 'sandwich', ...(profile.listings.length ? ['source'] : [])]),
		half: oneOf(['callers', 'callees']),
		fn: checkFunction,
		event: (value) => !names.includes(value) && 'this profile has no samples of that event',
		weight: oneOf([...new Set(['samples', ...events.map(({ measure }) => measure)])]),
		by: (value) => value.split(',').map(roots).find(Boolean) ?? false,
		threads: checkThreads,
		track: checkThreads,
		steps: (value) => !parseSteps(value).length && 'it is damaged',
		sort: oneOf(['name', 'weight']),
		colors: oneOf(['safe', 'image', 'own', 'weight']),
		theme: oneOf(['light', 'dark']),
		order: (value) =>
			oneOf(['self', 'total', 'before', 'after', 'name', 'image'])(value.replace(/^-/, '')),
		time: modes.length ? oneOf(modes) : () => 'this profile has no times',
		window: checkInterval,
		range: checkInterval,
		versus: (value) =>
			value === 'rest' ? !state.range && 'there is no range' : checkInterval(value),
		side: (value) =>
			oneOf(['before', 'after'])(value) || (!model.hasSides && 'nothing is compared'),
	};
}

/**
 * Takes back each value of the state that cannot be applied.
 *
 * @param {import('./state.js').State} opening What takes its place.
 * @returns {string[]} A message for each.
 */
export function rejectBadValues(opening) {
	const messages = [];
	updateModel();
	for (const [name, check] of Object.entries(linkChecks())) {
		const key = /** @type {import('./state.js').StateKey} */ (name);
		const fault = state[key] && state[key] !== opening[key] && check(state[key]);
		if (!fault) continue;
		messages.push(`${key}=${state[key]} is ignored: ${fault}.`);
		state[key] = opening[key];
		updateModel();
	}
	return messages;
}
