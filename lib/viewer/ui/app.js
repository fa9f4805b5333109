// SPDX-License-Identifier: GPL-2.0-only
// The page: its parts, and drawing them from the state.
import { aboutPanel, factText, noticeLines } from './about.js';
import { OLD_WEIGHT, WEIGHT } from '../data/boxes.js';
import { copyText, samplesText, showSelection, subjectOfBox } from './details.js';
import { button, div, hideTooltip, html, part, refill, span, svg } from './dom.js';
import { legendItems } from '../graph/fills.js';
import { helpPanel } from './keys.js';
import {
	eventOf,
	formatWeight,
	graphOf,
	hasWeights,
	model,
	setting,
	updateModel,
} from '../data/model.js';
import { frameFont } from '../graph/labels.js';
import { Pane } from '../graph/pane.js';
import { picture } from '../graph/picture.js';
import { drawPopup, menuItem, popupButton } from './popup.js';
import { Sandwich } from '../graph/sandwich.js';
import { saveFolded, savePicture } from '../graph/save.js';
import { SearchBox } from './search.js';
import { state } from '../data/state.js';
import { FunctionTable } from './table.js';
import { createTimeViews } from '../time/views.js';
import { stepChips, toolbarControls } from './toolbar.js';

const MANY_TOTALS = 100_000;

export class App {
	graph = new Pane('zoom', graphOf(0, false), 'Flame graph');
	table = new FunctionTable();
	sandwich = new Sandwich();
	search = new SearchBox();
	/** The state that was last drawn, without the zoom and the search. */
	viewKey = '';
	/** The request of drawTime() for an animation frame. */
	waiting = 0;
	darkness = matchMedia('(prefers-color-scheme: dark)');
	timeViews = createTimeViews();

	/** Makes the elements. The model is up to date. */
	build() {
		/** @param {string} id @param {import('./dom.js').Child[]} children */
		const place = (id, ...children) => html('div', { id }, ...children);
		const notices = noticeLines();
		const more = notices.length > 1 ? `${notices.length - 1} more` : 'Details';
		const root = place(
			'app',
			html(
				'header',
				{},
				html('h1', { id: 'title' }),
				html('span', { id: 'subtitle' }, setting('subtitle', '')),
				html('span', { id: 'summary', class: 'muted' }),
				popupButton(
					'about',
					'About',
					'The recording and its notices (o)',
					aboutPanel,
					'quiet',
				),
				popupButton(
					'save',
					'Share',
					'Copy a link, or save this view (x)',
					() => this.shareMenu(),
					'quiet',
				),
				popupButton('help', 'Help', 'Keys (?)', helpPanel, 'quiet'),
			),
			html('nav', {}, place('controls'), this.search.element),
			notices.length > 0 &&
				place(
					'notices',
					notices[0],
					popupButton('all-notices', more, '', aboutPanel, 'quiet'),
					button('×', 'Dismiss', () => part('notices').remove(), {
						class: 'quiet',
						'aria-label': 'Dismiss',
					}),
				),
			this.timeViews?.element,
			place('steps'),
			html('main', {}, this.graph.element, this.table.element, this.sandwich.element),
			html(
				'footer',
				{ id: 'footer' },
				div(
					'lines',
					html('div', { id: 'details', class: 'line' }),
					html('div', { id: 'legend', class: 'line' }),
				),
				place('selection'),
			),
			html('div', { id: 'popup', role: 'dialog', tabindex: -1, hidden: true }),
			html('div', { id: 'tooltip', role: 'tooltip', hidden: true }),
			html('div', { id: 'toast', role: 'status' }),
		);
		root.style.setProperty('--frame-font', frameFont());
		root.style.setProperty('--ground', picture.background);
		root.classList.toggle('grounded', !!picture.background);
		for (const option of ['search-color', 'stroke-color'])
			root.style.setProperty(`--${option}`, setting(option, ''));
		this.darkness.onchange = () => this.draw();
		return svg('foreignObject', { width: '100%', height: '100%' }, root);
	}

	title() {
		return setting('title', state.inverted ? 'Icicle Graph' : 'Flame Graph');
	}

	/** What "save" saves. */
	shownGraph() {
		const graph = graphOf(0, false);
		const pane =
			state.view === 'sandwich' ? (Pane.active ?? this.sandwich.callees) : Pane.active;
		return pane ?? { graph, zoomed: graph.root, downward: !!state.inverted };
	}

	shareMenu() {
		// A reshaped picture must say so.
		const words = () => [...document.querySelectorAll('#subtitle, .chip > span, #summary > *')];
		const caption = () =>
			words()
				.map(({ textContent }) => textContent)
				.filter(Boolean)
				.join(' · ');
		return [
			menuItem('Copy a link to this view', () => copyText(location.href, 'link')),
			menuItem('Save as a static SVG', () =>
				savePicture(this.shownGraph(), this.title(), caption()),
			),
			menuItem('Save as folded text', () => saveFolded(this.shownGraph())),
		];
	}

	drawHeader() {
		const { all } = model;
		/** @param {number[]} amounts */
		const amount = (amounts) =>
			samplesText(amounts) + (hasWeights() ? ` (${formatWeight(amounts[WEIGHT])})` : '');
		const words = [
			eventOf(model.event).name,
			model.isDifference && `before: ${amount(all.slice(OLD_WEIGHT))}`,
			(model.isDifference ? 'after: ' : '') + amount(all),
			model.isDifference && model.comparison?.normalized && 'normalised',
			!state.range && factText('duration') && `over ${factText('duration')}`,
			factText('host'),
			factText('baseline') && `against ${factText('baseline')}`,
			factText('command'),
		];
		document.title = part('title').textContent = this.title();
		refill(part('summary'), ...words.map((word) => word && span('', word)));
	}

	drawMain() {
		const { graph, table, sandwich } = this;
		const isSandwich = state.view === 'sandwich';
		graph.element.hidden = !!state.view;
		table.element.hidden = !state.view;
		sandwich.element.hidden = true;
		if (state.view) {
			table.element.classList.toggle('narrow', isSandwich);
			const before = table.current;
			table.update();
			if (isSandwich) sandwich.update(table.current);
			if (!isSandwich || Pane.active === graph || before !== table.current)
				Pane.active = null;
		} else {
			Pane.active = graph;
			graph.show(graphOf(0, !!state.reverse), !!state.inverted);
		}
		const pane = Pane.active;
		if (!pane) return showSelection(table.subject());
		showSelection(
			pane.selected.symbol ? subjectOfBox(pane.graph, pane.selected, pane.zoomed) : null,
		);
	}

	draw() {
		updateModel();
		const { classList } = part('app');
		classList.toggle('dark', state.theme ? state.theme === 'dark' : this.darkness.matches);
		classList.toggle('listing', !!state.view);
		hideTooltip();
		const viewKey = JSON.stringify({ ...state, zoom: '', s: '' });
		const isSameView = viewKey === this.viewKey;
		this.viewKey = viewKey;
		if (!isSameView) {
			this.drawHeader();
			refill(part('controls'), ...toolbarControls());
			refill(part('steps'), ...stepChips());
		}
		this.drawMain();
		this.search.update(Pane.active, graphOf(0, false));
		this.drawTime(isSameView);
		refill(part('legend'), ...legendItems());
		drawPopup();
	}

	/**
	 * Marking when a function ran reads all totals, so in a large profile the graph is drawn first.
	 *
	 * @param {boolean} isSameView
	 */
	drawTime(isSameView) {
		const canWait =
			isSameView && state.time !== 'chart' && model.profile.totals.length > MANY_TOTALS;
		const update = () => this.timeViews?.update();
		cancelAnimationFrame(this.waiting);
		if (canWait)
			this.waiting = requestAnimationFrame(
				() => (this.waiting = requestAnimationFrame(update)),
			);
		else update();
	}
}
