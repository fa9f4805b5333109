// SPDX-License-Identifier: GPL-2.0-only
// The pointer on the time views: dragging ranges, panning, zooming and tooltips.
import { clampTo } from '../data/lists.js';
import { functionPatch } from '../data/place.js';
import { AMENDMENT, setState, state } from '../data/state.js';
import { moveInterval, parseInterval } from '../data/timeline.js';
import { openActions } from '../ui/details.js';
import { div, hideTooltip, setAttributes, showTooltip } from '../ui/dom.js';

const EDGE_REACH = 4;

export class TimePointer {
	/** @type {((event: PointerEvent) => void) | null} */
	drag = null;
	/** Whether the drag has changed anything, and so is no click. */
	changed = false;
	/** Turns of the wheel that follow each other closely are one gesture. */
	wheeling = { until: 0 };

	/** @param {import('./views.js').TimeViews} views */
	constructor(views) {
		this.views = views;
		const { element } = views.canvas;
		setAttributes(element, {
			onpointerdown: (event) => this.press(event),
			onpointermove: (event) => (this.drag ? this.drag(event) : this.hover(event)),
			onpointerup: (event) => this.release(event),
			onpointercancel: () => (this.drag = null),
			onpointerleave: hideTooltip,
			oncontextmenu: (event) => this.contextMenu(event),
			onwheel: (event) => this.wheel(event),
		});
	}

	/** @param {MouseEvent} event */
	locate({ clientX, clientY }) {
		const { left, top } = this.views.canvas.element.getBoundingClientRect();
		const [x, y] = [clientX - left, clientY - top];
		// A press just beside a plot starts at its end.
		const near = (/** @type {number} */ slack) =>
			this.views.areas.find(
				({ box }) =>
					x >= box[0] - slack &&
					x < box[0] + box[2] + slack &&
					y >= box[1] - slack &&
					y < box[1] + box[3],
			);
		const inside = near(0);
		return { x, y, inside, area: inside ?? near(16) };
	}

	/**
	 * If `x` is on one edge of the range, the time of the other.
	 *
	 * @param {import('./canvas.js').TimeArea} area @param {number} x
	 */
	oppositeEdge(area, x) {
		const range = parseInterval(state.range);
		const [box] = range && area.shown && !area.pans ? area.boxesOf(range) : [];
		if (!range || !box) return undefined;
		if (Math.abs(x - box[0] - box[2]) <= EDGE_REACH) return range[0];
		return Math.abs(x - box[0]) <= EDGE_REACH ? range[1] : undefined;
	}

	/** @param {MouseEvent} event */
	contextMenu(event) {
		const { x, y, inside } = this.locate(event);
		const symbol = inside?.functionAt?.(x, y);
		if (!symbol) return;
		setState(functionPatch(symbol), AMENDMENT);
		openActions(event);
	}

	/** @param {PointerEvent} event */
	hover(event) {
		const { x, y, inside, area } = this.locate(event);
		const [title, ...lines] = inside?.describe(x, y) ?? [];
		let cursor = area?.click ? 'pointer' : 'crosshair';
		if (area && this.oppositeEdge(area, x) !== undefined) cursor = 'ew-resize';
		this.views.scroller.style.cursor = title ? cursor : '';
		if (title)
			showTooltip(
				event,
				div('name', title),
				...lines.map((line) => line && div('muted', line)),
			);
		else hideTooltip();
	}

	/** @param {PointerEvent} press */
	press(press) {
		const { views } = this;
		const { x, y, area } = this.locate(press);
		if (!area || press.button) return;
		const edge = press.shiftKey ? undefined : this.oppositeEdge(area, x);
		const anchor = edge === undefined ? area.at(x, y) : [edge, edge];
		const { scrollTop } = views.scroller;
		const { shown } = area;
		const resolution = shown ? (shown[1] - shown[0]) / area.box[2] : 1e6;
		views.canvas.element.setPointerCapture(press.pointerId);
		this.changed = false;
		this.drag = (event) => {
			const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
			if (!this.changed && Math.hypot(across, down) < 3) return;
			this.changed = true;
			if (area.pans) {
				views.scroller.scrollTop = scrollTop - down;
				if (shown)
					setState(
						views.zoomPatch(moveInterval(shown, views.end, -across * resolution)),
						press,
					);
				return;
			}
			const [from, to] = area.at(x + across, y + down);
			const text = views.rangeText(
				[Math.min(from, anchor[0]), Math.max(to, anchor[1])],
				resolution,
			);
			if (parseInterval(text))
				setState({ [press.shiftKey ? 'versus' : 'range']: text }, press);
		};
	}

	/** @param {PointerEvent} event */
	release(event) {
		const { x, y, inside, area } = this.locate(event);
		const isClick = this.drag && !this.changed;
		this.drag = null;
		if (!isClick) return;
		if (area?.click) inside?.click?.(x, y);
		else setState({ range: '' });
	}

	/** @param {WheelEvent} event */
	wheel(event) {
		const { views } = this;
		const { x, y, area } = this.locate(event);
		const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
		if (
			!area ||
			!(area.shown || views.mode === 'heat') ||
			!(views.isChart || event.ctrlKey || sideways)
		)
			return;
		const shown = views.shown();
		const amount =
			(sideways ? event.deltaX || event.deltaY : event.deltaY) * (event.deltaMode ? 30 : 1);
		event.preventDefault();
		if (event.timeStamp > this.wheeling.until) this.wheeling = { until: 0 };
		this.wheeling.until = event.timeStamp + 500;
		const moved = sideways
			? moveInterval(shown, views.end, (amount * (shown[1] - shown[0])) / area.box[2])
			: moveInterval(
					shown,
					views.end,
					0,
					2 ** (amount / 240),
					clampTo(area.at(x, y)[0], ...shown),
				);
		setState(views.zoomPatch(moved), this.wheeling);
	}
}
