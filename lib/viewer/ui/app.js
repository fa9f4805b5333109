// SPDX-License-Identifier: GPL-2.0-only
// The page: its parts, and drawing them from the state.
import { summaryWords } from '../data/facts.js';
import { baseText } from '../data/figures.js';
import { model, setting, updateModel } from '../data/model.js';
import { isCharting, onStateChange, state } from '../data/state.js';
import { hasTimeViews } from '../data/timeline.js';
import { DIFFERENCE_WIDTH_NOTE, legendKeys, resetLegend, swatch } from '../graph/fills.js';
import { GraphView } from '../graph/graph-view.js';
import { frameFont } from '../graph/labels.js';
import { picture } from '../graph/picture.js';
import { Sandwich } from '../graph/sandwich.js';
import { ChartView } from '../time/chart.js';
import { TimeViews } from '../time/views.js';
import { aboutPanel, noticeLines } from './about.js';
import { copyText, showSelection } from './details.js';
import { button, div, hideTooltip, html, part, refill, span, svg } from './dom.js';
import { helpPanel } from './keys.js';
import { drawPopup, menuItem, popupButton } from './popup.js';
import { SearchBox } from './search.js';
import { stepChips } from './steps-taken.js';
import { TableView } from './table-view.js';
import { toolbarControls } from './toolbar.js';
import { optionalViews } from './view.js';

const MANY_TOTALS = 100_000;

export class App {
	timeViews = hasTimeViews(model.profile) ? new TimeViews() : null;
	graph = new GraphView();
	table = new TableView();
	sandwich = new Sandwich(this.table);
	chart = this.timeViews && new ChartView(this.timeViews);
	source = optionalViews.source?.();
	viewElements = [this.graph, this.sandwich, this.source].flatMap((view) => view?.elements ?? []);
	search = new SearchBox();
	/** The state that was last drawn, without the zoom, the selection and the search. */
	viewKey = '';
	/** The request of drawTime() for an animation frame. */
	waiting = 0;
	/** @type {string[]} What the address asked for in vain. */
	ignored = [];
	areNoticesDismissed = false;
	darkness = matchMedia('(prefers-color-scheme: dark)');

	/** @returns {import('./view.js').View} The one that is shown. */
	view() {
		if (state.view === 'source' && this.source) return this.source;
		if (state.view) return state.view === 'table' ? this.table : this.sandwich;
		return (isCharting() && this.chart) || this.graph;
	}

	/** Makes the elements. */
	build() {
		/** @param {string} id @param {import('./dom.js').Child[]} children */
		const place = (id, ...children) => html('div', { id }, ...children);
		const root = place(
			'app',
			// Without it, a phone lays the page out for a desktop.
			html('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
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
			place('notices'),
			html('div', { id: 'ignored', role: 'alert' }),
			this.timeViews?.element,
			place('steps'),
			html('main', {}, ...this.viewElements),
			html(
				'footer',
				{ id: 'footer' },
				div(
					'lines',
					html('div', { id: 'details', class: 'line' }),
					div(
						'line',
						html('div', { id: 'legend' }),
						html('span', { id: 'base', class: 'muted base' }),
					),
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

	shareMenu() {
		return [
			menuItem('Copy a link to this view', () => copyText(location.href, 'link')),
			...this.view()
				.saves()
				.map((entry) => menuItem(...entry)),
		];
	}

	drawHeader() {
		document.title = part('title').textContent = setting(
			'title',
			state.inverted ? 'Icicle Graph' : 'Flame Graph',
		);
		refill(part('summary'), ...summaryWords().map((word) => span('', word)));
		refill(part('controls'), ...toolbarControls(() => this.view().actions()));
		refill(part('steps'), ...stepChips());
		part('base').textContent = baseText();
		this.drawNotices();
	}

	drawNotices() {
		const notices = noticeLines();
		const more = notices.length > 1 ? `${notices.length - 1} more` : 'Details';
		const dismiss = () => {
			this.areNoticesDismissed = true;
			this.drawNotices();
		};
		part('notices').hidden = !notices.length || this.areNoticesDismissed;
		refill(
			part('notices'),
			notices[0],
			popupButton('all-notices', more, '', aboutPanel, 'quiet'),
			button('×', 'Dismiss', dismiss, { class: 'quiet', 'aria-label': 'Dismiss' }),
		);
	}

	/** Brings the model up to date, and drops from the state what has lost its meaning. */
	settle() {
		if (!state.range && state.versus === 'rest') state.versus = '';
		if (!state.s) state.visit = '';
		updateModel();
		state.side = model.side;
		this.view().settle();
	}

	draw() {
		const view = this.view();
		part('app').classList.toggle(
			'dark',
			state.theme ? state.theme === 'dark' : this.darkness.matches,
		);
		part('app').classList.toggle('compared', !!model.comparison);
		hideTooltip();
		const viewKey = JSON.stringify({
			...state,
			zoom: '',
			sel: '',
			visit: '',
			fn: '',
			line: '',
			s: '',
		});
		const isSameView = viewKey === this.viewKey;
		this.viewKey = viewKey;
		if (!isSameView) this.drawHeader();
		for (const element of this.viewElements) element.hidden = !view.elements.includes(element);
		// The chart takes the view's room, which must be there when the view is drawn.
		this.timeViews?.element.classList.toggle('fills', isCharting());
		resetLegend();
		view.draw();
		showSelection(view.subject());
		this.search.update(view);
		this.drawTime(isSameView);
		part('ignored').textContent = [...this.ignored, view.missing()].join(' ').trim();
		part('details').dataset.hint = view.hint;
		refill(
			part('legend'),
			...legendKeys().map(({ fill, label }) => span('', swatch(fill), label)),
			model.comparison && view.hasFrames && span('', DIFFERENCE_WIDTH_NOTE),
		);
		drawPopup();
	}

	/**
	 * Marking when a function ran reads all totals, so in a large profile the graph is drawn first.
	 *
	 * @param {boolean} isSameView
	 */
	drawTime(isSameView) {
		const canWait = isSameView && !isCharting() && model.profile.totals.length > MANY_TOTALS;
		const update = () => this.timeViews?.update();
		cancelAnimationFrame(this.waiting);
		// What an animation frame schedules runs once that frame is painted.
		if (canWait) this.waiting = requestAnimationFrame(() => setTimeout(update));
		else update();
	}

	/**
	 * Draws the state, now and whenever it or the address changes.
	 *
	 * @param {import('./url.js').Address} address @param {string[]} ignored When it was read.
	 */
	follow(address, ignored) {
		/** @param {string[]} messages */
		const arrive = (messages) => {
			this.ignored = messages;
			// The address says what is selected, and not the row that was.
			this.table.current = 0;
			this.settle();
			address.adopt();
			this.draw();
		};
		onStateChange((gesture) => {
			this.ignored = [];
			this.settle();
			address.write(gesture);
			this.draw();
		});
		addEventListener('popstate', () => arrive(address.read()));
		arrive(ignored);
	}
}
