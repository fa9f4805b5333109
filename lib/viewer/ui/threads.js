// SPDX-License-Identifier: GPL-2.0-only
// The panel that chooses processes and threads, and how the graph is split between them.
import { formatWeight } from '../data/figures.js';
import { formatShare } from '../data/format.js';
import { model } from '../data/model.js';
import { processWeights } from '../data/queries.js';
import { formatRows, parseRows, setState, state } from '../data/state.js';
import { isThreadRoot, splittingLabels } from '../data/symbols.js';
import { isMainThread, lifetimeText, threadName } from '../data/threads.js';
import { button, div, html, span } from './dom.js';
import { checkItem, drawPopup, heading } from './popup.js';

const MOST_THREAD_ROWS = 300;
/** @type {HTMLInputElement | null} Outlasts redrawing, and so does its caret. */
let threadFilter = null;

function splitControls() {
	const roots = state.by.split(',').filter((root) => root !== 'none');
	/** @param {string[]} by */
	const split = (by) => setState({ by: by.join(',') || 'none' });
	const choices = Object.entries({
		'': 'Merged',
		comm: 'By name',
		...(roots.includes('pid') && { pid: 'By name and pid' }),
		process: 'By process',
		tid: 'By thread',
	});
	const buttons = choices.map(([root, label]) =>
		button(
			label,
			'',
			() => split([...roots.filter((each) => !isThreadRoot(each)), root].filter(Boolean)),
			{
				'aria-pressed': root === (roots.findLast(isThreadRoot) ?? ''),
			},
		),
	);
	const labels = splittingLabels(model.profile).map((key) => {
		const others = roots.filter((root) => root !== key);
		const isOn = roots.includes(key);
		return checkItem(
			isOn,
			() => split(isOn ? others : [key, ...others]),
			span('', `Split by ${key}`),
		);
	});
	return [div('tabs', ...buttons), ...labels];
}

export function threadsPanel() {
	const { profile } = model;
	const { threads } = profile;
	const chosen = parseRows(state.threads, threads.length);
	const processes = processWeights();
	const whole = processes.reduce((sum, { weight }) => sum + weight, 0);
	const nameOf = (/** @type {number} */ row) => threadName(profile, row);

	/** @param {string} kind @param {string} name @param {number} id @param {number} weight @param {number[]} rows */
	function line(kind, name, id, weight, rows) {
		const isOn = rows.every((row) => chosen[row]);
		/** @param {Uint8Array} flags @param {number} flag */
		function choose(flags, flag) {
			for (const row of rows) flags[row] = flag;
			setState({ threads: formatRows(flags) });
		}
		const item = checkItem(
			isOn,
			() => choose(chosen, +!isOn),
			span(
				'',
				name,
				span(
					'muted',
					id >= 0 && ` ${id}`,
					kind === 'thread' && isMainThread(profile, rows[0]) && ' main',
				),
			),
			button('Only', `Show only this ${kind}`, () =>
				choose(new Uint8Array(threads.length), 1),
			),
			html(
				'span',
				{ class: 'muted', title: 'From its first sample to its last' },
				lifetimeText(profile, rows),
			),
			span('percent', formatShare(weight, whole)),
		);
		item.classList.add(kind);
		item.style.setProperty('--share', formatShare(weight, whole));
		/** @type {HTMLInputElement} */ (item.firstChild).indeterminate =
			!isOn && rows.some((row) => chosen[row]);
		return item;
	}

	const lines = [];
	let unlisted = 0;
	threadFilter ??= html('input', {
		type: 'text',
		placeholder: 'Find by name or id',
		oninput: drawPopup,
	});
	const wanted = threadFilter.value.toLowerCase();
	for (const { pid, leader, weight, threads: members } of processes) {
		const found = members.filter(({ row }) =>
			`${nameOf(row)} ${pid} ${threads.tid[row]}`.toLowerCase().includes(wanted),
		);
		if (lines.length >= MOST_THREAD_ROWS) unlisted += found.length;
		if (!found.length || lines.length >= MOST_THREAD_ROWS) continue;
		unlisted += Math.max(0, found.length - MOST_THREAD_ROWS / 3);
		lines.push(
			line(
				'process',
				nameOf(leader),
				pid,
				weight,
				members.map(({ row }) => row),
			),
		);
		for (const { row, weight } of members.length > 1
			? found.slice(0, MOST_THREAD_ROWS / 3)
			: [])
			lines.push(line('thread', nameOf(row), threads.tid[row], weight, [row]));
	}

	const all = button('Show all', '', () => setState({ threads: '' }), {
		disabled: !state.threads,
	});
	return [
		heading('Root frames'),
		...splitControls(),
		heading('Processes and threads'),
		div('row', threadFilter, all),
		div('threads', ...lines),
		html(
			'p',
			{ class: 'muted' },
			`100% is ${formatWeight(whole)}, of all threads${model.comparison ? ', after' : ''}.`,
		),
		unlisted > 0 &&
			html('p', { class: 'muted' }, `${unlisted} more threads can be found by name or id.`),
	];
}
