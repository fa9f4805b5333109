// SPDX-License-Identifier: GPL-2.0-only
// --format annotate against perf annotate, which takes every function that has samples.
import { race } from './measure.js';
import { atLeast, atMost, flame } from './rows.js';

export const rows = [
	{
		name: 'annotate', title: 'source and instructions of all functions: C++, -g, 20k samples', inputs: ['shallow.data'],
		measure() {
			const [input] = this.inputs;
			const time = race({
				text: flame(input, '--format=annotate', '--function=.'),
				annotate: `"$PERF" annotate -i ${input} --stdio > out`,
				embedded: flame(input, '--annotate'),
				svg: flame(input),
			});

			return [
				atLeast('faster than perf annotate', time.annotate / time.text, 5),
				atMost('--annotate over the default SVG', time.embedded / time.svg, 3),
			];
		},
	},
];
