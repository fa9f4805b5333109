// SPDX-License-Identifier: GPL-2.0-only
// --wakers, on synthetic switches.
import { peakMegabytes, race } from './measure.js';
import { atMost, flame, floor } from './rows.js';

function ownMegabytes(input) {
	const peak = (reader) => peakMegabytes(`cat ${input}`, reader);
	const megabytes = peak(flame('-', '--wakers')) - peak(floor('-'));

	console.log(`    ${input}: ${megabytes.toFixed(1)} MB more than the floor`);
	return megabytes;
}

export const rows = [
	{
		name: 'wakers', title: '--wakers, 1M switches',
		inputs: ['switches-1m.data', 'switches-250000.pipe', 'switches-1000000.pipe'],
		measure() {
			const [data, few, many] = this.inputs;
			const time = race({ flame: flame(data, '--wakers'), floor: floor(data) });

			return [
				atMost('time over the floor\'s', time.flame / time.floor, 2),
				atMost('own memory, 1M over 250k', ownMegabytes(many) / ownMegabytes(few), 1.2),
			];
		},
	},
];
