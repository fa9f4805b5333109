// SPDX-License-Identifier: GPL-2.0-only
// outer;inner, called often enough to be compiled.
function inner(state) {
	for (let turn = 0; turn < 2000; turn++) state = (Math.imul(state, state) + 3) | 0;
	return state;
}

function outer(state) {
	return inner(state) + 1;
}

for (let turn = 0, state = 1; turn < 50000; turn++) state = outer(state);
console.log(process.pid);
