// SPDX-License-Identifier: GPL-2.0-only
// Mirrors the state in the URL, and so in the browser's history.
import { queryOfState, state, stateOfQuery } from '../data/state.js';

/** Browsers refuse a page that writes its history too often, as a drag would. */
const URL_PAUSE_MS = 150;

/**
 * A file's state goes in the query, as a classic flame graph's does. A server's query is its
 * own, and may be signed, so there the state goes in the fragment. Both are read.
 *
 * @param {import('../data/state.js').State} opening
 * @param {() => void} redraw Called when the user moves through the history.
 * @returns {(replace: boolean) => void} Writes the state.
 */
export function mirrorStateInUrl(opening, redraw) {
	const inQuery = location.protocol === 'file:';
	const queried = () => stateOfQuery(opening, location.search.slice(1));
	let written = '';
	let waiting = '';
	let timer = 0;

	function address() {
		const query = queryOfState(inQuery ? opening : queried(), state);
		const page = location.href.split(inQuery ? /[?#]/ : '#')[0];
		return page + (query && (inQuery ? '?' : '#') + query);
	}

	function read() {
		Object.assign(state, stateOfQuery(queried(), location.hash.slice(1)));
		written = address();
		waiting = '';
	}

	/** @param {'pushState' | 'replaceState'} method @param {string} url */
	function write(method, url) {
		waiting = '';
		if (!url || url === written) return;
		written = url;
		try {
			history[method](null, '', url);
		} catch {
			// A sandboxed page may not have a history. The viewer works without.
		}
	}

	read();
	addEventListener('popstate', () => {
		read();
		redraw();
	});
	return (replace) => {
		if (!replace) {
			write('replaceState', waiting);
			write('pushState', address());
		} else if (timer) {
			waiting = address();
		} else {
			write('replaceState', address());
			timer = window.setTimeout(() => {
				timer = 0;
				write('replaceState', waiting);
			}, URL_PAUSE_MS);
		}
	};
}
