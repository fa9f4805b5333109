// SPDX-License-Identifier: GPL-2.0-only
// The recording's facts and notices.
import { shownFacts, shownNotices } from '../data/facts.js';
import { formatCount } from '../data/format.js';
import { model } from '../data/model.js';
import { div, html, span } from './dom.js';
import { heading } from './popup.js';

export function noticeLines() {
	return shownNotices().map(({ lead, cause, remedy }) =>
		div('notice', lead && html('b', {}, lead), cause, span('muted', remedy)),
	);
}

export function aboutPanel() {
	const { settings, stacks, functions, sourceLines, strings } = model.profile;
	const files = [...new Set(sourceLines.file.filter((_, row) => sourceLines.number[row]))];
	const rows = [
		...shownFacts(),
		['notes', settings.get('notes')],
		[
			'size',
			`${formatCount(stacks.length - 1)} call paths, ${formatCount(functions.length - 1)} functions`,
		],
	];
	const notices = noticeLines();
	return [
		heading(model.side ? `Recording: ${model.side}` : 'Recording'),
		html(
			'dl',
			{},
			...rows.flatMap(([key, value]) =>
				value ? [html('dt', {}, key), html('dd', {}, value)] : [],
			),
		),
		notices.length > 0 && heading('Notices'),
		...notices,
		files.length > 0 && heading('Embedded source'),
		...files.map((file) => div('notice', strings[file])),
	];
}
