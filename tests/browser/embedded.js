// SPDX-License-Identifier: GPL-2.0-only
// Reads the profile out of an SVG's text with the viewer's decoder, without a browser.
import { PROFILE_ELEMENT_ID, decodeProfile } from '../../lib/viewer/data/decode.js';

export function base64OfSvg(svg) {
	const element = new RegExp(`<metadata id="${PROFILE_ELEMENT_ID}">([^]*?)</metadata>`);
	return element.exec(svg)[1].replaceAll('<!---->', '');
}

export function profileOfSvg(svg) {
	return decodeProfile(base64OfSvg(svg));
}
