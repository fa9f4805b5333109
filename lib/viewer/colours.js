// SPDX-License-Identifier: GPL-2.0-only
import { hashName } from './symbols.js';

export const PALETTE_NAMES = ['hot'];

/** @param {string} name */
export function nameFill(name) {
	const hash = hashName(name);
	return `rgb(${235 + (hash % 20)},${150 + ((hash >> 8) & 63)},${70 + ((hash >> 16) & 31)})`;
}

/** @param {{share: number, significant: boolean}} change */
export function changeFill({ share, significant }) {
	return !significant ? 'rgb(210,210,210)' : share > 0 ? 'rgb(255,120,110)' : 'rgb(120,160,255)';
}
