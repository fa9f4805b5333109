// SPDX-License-Identifier: GPL-2.0-only
// The fill of each frame in the chosen scheme, and a legend of those that were used.
import { WEIGHT, describeBox, totalOf } from '../data/boxes.js';
import {
	IMAGE_COLOURS,
	NEUTRAL_COLOUR,
	SAFE_PALETTE,
	changeColour,
	cssColour,
	mergedTrait,
	mixColours,
	nameColour,
	ruleFor,
	shareColour,
} from '../data/colours.js';
import { span } from '../ui/dom.js';
import { baseName } from '../data/format.js';
import { changeIn, imagePath, model, remember, setting } from '../data/model.js';
import { picture } from './picture.js';
import { state } from '../data/state.js';
import { imageOfFrame } from '../data/symbols.js';

/** @typedef {{colour: number, label: string, rank: number}} LegendKey */

/** @type {Map<string, LegendKey>} */
const usedKeys = new Map();

/** @type {{symbols: unknown, scheme: string, byVariant: Map<number, Map<number, {fill: string, key: LegendKey}>>}} */
let knownFills = { symbols: null, scheme: '', byVariant: new Map() };

/** The images by the weight of their own code, so that a zoom or a step changes no colour. */
function imageRanks() {
	const { totals, stacks, locations, images } = model.profile;
	return remember('images', [model.profile, model.event], () => {
		const weights = new Float64Array(images.length);
		totals.stack.forEach((stack, total) => {
			const image = imageOfFrame(model.profile, locations.frame[stacks.location[stack]]);
			if (totals.event[total] === model.event) weights[image] += totals.weight[total];
		});
		const named = [...weights.keys()].filter((image) => images.path[image]);
		return named.sort((a, b) => weights[b] - weights[a]).slice(0, IMAGE_COLOURS.length);
	});
}

/** @param {number} symbol @param {number} trait @param {number} frame */
function computeFill(symbol, trait, frame) {
	const name = model.symbols.name[symbol];
	if (state.colors === 'image') {
		const rank = imageRanks().indexOf(imageOfFrame(model.profile, frame));
		const colour = IMAGE_COLOURS[rank] ?? NEUTRAL_COLOUR;
		const key = { colour, label: rank < 0 ? '' : baseName(imagePath(frame)), rank };
		return { fill: cssColour(nameColour(colour, colour, name, false)), key };
	}
	const palette = state.colors === 'safe' ? SAFE_PALETTE : picture.palette;
	const rule = ruleFor(palette, name, trait);
	const [, , from, to, label] = rule;
	const fixed = !state.colors && picture.fills.get(name);
	const fill = fixed || cssColour(nameColour(from, to, name, model.profile.settings.has('hash')));
	return {
		fill,
		key: { colour: mixColours(from, to, 128), label, rank: -palette.indexOf(rule) },
	};
}

/** @param {number} symbol @param {number} traits @param {number} frame By default, the symbol's. */
export function frameFill(
	symbol,
	traits = model.symbols.traits[symbol],
	frame = model.symbols.frame[symbol],
) {
	if (knownFills.symbols !== model.symbols || knownFills.scheme !== state.colors)
		knownFills = { symbols: model.symbols, scheme: state.colors, byVariant: new Map() };
	const trait = mergedTrait(traits);
	const variant = state.colors === 'image' ? imageOfFrame(model.profile, frame) : trait;
	let fills = knownFills.byVariant.get(variant);
	if (!fills) knownFills.byVariant.set(variant, (fills = new Map()));
	let known = fills.get(symbol);
	if (!known) fills.set(symbol, (known = computeFill(symbol, trait, frame)));
	if (known.key.label) usedKeys.set(known.key.label, known.key);
	return known.fill;
}

export function matchFill() {
	return setting('search-color', 'rgb(230,0,230)');
}

/** @param {number} symbol As frameFill(), but a match stands out. */
export function symbolFill(symbol) {
	return model.matches?.[symbol] ? matchFill() : frameFill(symbol);
}

/** @param {number[]} amounts @returns {string} Empty, unless weights choose the colours. */
export function amountFill(amounts) {
	if (model.isDifference)
		return cssColour(changeColour(changeIn(amounts), model.profile.settings.has('negate')));
	return state.colors === 'weight'
		? cssColour(shareColour(amounts[WEIGHT] / model.all[WEIGHT]))
		: '';
}

/** @param {import('../data/boxes.js').Graph} graph @param {import('../data/boxes.js').Box} box */
export function boxFill(graph, box) {
	if (model.matches?.[box.symbol]) return matchFill();
	if (model.isDifference || state.colors === 'weight') return amountFill(totalOf(graph, box));
	const { traits, frame } = describeBox(graph, box);
	return frameFill(box.symbol, traits, frame);
}

/** @param {string} fill */
export function swatch(fill) {
	const element = span('swatch');
	element.style.background = fill;
	return element;
}

/** The keys of the fills since the last call. */
export function legendItems() {
	/** @type {{colour: number, label: string}[]} */
	let keys = [...usedKeys.values()].sort((a, b) => a.rank - b.rank);
	usedKeys.clear();
	if (model.isDifference) {
		const changes = Object.entries({
			new: [0, 1],
			grew: [4, 5],
			'within noise': [1, 1],
			shrank: [5, 4],
			gone: [1, 0],
		});
		keys = changes.map(([label, [before, after]]) => ({
			label,
			colour: changeColour(
				{ before, after, significant: before !== after },
				model.profile.settings.has('negate'),
			),
		}));
	} else if (state.colors === 'weight') {
		keys = [1, 10, 50, 100].map((percent) => ({
			colour: shareColour(percent / 100),
			label: `${percent}%`,
		}));
	}
	const items = keys.map(({ colour, label }) => span('', swatch(cssColour(colour)), label));
	if (model.matches) items.push(span('', swatch('var(--match)'), 'match'));
	if (model.isDifference && state.view !== 'table')
		items.push(span('', 'A frame is as wide as before and after together.'));
	return items;
}
