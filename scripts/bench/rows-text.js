// SPDX-License-Identifier: GPL-2.0-only
// The formats for people and scripts, against the SVG.
import { race } from './measure.js';
import { atMost, flame } from './rows.js';

const FORMATS = ['tree', 'markdown', 'json'];

export const rows = [
	{
		name: 'text', title: 'tree, markdown and json, 1M samples', inputs: ['deep-1m.data'],
		measure() {
			const time = race(Object.fromEntries(['svg', ...FORMATS].map((format) =>
				[format, flame(this.inputs[0], `--format=${format}`)])));

			return FORMATS.map((format) => atMost(`${format} over svg`, time[format] / time.svg, 2));
		},
	},
];
