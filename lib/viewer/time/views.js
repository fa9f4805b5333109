// SPDX-License-Identifier: GPL-2.0-only
// The time views above the graph: choosing one, and its controls.
import { formatShare, formatTime } from '../data/format.js';
import { markedTotals, model } from '../data/model.js';
import { remember } from '../data/remember.js';
import { isCharting, setState, state } from '../data/state.js';
import { threadLabel } from '../data/threads.js';
import { moveInterval, parseInterval, secondsText, timeAxis, timeModes } from '../data/timeline.js';
import { hasWakes } from '../data/wakes.js';
import { rowHeight } from '../graph/paint.js';
import { button, div, html, refill, span } from '../ui/dom.js';
import { chooser } from '../ui/popup.js';
import { RULER_HEIGHT, TimeCanvas } from './canvas.js';
import { chartPieces, chartThreads } from './chart-frames.js';
import { drawChart } from './chart.js';
import { HEAT_HEIGHT, drawHeat } from './heat.js';
import { TimePointer } from './pointer.js';
import { STRIP_BOTTOM, TRACK_HEIGHT, drawTracks, listedTracks } from './tracks.js';
import { chosenSleep, chosenWaker, goToWaker, sleepText } from './wakers.js';

const MOST_LISTED_THREADS = 300;

/** @param {Uint32Array | Float64Array} counts */
function sumOfCounts(counts) {
	let sum = 0;
	for (let at = 0; at < counts.length; at++) sum += counts[at];
	return sum;
}

export class TimeViews {
	canvas = new TimeCanvas();
	bar = div('row');
	/** As high as all rows; the canvas sticks to the part of it that is in view. */
	sheet = div('', this.canvas.element);
	scroller = html('div', { class: 'sheet', onscroll: () => this.draw() }, this.sheet);
	element = html('section', { id: 'time', 'aria-label': 'Time' }, this.bar, this.scroller);
	/** @type {import('./canvas.js').TimeArea[]} */
	areas = [];
	end = timeAxis(model.profile).end;
	untimed = model.profile.timeline.untimed;
	mode = '';
	isChart = false;

	constructor() {
		new TimePointer(this);
		new ResizeObserver(() => this.resized()).observe(this.scroller);
	}

	/** @param {string} time */
	choose(time) {
		this.scroller.scrollTop = 0;
		setState(time === 'chart' ? { time, view: '' } : { time });
	}

	/** The chart shows the range itself, so that the graph then folds what was seen in it. */
	zoomKey() {
		return this.isChart && !this.untimed ? 'range' : 'window';
	}

	/** @returns {import('../data/timeline.js').Interval} */
	shown() {
		return parseInterval(state[this.zoomKey()]) ?? [0, this.end];
	}

	/**
	 * The recording's end is written exactly: no sample is rounded off, and no later time added.
	 *
	 * @param {import('../data/timeline.js').Interval} interval @param {number} resolution
	 */
	rangeText([from, to], resolution) {
		const isToEnd = to > this.end - resolution;
		return `${secondsText(from, resolution)}-${isToEnd ? secondsText(this.end, 1) : secondsText(to, resolution)}`;
	}

	/** @param {import('../data/timeline.js').Interval} interval */
	zoomPatch(interval, key = this.zoomKey(), resolution = (interval[1] - interval[0]) / 5000) {
		return {
			[key]: interval[1] - interval[0] < this.end ? this.rangeText(interval, resolution) : '',
		};
	}

	/** @param {number} lengths How far to move it. @param {number} factor How to scale it. */
	moveRange(lengths, factor) {
		const key = this.untimed ? 'window' : 'range';
		const whole = parseInterval(state[key]);
		const [from, to] = whole ?? this.shown();
		// From no range, a step takes the first tenth or the last.
		const moved =
			!whole && lengths
				? moveInterval([from, to], this.end, 0, 0.1, lengths > 0 ? from : to)
				: moveInterval([from, to], this.end, lengths * (to - from), factor);
		setState(this.zoomPatch(moved, key), 'move range');
	}

	compareWithRest() {
		setState({ versus: state.versus === 'rest' ? '' : 'rest', ...this.leaveChart() });
	}

	pinBaseline() {
		setState({ versus: state.range, range: '', ...this.leaveChart() });
	}

	followWaker() {
		const row = listedTracks(false).indexOf(chosenWaker()?.rows[0] ?? -1);
		const { scrollTop, clientHeight } = this.scroller;
		const top = row * TRACK_HEIGHT;
		if (top < scrollTop || top + TRACK_HEIGHT > scrollTop + clientHeight - STRIP_BOTTOM)
			this.scroller.scrollTop = top - TRACK_HEIGHT;
		goToWaker();
	}

	leaveChart() {
		return this.isChart ? { time: '' } : {};
	}

	/** What a reader must know of a timeline that is not exact, or that lacks samples. */
	caveats() {
		const { timeline, totals } = model.profile;
		const [timed, all] = remember('timed', [timeline], () =>
			[timeline.count, totals.count].map(sumOfCounts),
		);
		const title =
			'Ranges are estimates; the whole is exact. A larger --timeline makes it finer.';
		const coarse = this.untimed
			? 'Coarse'
			: `Coarse: ${formatTime(2 ** timeline.shift)} slices`;
		return [
			timeline.shift > 0 && html('span', { class: 'caveat', title }, coarse),
			timed < all &&
				span('caveat', `Only ${formatShare(timed, all, 1)} of samples have times`),
		];
	}

	hint() {
		const range = parseInterval(state.range);
		if (this.isChart) return 'Scroll to zoom, drag to pan, click a frame to fit it';
		if (this.untimed) return '';
		const sleep = chosenSleep();
		if (sleep) return sleepText(sleep);
		if (range) return `${formatTime(range[1] - range[0])} from ${state.range.split('-')[0]} s`;
		if (!state.versus && this.mode === 'threads' && hasWakes(model.profile))
			return 'Click a sleep to see who ended it, or drag to see a range of time';
		return state.versus
			? 'Drag the range to compare with the baseline'
			: 'Drag to see a range of time';
	}

	legend() {
		/** @param {string} colour @param {string} text */
		const entry = (colour, text) =>
			span(
				'key muted',
				html('span', { class: 'swatch', style: `background:var(--${colour})` }),
				text,
			);
		const { matches, symbols, selected } = model;
		const hasSpans = remember('has spans', [model.profile], () =>
			timeAxis(model.profile).off.includes(1),
		);
		return this.untimed
			? []
			: [
					markedTotals() && entry('match', matches ? 'matches' : symbols.name[selected]),
					hasSpans && this.mode !== 'heat' && entry('idle', 'off CPU'),
				];
	}

	threadChooser() {
		const { threads, thread } = chartThreads();
		const listed = threads.filter((other, at) => at < MOST_LISTED_THREADS || other === thread);
		const choose = (/** @type {number} */ at) => setState({ track: `${listed[at]}` });
		return (
			!this.untimed &&
			chooser(
				'Thread',
				listed.map((row) => threadLabel(model.profile, row)),
				listed.indexOf(thread),
				choose,
			)
		);
	}

	update() {
		const modes = timeModes(model.profile);
		this.isChart = isCharting();
		this.mode = state.time === 'chart' && !this.isChart ? '' : state.time;
		const tabs = modes.map(([mode, label]) =>
			button(label, 'Next view: T', () => this.choose(mode), {
				'aria-pressed': mode === this.mode,
			}),
		);
		const hasRange = !this.untimed && !!parseInterval(state.range);
		const zoomKey = this.zoomKey();
		refill(
			this.bar,
			div('tabs', ...tabs),
			this.isChart && this.threadChooser(),
			span('hint muted', this.hint()),
			...this.legend(),
			...this.caveats(),
			!!chosenWaker() &&
				button('Go to the waker', 'What was it doing or waiting for? (W)', () =>
					this.followWaker(),
				),
			hasRange &&
				state.versus !== 'rest' &&
				button('Compare with the rest', 'What was different? (r)', () =>
					this.compareWithRest(),
				),
			hasRange &&
				button('Pin as baseline', 'Then drag another range (p)', () => this.pinBaseline()),
			hasRange &&
				!this.isChart &&
				state.window !== state.range &&
				button('Zoom in', 'Or Ctrl and the wheel', () => setState({ window: state.range })),
			state[zoomKey] &&
				button('Zoom out', 'To the whole recording', () => setState({ [zoomKey]: '' })),
		);
		this.draw();
	}

	resized() {
		const { clientWidth, clientHeight } = this.scroller;
		// In the next frame, since drawing may change the size again.
		if (clientWidth !== this.canvas.width || clientHeight !== this.canvas.height)
			requestAnimationFrame(() => this.draw());
	}

	draw() {
		const { canvas, scroller, mode, end, untimed } = this;
		const ids = mode === 'threads' || mode === 'cpus' ? listedTracks(mode === 'cpus') : [];
		const chartTop = untimed ? 4 : STRIP_BOTTOM + RULER_HEIGHT + 6;
		let height = untimed ? 0 : STRIP_BOTTOM + ids.length * TRACK_HEIGHT + 6;
		if (mode === 'heat') height = HEAT_HEIGHT;
		if (this.isChart) height = chartTop + chartPieces().rows * rowHeight() + 6;
		this.sheet.style.height = `${height}px`;
		canvas.clear(
			scroller.clientWidth,
			this.isChart
				? scroller.clientHeight
				: Math.min(height, scroller.clientHeight || height),
		);

		const { scrollTop } = scroller;
		const fit = (/** @type {import('../data/timeline.js').Interval} */ interval) =>
			setState(this.zoomPatch(interval, this.zoomKey(), 1));
		const charts = this.isChart
			? [drawChart(canvas, this.shown(), chartTop, scrollTop, fit)]
			: [];
		let plots = mode === 'heat' ? [drawHeat(canvas, this.shown(), end)] : [];
		if (mode !== 'heat' && !untimed)
			plots = drawTracks(
				canvas,
				this.isChart ? [0, end] : this.shown(),
				ids,
				mode === 'cpus',
				scrollTop,
			);
		if (plots.length)
			canvas.mark(plots[0], parseInterval(state.range), parseInterval(state.versus));
		plots[0]?.overlay?.();
		this.areas = [...plots, ...charts];
	}
}
