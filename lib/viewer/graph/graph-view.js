// SPDX-License-Identifier: GPL-2.0-only
// The flame graph, top-down or bottom-up.
import { matchedInBox } from '../data/figures.js';
import { nextOf } from '../data/lists.js';
import { findMatches } from '../data/matches.js';
import { model } from '../data/model.js';
import {
	ROOT_PATH,
	boxOfPath,
	exactBoxOfPath,
	limitingBox,
	mainGraph,
	pathOfBox,
	wordOfSymbol,
} from '../data/place.js';
import { remember } from '../data/remember.js';
import { setState, state, toggleState } from '../data/state.js';
import { View } from '../ui/view.js';
import { Pane } from './pane.js';
import { paneSection, saveFolded, savePicture } from './save.js';

const MOST_MATCHES = 999;

export function toggleSort() {
	setState({ sort: state.sort === 'weight' ? 'name' : 'weight' });
}

export class GraphView extends View {
	pane = new Pane('zoom', 'Flame graph');
	elements = [this.pane.element];
	hint = 'Click a frame to zoom. Right-click it to reshape the graph. Press ? for keys.';

	draw() {
		this.pane.show(mainGraph(), !!state.inverted);
	}

	subject() {
		return this.pane.subject();
	}

	/** The user's zoom. A visit to a thin match zooms closer, but leaves the search's base alone. */
	searched() {
		return state.visit ? boxOfPath(this.pane.graph, state.visit) : this.pane.zoomed;
	}

	matchBoxes() {
		const { matches } = model;
		const top = this.searched();
		return remember('match boxes', [top, matches], () =>
			matches ? findMatches(this.pane.graph, top, matches, MOST_MATCHES) : [],
		);
	}

	matched() {
		const { graph, selected } = this.pane;
		const boxes = state.visit && model.matches?.[selected.symbol] ? this.matchBoxes() : [];
		const at = boxes.indexOf(selected);
		const place =
			at < 0 ? '' : `${at + 1}/${boxes.length}${boxes.length < MOST_MATCHES ? '' : '+'}`;
		return { ...matchedInBox(graph, this.searched()), place };
	}

	/** @param {1 | -1} step */
	visitMatch(step) {
		const { pane } = this;
		const top = this.searched();
		const box = nextOf(this.matchBoxes(), pane.selected, step);
		if (box) pane.select(box, top, { visit: pathOfBox(pane.graph, top) || ROOT_PATH });
	}

	/** The graph turns over within its zoom, and turning back restores that zoom. */
	reverse() {
		const { zoomed, selected } = this.pane;
		const word = selected === zoomed ? '' : wordOfSymbol(model.symbols, selected.symbol);
		setState({
			reverse: state.reverse ? '' : '1',
			zoom: state.within,
			within: state.zoom,
			sel: word && `${state.within}.${word}`,
			visit: '',
		});
	}

	missing() {
		const limit = state.within && limitingBox();
		const isThere =
			exactBoxOfPath(this.pane.graph, state.zoom) &&
			(!limit || exactBoxOfPath(limit.graph, state.within));
		return isThere ? '' : 'The frame that was zoomed to is not in this view.';
	}

	/** @returns {import('../ui/view.js').Actions} */
	actions() {
		return {
			...this.pane.actions(),
			visitMatch: (key) => this.visitMatch(key === 'n' ? 1 : -1),
			reverse: () => this.reverse(),
			invert: () => toggleState('inverted'),
			sort: toggleSort,
		};
	}

	/** @returns {ReturnType<View['saves']>} */
	saves() {
		const { pane } = this;
		const caption = state.reverse
			? 'Bottom-up: reversed, so that the first row is the running function'
			: '';
		return [
			['Save as a static SVG', () => savePicture(this, [paneSection(pane, caption)])],
			['Save as folded text', () => saveFolded(pane, state.reverse && '-reversed')],
		];
	}
}
