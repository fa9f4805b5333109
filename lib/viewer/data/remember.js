// SPDX-License-Identifier: GPL-2.0-only
// Keeps a result for as long as its inputs stay the same.

/** @type {Map<string, {inputs: unknown[], value: any}>} */
const remembered = new Map();

/** @template T @param {string} name @param {unknown[]} inputs @param {() => T} compute @returns {T} */
export function remember(name, inputs, compute) {
	let entry = remembered.get(name);
	if (!entry || entry.inputs.some((input, at) => input !== inputs[at]))
		remembered.set(name, (entry = { inputs, value: compute() }));
	return entry.value;
}
