// SPDX-License-Identifier: GPL-2.0-only
// A function's source beside its instructions. This folder is only in an SVG that has listings.
import { OLD_WEIGHT, WEIGHT } from '../data/boxes.js';
import { shareText } from '../data/figures.js';
import { baseName } from '../data/format.js';
import { clampTo } from '../data/lists.js';
import { eventOf, model } from '../data/model.js';
import { chosenFunction } from '../data/place.js';
import { remember } from '../data/remember.js';
import { shortName } from '../data/short-name.js';
import { setState, state } from '../data/state.js';
import { openSource, subjectOfSymbol } from '../ui/details.js';
import { button, div, html, refill, span, svg } from '../ui/dom.js';
import { chooser } from '../ui/popup.js';
import { listedFunctions } from '../ui/table-columns.js';
import { View, optionalViews } from '../ui/view.js';
import { CODE_ROW_HEIGHT, CodeList, marginColumns } from './code-list.js';
import { assignLanes, hasSkid } from './listings.js';
import { cellWeight, currentMeasures, zoomPaths } from './measures.js';
import { copiesOf, functionText, sheetOf } from './sheet.js';

/** @typedef {import('./sheet.js').SheetLine} SourceRow */
/** @typedef {import('./sheet.js').SheetInstruction} InstructionRow */

const JUMP_LANES = 8;
const LANE_WIDTH = 6;
const JUMPS_WIDTH = JUMP_LANES * LANE_WIDTH + 8;

/** @template {import('./measures.js').Cell} Row @param {Row[]} rows @returns {Row | undefined} */
function hottestRow(rows) {
	return rows.reduce((best, row) => (cellWeight(row) > cellWeight(best) ? row : best), rows[0]);
}

/** @param {import('./sheet.js').Copy} copy */
function copyLabel({ fn, total }) {
	const { functions, images, strings } = model.profile;
	const image = baseName(strings[images.path[functions.image[fn]]]);
	const share =
		model.comparison && !total[WEIGHT]
			? `${shareText(total[OLD_WEIGHT] ?? 0, OLD_WEIGHT)} before`
			: shareText(total[WEIGHT] ?? 0);
	return `${share} in ${shortName(functionText(fn))} (${image})`;
}

/** The first click has selected the function, and may have moved all that was under the pointer. @param {MouseEvent} event */
function openOnDoubleClick(event) {
	const target = /** @type {Element} */ (event.target);
	if (event.detail !== 2 || !target.closest('main') || target.closest('#source,button')) return;
	if (!model.symbols.frame[model.selected]) return;
	event.stopPropagation();
	getSelection()?.removeAllRanges();
	openSource(model.selected);
}

function leaveZoom() {
	setState({ zoom: '', within: '', sel: '', visit: '' });
}

class SourceView extends View {
	symbol = 0;
	/** @type {import('./sheet.js').Sheet | null} */
	sheet = null;
	/** @type {{from: number, to: number, lane: number}[]} */
	jumps = [];
	/** The function and the copy of it that were last drawn. */
	shown = '';
	/** @type {CodeList<SourceRow>} */
	lines = new CodeList(
		'source-lines',
		'Source',
		(row) => row.number && this.select(row),
		(row, at) => this.lineContent(row, at),
	);
	/** @type {CodeList<InstructionRow>} */
	instructions = new CodeList(
		'instructions',
		'Instructions',
		(row) => this.select(row),
		(row, at) => this.instructionContent(row, at),
		(first, end) => this.arrows(first, end),
	);
	bar = div('source-bar');
	element = html(
		'div',
		{ id: 'source' },
		this.bar,
		div('codes', this.lines.element, this.instructions.element),
	);
	elements = [this.element];
	hint = 'Click a line for its instructions, or an instruction for its lines.';
	hasFrames = false;

	constructor() {
		super();
		addEventListener('click', openOnDoubleClick, true);
		this.element.style.setProperty('--jumps', `${JUMPS_WIDTH}px`);
	}

	settle() {
		const symbol = !state.fn && (chosenFunction() || listedFunctions()[0]);
		if (symbol) state.fn = model.symbols.name[symbol];
	}

	/** @param {SourceRow} line @param {number} at */
	lineContent({ file, number, text }, at) {
		if (!number)
			return [
				html('b', { class: 'file', title: file }, baseName(file)),
				text && span('remark', text),
				span('muted', file),
			];
		const { number: previous } = this.lines.rows[at - 1];
		return [
			span(text && previous && previous + 1 < number ? 'number gap' : 'number', `${number}`),
			span('', text),
		];
	}

	/** @param {InstructionRow} instruction @param {number} at */
	instructionContent({ key, text, lines: [line], inlined }, at) {
		const isNewLine = line && line !== this.instructions.rows[at - 1]?.lines[0];
		const origin =
			isNewLine && baseName(line.key) + (inlined && `, inlined ${shortName(inlined)}`);
		return [span('address', key), span('operation', text), origin && span('muted', origin)];
	}

	/** @param {number} first @param {number} end */
	arrows(first, end) {
		const { rows, selected } = this.instructions;
		/** @param {number} row */
		const middle = (row) => (clampTo(row, first - 1, end) + 0.5) * CODE_ROW_HEIGHT;
		const paths = this.jumps
			.filter(({ from, to }) => Math.min(from, to) < end && Math.max(from, to) >= first)
			.map(({ from, to, lane }) => {
				const [edge, x] = [JUMPS_WIDTH - 1, JUMPS_WIDTH - 8 - lane * LANE_WIDTH];
				const isChosen = rows[from] === selected || rows[to] === selected;
				return svg('path', {
					class: `${to <= from ? 'loop' : ''}${isChosen ? ' chosen' : ''}`,
					d: `M${edge} ${middle(from)}H${x}V${middle(to)}H${edge}m-4 -3l4 3l-4 3`,
				});
			});
		return svg(
			'svg',
			{ class: 'jumps', width: JUMPS_WIDTH, height: rows.length * CODE_ROW_HEIGHT },
			...paths,
		);
	}

	/** @param {import('./sheet.js').Copy[]} copies @param {import('./sheet.js').Copy | undefined} copy */
	drawBar(copies, copy) {
		const zoom = zoomPaths()[0]?.names.at(-1);
		/** @param {number} at */
		const choose = (at) =>
			setState({ code: `${copies[at].fn}.${copies[at].listing}`, line: '' });
		const skids = hasSkid(model.profile, eventOf(model.event).name);
		// The heading of the function's own file has a remark too, but is often scrolled away.
		const heading = this.sheet?.lines[0];
		refill(
			this.bar,
			html('b', {}, shortName(model.symbols.base[this.symbol])),
			copy &&
				(copies.length > 1
					? chooser(
							'Copy of its code',
							copies.map(copyLabel),
							copies.indexOf(copy),
							choose,
						)
					: span('muted', copyLabel(copy))),
			zoom &&
				button(
					`Within the zoom to ${shortName(zoom)} ×`,
					'Count all its callers (0)',
					leaveZoom,
				),
			this.sheet?.remark && span('remark', this.sheet.remark),
			heading?.text && span('remark', `${baseName(heading.file)} ${heading.text}`),
			copy &&
				skids &&
				span('muted skid', 'A sample lands just after the instruction that was slow.'),
		);
	}

	/** @param {import('./sheet.js').Sheet | null} sheet */
	fill(sheet) {
		const rows = sheet?.instructions ?? [];
		const hasBothSides = [WEIGHT, OLD_WEIGHT].every((side) =>
			rows.some(({ total }) => total[side]),
		);
		const isOld = !rows.some(({ total }) => total[WEIGHT]);
		this.sheet = sheet;
		this.jumps = rows.flatMap(({ target }, from) =>
			target < 0 ? [] : { from, to: target, lane: 0 },
		);
		assignLanes(this.jumps, rows.length, JUMP_LANES);
		this.lines.fill(sheet?.lines ?? [], marginColumns(true));
		this.instructions.fill(rows, marginColumns(hasBothSides || isOld));
	}

	/** @param {boolean} isNew Both lists scroll to what is selected or marked. */
	drawSelection(isNew) {
		const { lines, instructions } = this;
		const instruction = instructions.rows.find(({ key }) => key === state.line);
		const own = lines.rows.filter(({ isOwn }) => isOwn);
		const line = instruction
			? undefined
			: (lines.rows.find(({ key }) => key === state.line) ?? hottestRow(own));
		const marked = instructions.rows.filter((row) => line && row.lines.includes(line));
		Object.assign(lines, { selected: line, marked: new Set(instruction?.lines) });
		Object.assign(instructions, { selected: instruction, marked: new Set(marked) });
		lines.reveal(line ?? instruction?.lines[0], isNew);
		instructions.reveal(instruction ?? hottestRow(line ? marked : instructions.rows), isNew);
	}

	draw() {
		const symbol = (this.symbol = chosenFunction());
		const copies = remember('copies', [currentMeasures(), symbol], () =>
			symbol ? copiesOf(symbol) : [],
		);
		const copy =
			copies.find(({ fn, listing }) => `${fn}.${listing}` === state.code) ?? copies.at(0);
		const sheet = remember('sheet', [copy], () => (copy ? sheetOf(symbol, copy) : null));
		const shown = `${state.fn} ${copy?.fn} ${copy?.listing}`;
		if (sheet !== this.sheet || !sheet) this.fill(sheet);
		this.drawBar(copies, copy);
		this.drawSelection(shown !== this.shown);
		this.shown = shown;
	}

	/** @param {{key: string} | undefined} row */
	select(row) {
		if (row) setState({ line: row.key }, 'select');
	}

	/** @param {string} key */
	move(key) {
		const { lines, instructions } = this;
		if (key === 'Left') return this.select(instructions.selected?.lines[0]);
		if (key === 'Right') return this.select(hottestRow([...instructions.marked]));
		const list = lines.selected ? lines : instructions;
		/** @type {{key: string}[]} */
		const rows = lines.selected ? lines.rows.filter(({ number }) => number) : instructions.rows;
		const page = Math.floor(list.element.clientHeight / CODE_ROW_HEIGHT) - 3;
		const step =
			{ Up: -1, Down: 1, PageUp: -page, PageDown: page, Home: -Infinity }[key] ?? Infinity;
		this.select(
			rows[
				clampTo(rows.findIndex((row) => row === list.selected) + step, 0, rows.length - 1)
			],
		);
	}

	missing() {
		const { selected } = this.instructions.selected ? this.instructions : this.lines;
		const isLost = state.line && state.line !== selected?.key;
		return super.missing() || (isLost ? `${state.line} is not in this code.` : '');
	}

	subject() {
		return this.symbol ? subjectOfSymbol(this.symbol) : null;
	}

	/** @returns {import('../ui/view.js').Actions} */
	actions() {
		const { rows, selected } = this.instructions;
		const target = selected && rows[selected.target];
		return {
			move: (key) => this.move(key),
			jump: (key) => this.move(key),
			open: target && (() => this.select(target)),
			resetZoom: leaveZoom,
			escape: () => setState({ view: '', line: '', code: '' }),
		};
	}
}

optionalViews.source = () => new SourceView();
