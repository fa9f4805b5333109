// SPDX-License-Identifier: GPL-2.0-only
// Mirrors the state in the URL, and so in the browser's history.
import { hashName } from '../data/colours.js';
import { rejectBadValues } from '../data/link.js';
import { AMENDMENT, parseQuery, queryOfState, state, stateOfQuery } from '../data/state.js';
import { namesAtPoint } from '../graph/picture.js';

/** Browsers refuse a page that writes its history too often, as a drag would. */
const URL_PAUSE_MS = 150;

/**
 * A file's state goes in the query, as a classic flame graph's does. A server's query is its
 * own, and may be signed, so there the state goes in the fragment. Both are read.
 */
export class Address {
	inQuery = location.protocol === 'file:';
	written = '';
	/** An address that is held back until the timer ends. */
	waiting = '';
	timer = 0;
	/** @type {unknown} That of the newest entry in the history; see setState(). */
	gesture = undefined;

	/** @param {import('../data/state.js').State} opening */
	constructor(opening) {
		this.opening = opening;
	}

	/** @returns {string | null} The zoom that the query's `x` and `y` ask for; null if no frame is there. */
	pointedZoom() {
		const query = parseQuery(location.search.slice(1));
		const [x, y] = ['x', 'y'].map((key) => parseFloat(query.get(key) ?? ''));
		if (!query.has('x') && !query.has('y')) return '';
		return (
			namesAtPoint(x, y)
				?.map((name) => hashName(name).toString(36))
				.join('.') ?? null
		);
	}

	queried() {
		return stateOfQuery(
			{ ...this.opening, zoom: this.pointedZoom() ?? '' },
			location.search.slice(1),
		);
	}

	url() {
		const { inQuery } = this;
		const query = queryOfState(inQuery ? this.opening : this.queried(), state);
		const page = location.href.split(inQuery ? /[?#]/ : '#')[0];
		return page + (query && (inQuery ? '?' : '#') + query);
	}

	/** Sets the state. @returns {string[]} A message for each thing that it had to ignore. */
	read() {
		const fragment = location.hash.slice(1);
		const query = this.inQuery ? location.search.slice(1) : '';
		const keys = [
			...[...parseQuery(query).keys()].filter((key) => !/^[xy]$/.test(key)),
			...parseQuery(fragment).keys(),
		];
		Object.assign(state, stateOfQuery(this.queried(), fragment));
		return [
			...keys.flatMap((key) =>
				Object.hasOwn(state, key) ? [] : `${key} is ignored: there is no such parameter.`,
			),
			...(this.pointedZoom() === null
				? ['x and y are ignored: the picture has no frame there.']
				: []),
			...rejectBadValues(this.opening),
		];
	}

	/** Takes the browser's address to stand for the state, however it is spelled. */
	adopt() {
		Object.assign(this, { written: this.url(), waiting: '', gesture: undefined });
	}

	/** @param {'pushState' | 'replaceState'} method @param {string} url */
	put(method, url) {
		this.waiting = '';
		if (!url || url === this.written) return;
		this.written = url;
		try {
			history[method](null, '', url);
		} catch {
			// A sandboxed page may not have a history. The viewer works without.
		}
	}

	/** @param {unknown} gesture */
	write(gesture) {
		const url = this.url();
		if (url === (this.waiting || this.written)) return;
		if (gesture !== AMENDMENT && (gesture === undefined || gesture !== this.gesture)) {
			this.put('replaceState', this.waiting);
			this.put('pushState', url);
		} else if (this.timer) {
			this.waiting = url;
		} else {
			this.put('replaceState', url);
			this.timer = window.setTimeout(() => {
				this.timer = 0;
				this.put('replaceState', this.waiting);
			}, URL_PAUSE_MS);
		}
		this.gesture = gesture;
	}
}
