// SPDX-License-Identifier: GPL-2.0-only
// Inflates the viewer's modules and runs them.

async function loadViewer() {
	const page = document.documentElement;
	/** @param {string} tag @param {string} text */
	const add = (tag, text) =>
		page.appendChild(
			Object.assign(document.createElementNS(page.namespaceURI, tag), { textContent: text }),
		);
	try {
		const packed = atob(document.getElementById('viewer-script')?.textContent ?? '');
		const stream = new Response(Uint8Array.from(packed, (byte) => byte.charCodeAt(0))).body;
		add(
			'script',
			await new Response(stream?.pipeThrough(new DecompressionStream('gzip'))).text(),
		);
	} catch {
		document.getElementById('veil')?.remove();
		const reason = 'the browser is too old for the viewer, or the file is damaged';
		const message = add('text', `Only the static picture can be shown: ${reason}.`);
		message.id = 'failure';
		message.setAttribute('y', '12');
	}
}

// Pasted into another page, the picture must leave that page alone.
if (document.currentScript?.parentNode === document.documentElement) loadViewer();
