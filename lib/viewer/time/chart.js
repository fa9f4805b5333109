// SPDX-License-Identifier: GPL-2.0-only
// The flame chart: one thread's stacks in the order of time, outermost frame on top.
import { matchedInAll, matchedInThread, samplesText } from '../data/figures.js';
import { formatTime } from '../data/format.js';
import { model } from '../data/model.js';
import { chosenFunction } from '../data/place.js';
import { setState, state } from '../data/state.js';
import { threadLabel } from '../data/threads.js';
import { hasClock, intervalText } from '../data/timeline.js';
import { symbolFill } from '../graph/fills.js';
import { frameFont, frameLabel } from '../graph/labels.js';
import { GRAPH_MARGIN, Painter, rowHeight } from '../graph/paint.js';
import { savePicture } from '../graph/save.js';
import { subjectOfSymbol } from '../ui/details.js';
import { View } from '../ui/view.js';
import { linearArea } from './canvas.js';
import { chartFrames, chartThreads, wholeFrame } from './chart-frames.js';

/** @typedef {import('../data/timeline.js').Interval} ChartInterval */

/**
 * The frames of `shown`, and where they go in a picture that is `width` wide.
 *
 * @param {ChartInterval} shown @param {number} width
 */
function layOutChart(shown, width) {
	const room = Math.max(2, width - 2 * GRAPH_MARGIN);
	const resolution = (shown[1] - shown[0]) / room;
	const placed = chartFrames(shown, resolution).map((frame) => {
		const left = Math.max(0, (frame.first.from - shown[0]) / resolution);
		const right = Math.min(room, (frame.last.to - shown[0]) / resolution);
		return {
			frame,
			symbol: model.tree.symbol[frame.node],
			x: GRAPH_MARGIN + left,
			wide: Math.max(right - left, 0.7),
		};
	});
	return { placed, room, resolution };
}

/** @param {import('./chart-frames.js').ChartFrame} frame @param {number} resolution */
function describeChartFrame(frame, resolution) {
	const { interval, amounts } = wholeFrame(frame, resolution);
	const when = `${formatTime(interval[1] - interval[0])}, at ${intervalText(interval, resolution)} s`;
	const name = model.symbols.name[model.tree.symbol[frame.node]];
	return [name, hasClock(model.profile) ? when : '', samplesText(amounts)];
}

/**
 * @param {import('./canvas.js').TimeCanvas} canvas @param {ChartInterval} shown
 * @param {number} top @param {number} scroll
 * @param {(interval: ChartInterval) => void} fit
 * @returns {import('./canvas.js').TimeArea}
 */
export function drawChart(canvas, shown, top, scroll, fit) {
	const { placed, room, resolution } = layOutChart(shown, canvas.width);
	const box = [GRAPH_MARGIN, top, room, canvas.height - top];
	const row = rowHeight();
	const { font } = canvas.pen;
	/** @type {string[]} */
	const fills = [];

	canvas.pen.font = frameFont();
	for (const { frame, symbol, x, wide } of placed) {
		const y = top + frame.depth * row - scroll;
		const fill = (fills[symbol] ??= symbolFill(symbol));
		if (y < top - row || y > canvas.height) continue;
		const isMatch = model.matches?.[symbol];
		const isDimmed = model.matches && !isMatch;
		const drawn = wide > 3 ? wide - 1 : wide;
		canvas.fill(fill, [x, y, drawn, row - 1], isDimmed ? 0.4 : 1);
		if (symbol === model.selected) canvas.fill('text', [x, y + row - 3, drawn, 2]);
		if (wide <= 20) continue;
		const label = frameLabel(symbol, wide - 7);
		canvas.write(label, x + 4, y + row / 2, isDimmed ? 'text' : isMatch ? '#fff' : '#000');
	}
	if (!placed.length)
		canvas.write(
			'This thread has no samples here.',
			canvas.width / 2,
			top + 40,
			'muted',
			'center',
		);
	canvas.pen.font = font;
	canvas.fill('bg', [0, 0, canvas.width, top]);
	if (hasClock(model.profile)) canvas.ruler(box, shown);

	/** @param {number} x @param {number} y */
	function placedAt(x, y) {
		const depth = Math.floor((y - top + scroll) / row);
		return placed.find(
			(each) => each.frame.depth === depth && each.x < x + 1 && x < each.x + each.wide,
		);
	}
	const area = linearArea(box, shown, (x, y) => {
		const found = placedAt(x, y);
		return found ? describeChartFrame(found.frame, resolution) : [];
	});
	area.pans = true;
	area.click = (x, y) => {
		const found = placedAt(x, y);
		if (found) fit(wholeFrame(found.frame, resolution).interval);
	};
	area.functionAt = (x, y) => {
		const symbol = placedAt(x, y)?.symbol ?? 0;
		return model.symbols.frame[symbol] ? symbol : 0;
	};
	return area;
}

/** @param {ChartInterval} shown @returns {import('../graph/save.js').Section} */
function chartSection(shown) {
	const { profile } = model;
	const thread = hasClock(profile) && threadLabel(profile, chartThreads().thread ?? 0);
	return {
		caption: thread
			? `Flame chart of ${thread}, ${intervalText(shown)} s`
			: 'Flame chart, in the order of the lines',
		draw(width, top) {
			const { placed, resolution } = layOutChart(shown, width);
			const painter = new Painter('frames');
			painter.orient(0, true, top);
			for (const { frame, symbol, x, wide } of placed) {
				const [name, ...figures] = describeChartFrame(frame, resolution);
				const title = `${name} (${figures.filter(Boolean).reverse().join(', ')})`;
				painter.paintFrame(
					painter.addFrame(),
					{ symbol, depth: frame.depth },
					x,
					wide,
					title,
					symbolFill(symbol),
				);
			}
			const rows = placed.reduce((most, { frame }) => Math.max(most, frame.depth + 1), 0);
			return { frames: painter.frames, height: rows * rowHeight() };
		},
	};
}

/** The time views draw it, and take the place of <main> meanwhile. */
export class ChartView extends View {
	hint = 'Click a frame to fit it. Right-click it to reshape the profile. Press ? for keys.';

	/** @param {import('./views.js').TimeViews} views */
	constructor(views) {
		super();
		this.views = views;
	}

	subject() {
		const symbol = state.fn && chosenFunction();
		return symbol ? subjectOfSymbol(symbol) : null;
	}

	matched() {
		return this.views.untimed ? matchedInAll() : matchedInThread(chartThreads().thread ?? 0);
	}

	/** @param {string} direction */
	move(direction) {
		const { views } = this;
		const step = /Left|Up/.test(direction) ? -1 : 1;
		if (/Up|Down/.test(direction)) views.scroller.scrollTop += 3 * step * rowHeight();
		else if (state[views.zoomKey()]) views.moveRange(0.2 * step, 1);
	}

	/** @returns {import('../ui/view.js').Actions} */
	actions() {
		const { views } = this;
		const resetZoom = () => setState({ [views.zoomKey()]: '' });
		return {
			move: (direction) => this.move(direction),
			zoomOut: () => views.moveRange(0, 2),
			resetZoom,
			escape: state.fn ? () => setState({ fn: '' }, 'select') : resetZoom,
		};
	}

	/** @returns {ReturnType<View['saves']>} */
	saves() {
		return [
			['Save as a static SVG', () => savePicture(this, [chartSection(this.views.shown())])],
		];
	}
}
