// SPDX-License-Identifier: GPL-2.0-only
// The fill of each frame in the chosen scheme, and a legend of those that were used.
import { WEIGHT, describeBox, totalOf } from '../data/boxes.js';
import {
	IMAGE_COLOURS,
	NEUTRAL_COLOUR,
	OWN_COLOUR,
	SAFE_PALETTE,
	SYSTEM_COLOUR,
	changeColour,
	cssColour,
	mergedTrait,
	mixColours,
	nameColour,
	ruleFor,
	shareColour,
} from '../data/colours.js';
import { IMAGE_JIT } from '../data/decode.js';
import { areColoursSwapped, changeIn, isNegated } from '../data/figures.js';
import { baseName } from '../data/format.js';
import { imagePath, model, setting } from '../data/model.js';
import { systemFrames } from '../data/own-code.js';
import { remember } from '../data/remember.js';
import { isCharting, state } from '../data/state.js';
import { imageOfFrame } from '../data/symbols.js';
import { span } from '../ui/dom.js';
import { picture } from './picture.js';

/** @typedef {{colour: number, label: string, rank: number}} LegendKey */

export const DIFFERENCE_WIDTH_NOTE = 'A frame is as wide as before and after together.';

/** @type {Map<string, LegendKey>} */
const usedKeys = new Map();

/** @type {{symbols: unknown, scheme: string, byVariant: Map<number, Map<number, {fill: string, key: LegendKey}>>}} */
let knownFills = { symbols: null, scheme: '', byVariant: new Map() };

/** @returns {string[][]} The values of state.colors that would have an effect, and their labels. */
export function colourSchemes() {
	if (model.comparison) return [];
	return [
		['', 'Default'],
		['safe', 'Colour-blind safe'],
		['own', 'My code and the system'],
		['image', 'By image'],
		...(isCharting() ? [] : [['weight', 'By weight']]),
	];
}

function isByWeight() {
	return state.colors === 'weight' && !isCharting();
}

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
	/** @param {number} colour @param {string} label @param {number} rank */
	const plain = (colour, label, rank) => ({
		fill: cssColour(nameColour(colour, colour, name, false)),
		key: { colour, label, rank },
	});
	if (state.colors === 'image') {
		const rank = imageRanks().indexOf(imageOfFrame(model.profile, frame));
		return rank < 0
			? plain(NEUTRAL_COLOUR, '', 0)
			: plain(IMAGE_COLOURS[rank], baseName(imagePath(frame)), rank);
	}
	if (state.colors === 'own') {
		if (!frame || model.symbols.kind[symbol] > IMAGE_JIT) return plain(NEUTRAL_COLOUR, '', 0);
		return systemFrames(model.profile)[frame]
			? plain(SYSTEM_COLOUR, 'system and libraries', 1)
			: plain(OWN_COLOUR, 'my code', 0);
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
	let variant = trait;
	if (state.colors === 'image') variant = imageOfFrame(model.profile, frame);
	if (state.colors === 'own') variant = systemFrames(model.profile)[frame];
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

/** @param {number[]} amounts @param {number} symbol @returns {string} Empty, unless weights choose the colours. */
export function amountFill(amounts, symbol) {
	if (model.comparison) return cssColour(changeColour(changeIn(amounts, symbol), isNegated()));
	return isByWeight() ? cssColour(shareColour(amounts[WEIGHT] / model.all[WEIGHT])) : '';
}

/** @param {import('../data/boxes.js').Graph} graph @param {import('../data/boxes.js').Box} box */
export function boxFill(graph, box) {
	if (model.matches?.[box.symbol]) return matchFill();
	if (model.comparison || isByWeight()) return amountFill(totalOf(graph, box), box.symbol);
	const { traits, frame } = describeBox(graph, box);
	return frameFill(box.symbol, traits, frame);
}

/** @param {string} fill */
export function swatch(fill) {
	const element = span('swatch');
	element.style.background = fill;
	return element;
}

export function resetLegend() {
	usedKeys.clear();
}

function schemeKeys() {
	if (isByWeight() && !model.comparison)
		return [1, 10, 50, 100].map((percent) => ({
			colour: shareColour(percent / 100),
			label: `${percent}%`,
		}));
	if (!model.comparison) return [...usedKeys.values()].sort((a, b) => a.rank - b.rank);
	const changes = {
		new: [0, 1],
		grew: [4, 5],
		'within noise': [1, 1],
		shrank: [5, 4],
		gone: [1, 0],
	};
	return Object.entries(changes).map(([label, [before, after]]) => ({
		label,
		colour: changeColour({ before, after, significant: before !== after }, areColoursSwapped()),
	}));
}

/** @returns {{fill: string, label: string}[]} For the fills since resetLegend(). */
export function legendKeys() {
	const keys = schemeKeys().map(({ colour, label }) => ({ fill: cssColour(colour), label }));
	return model.matches ? [...keys, { fill: matchFill(), label: 'match' }] : keys;
}
