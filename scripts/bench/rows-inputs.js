// SPDX-License-Identifier: GPL-2.0-only
// The readers of other tools' profiles.
import { installed, race } from './measure.js';
import { atMost, command } from './rows.js';

// The number of stacks in the smaller file of each kind.
const SIZES = { pprof: 50_000, bpftrace: 50_000, bcc: 50_000, gz: 50_000, speedscope: 20_000, cpuprofile: 10_000, svg: 5000 };
const files = (kind) => [1, 10].map((times) => `stacks-${times * SIZES[kind]}.${kind}`);

export const rows = [
	{
		name: 'pprof', title: 'a pprof file of 1M distinct stacks', inputs: ['stacks-1000000.pprof'],
		measure() {
			if (!installed('go'))
				throw new Error('go is not installed');

			const [input] = this.inputs;
			const time = race({
				svg: command(input),
				top: command(`${input} --format=top`),
				pprof: `go tool pprof -top ${input} > out`,
			});

			return ['svg', 'top'].map((format) =>
				atMost(`${format} over go tool pprof -top`, time[format] / time.pprof, 0.333));
		},
	},
	{
		name: 'readers', title: 'each reader of another tool, at two sizes', inputs: Object.keys(SIZES).flatMap(files),
		measure: () => Object.keys(SIZES).map((kind) => {
			const [small, large] = files(kind);
			const time = race({ [kind]: command(small), 'ten times': command(large) });

			return atMost(`${kind} at ten times the size`, time['ten times'] / time[kind], 12);
		}),
	},
];
