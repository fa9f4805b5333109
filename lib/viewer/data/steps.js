// SPDX-License-Identifier: GPL-2.0-only
// Reshaping, as --focus, --ignore and --hide do. Focus and drop see hidden frames too.
import { shortName } from './short-name.js';

/** @typedef {import('./state.js').Step} StepToTake */

/** @param {import('./decode.js').Profile} profile @param {StepToTake[]} steps @returns {Uint8Array} */
export function functionsOfSteps({ functions, images, strings }, steps) {
	const flags = new Uint8Array(functions.length);
	for (const [, target, wanted] of steps) {
		for (let fn = 1; fn < flags.length; fn++) {
			const name =
				strings[target === 'image' ? images.path[functions.image[fn]] : functions.name[fn]];
			if ((target === 'short' ? shortName(name) : name) === wanted) flags[fn] = 1;
		}
	}
	return flags;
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
		const inFunction = functionsOfSteps(profile, [step]);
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
