// SPDX-License-Identifier: GPL-2.0-only
// Runs before the static picture is parsed, and hides it: to lay out thousands of frames that are
// about to go would hold up the viewer. Whatever fails later takes the element "veil" away.

if (document.currentScript?.parentNode === document.documentElement) {
	const veil = document.createElementNS(document.documentElement.namespaceURI, 'style');
	veil.id = 'veil';
	// Chromium styles and lays out the children of a <g> that is merely not displayed.
	veil.textContent = '#picture{content-visibility:hidden}#picture>*{display:none}';
	document.documentElement.append(veil);
	addEventListener('error', () => veil.remove());
	// A file that was cut short has no viewer.
	addEventListener('load', () => document.getElementById('viewer-script') ?? veil.remove());
}
