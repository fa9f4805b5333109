// SPDX-License-Identifier: GPL-2.0-only
// Replaces the static picture with the viewer, or leaves it and says why.
import { PROFILE_ELEMENT_ID, decodeProfile } from './data/decode.js';
import { model } from './data/model.js';
import { openingState } from './data/state.js';
import { readPicture } from './graph/picture.js';
import { App } from './ui/app.js';
import { bindKeys } from './ui/bindings.js';
import { html, part, setAttributes, svg } from './ui/dom.js';
import { handleKey } from './ui/keys.js';
import { closePopup, closePopupOutside } from './ui/popup.js';
import { Address } from './ui/url.js';

async function startViewer() {
	const page = document.documentElement;
	const original = [...page.children];
	const size = [...page.attributes].filter(({ name }) =>
		/^(width|height|viewBox|style)$/.test(name),
	);
	const restored = Object.fromEntries(size.map(({ name, value }) => [name, value]));
	try {
		model.profile = await decodeProfile(part(PROFILE_ELEMENT_ID)?.textContent ?? '');
		readPicture(model.profile.settings);
		const address = new Address(openingState(model.profile.settings));
		const ignored = address.read();
		const app = new App();
		bindKeys(app);
		page.replaceChildren(svg('style', {}, part('viewer-style').textContent), app.build());
		// An <object> takes its size from the attributes, and the controls need room too.
		page.removeAttribute('viewBox');
		setAttributes(page, {
			height: Math.max(480, parseFloat(restored.height) + 120 || 0),
			style: 'position:fixed;width:100%;height:100%',
		});
		app.follow(address, ignored);
		addEventListener('keydown', handleKey);
		addEventListener('pointerdown', closePopupOutside);
		addEventListener('resize', closePopup);
	} catch (error) {
		const reason = error instanceof Error ? error.message : error;
		const style = 'padding:8px 12px;font:13px sans-serif;color:#422;background:#fde8c8';
		const message = html(
			'div',
			{ id: 'failure', role: 'alert', style },
			`Only the static picture can be shown: ${reason}`,
		);
		page.removeAttribute('style');
		setAttributes(page, restored);
		page.replaceChildren(
			...original,
			svg('foreignObject', { width: '100%', height: 50 }, message),
		);
		part('veil')?.remove();
	}
}

startViewer();
