// SPDX-License-Identifier: GPL-2.0-only
// outer;inner for so many seconds of CPU time, from the interpreter up through every tier.
const inner = (state) => {
	for (let turn = 0; turn < 30000000; turn++) state = (Math.imul(state, state) + 3) | 0;
	return state;
};

function outer(seconds) {
	while (process.cpuUsage().user < seconds * 1e6) inner(1);
}

console.log(process.pid);
outer(Number(process.argv[2]));
