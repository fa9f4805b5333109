// SPDX-License-Identifier: GPL-2.0-only
// even;evenStep and odd;oddStep take turns. Each step is compiled anew and then dropped, so that
// it lies where the other was.
import v8 from 'node:v8';
import vm from 'node:vm';

v8.setFlagsFromString('--expose-gc');
const collect = vm.runInNewContext('gc');

function compile(name, turn) {
	const loop = `for (let i = 0; i < 200000; i++) s = (Math.imul(s, s) + ${turn}) | 0`;
	return new Function(`return function ${name}(s) { ${loop}; return s; }`)();
}

function even(step) {
	for (let call = 0; call < 100; call++) step(1);
}

function odd(step) {
	for (let call = 0; call < 100; call++) step(1);
}

for (let turn = 0; turn < 12; turn++) {
	if (turn % 2) odd(compile('oddStep', turn));
	else even(compile('evenStep', turn));
	for (let i = 0; i < 8; i++) collect();
}
console.log(process.pid);
