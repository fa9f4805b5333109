// SPDX-License-Identifier: GPL-2.0-only
// The recording's facts and notices.
import { div, html, span } from './dom.js';
import { formatCount, formatShare, formatTime } from '../data/format.js';
import { model } from '../data/model.js';
import { heading } from './popup.js';

/** @param {string} key */
export function factText(key) {
	const value = model.profile.facts.get(key) ?? '';
	if (key === 'duration' && +value) return formatTime(+value);
	const date = key === 'date' && +value && new Date(+value / 1e6).toJSON();
	return date ? `${date.slice(0, 10)} ${date.slice(11, 19)} UTC` : value;
}

/** @returns {Element[]} The gravest first. */
export function noticeLines() {
	const { notices, facts } = model.profile;
	const lines = notices.map(({ part, whole, cause, remedy }) =>
		div(
			'notice',
			whole > 0 && html('b', {}, `${formatShare(part, whole, 1).replace(/^0\.0/, '<0.1')} `),
			`${cause}. `,
			span('muted', remedy),
		),
	);
	const partial = facts.get('partial');
	return partial ? [div('notice', html('b', {}, 'Partial profile: '), partial), ...lines] : lines;
}

export function aboutPanel() {
	const { facts, settings, stacks, functions } = model.profile;
	const rows = [
		...[...facts.keys()].filter((key) => key !== 'partial').map((key) => [key, factText(key)]),
		['notes', settings.get('notes')],
		[
			'size',
			`${formatCount(stacks.length - 1)} call paths, ${formatCount(functions.length - 1)} functions`,
		],
	];
	const notices = noticeLines();
	return [
		heading('Recording'),
		html(
			'dl',
			{},
			...rows.flatMap(([key, value]) =>
				value ? [html('dt', {}, key), html('dd', {}, value)] : [],
			),
		),
		notices.length > 0 && heading('Notices'),
		...notices,
	];
}
