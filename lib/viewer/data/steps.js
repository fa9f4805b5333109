// SPDX-License-Identifier: GPL-2.0-only
// Reshaping, as --focus, --ignore and --hide do. Focus and drop see hidden frames too.
import { matchNames, shownSpellings } from './matches.js';
import { systemFrames } from './own-code.js';
import { shortName } from './short-name.js';

/** @typedef {import('./state.js').Step} StepToTake */

/** @param {string} name @returns {string} Its outermost namespace, crate or package, if any. */
export function outerScope(name) {
	return /^[\w.$-]+(?=::|\/)/.exec(shortName(name))?.[0] ?? '';
}

/**
 * Flags the functions that a step names: by whole or short name, by the path of their image, by
 * outerScope(), or by a search, which for 'imatch' ignores case.
 *
 * @param {import('./decode.js').Profile} profile @param {StepToTake} step @returns {Uint8Array}
 */
function functionsOfStep({ functions, images, strings }, [, target, wanted]) {
	const names = Array.from(functions.name, (name) => strings[name]);
	if (target === 'match' || target === 'imatch')
		return matchNames(names.map(shownSpellings), wanted, target === 'imatch').flags;
	/** @type {(name: string, fn: number) => string} */
	const valueOf = {
		function: String,
		short: shortName,
		scope: outerScope,
		image: (/** @type {string} */ _, /** @type {number} */ fn) =>
			strings[images.path[functions.image[fn]]],
	}[target];
	return Uint8Array.from(names, (name, fn) => +(fn > 0 && valueOf(name, fn) === wanted));
}

/**
 * @param {import('./decode.js').Profile} profile @param {StepToTake[]} hides
 * @param {boolean} ownCode Hide the system's frames too.
 */
export function hiddenFrames(profile, hides, ownCode) {
	const { frames } = profile;
	const hidden = ownCode ? systemFrames(profile).slice() : new Uint8Array(frames.length);
	for (const step of hides) {
		const flags = functionsOfStep(profile, step);
		for (let frame = 1; frame < frames.length; frame++)
			hidden[frame] |= flags[frames.function[frame]];
	}
	return hidden;
}

/**
 * Flags the totals of `event` whose stack has every focus and nothing that is dropped.
 *
 * @param {import('./decode.js').Profile} profile @param {number} event @param {StepToTake[]} steps
 */
export function totalsKept(profile, event, steps) {
	const { frames, locations, stacks, totals } = profile;
	const kept = new Uint8Array(totals.length);
	for (let total = 0; total < kept.length; total++)
		kept[total] = +(totals.event[total] === event);
	for (const step of steps) {
		if (step[0] === 'hide') continue;
		const inFunction = functionsOfStep(profile, step);
		const inFrame = new Uint8Array(frames.length);
		const inStack = new Uint8Array(stacks.length);
		for (let frame = 1; frame < frames.length; frame++)
			inFrame[frame] = inFunction[frames.function[frame]] | inFrame[frames.outer[frame]];
		for (let stack = 1; stack < stacks.length; stack++)
			inStack[stack] =
				inFrame[locations.frame[stacks.location[stack]]] | inStack[stacks.parent[stack]];
		const dropped = +(step[0] === 'drop');
		for (let total = 0; total < kept.length; total++)
			kept[total] &= inStack[totals.stack[total]] ^ dropped;
	}
	return kept;
}
