// SPDX-License-Identifier: GPL-2.0-only
// What both C and the viewer compute. tests/unit/shared_cases.c checks the same cases.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { changeOf, comparisonOf } from '../../lib/viewer/data/change.js';
import * as colours from '../../lib/viewer/data/colours.js';
import { labelSpellings } from '../../lib/viewer/data/label.js';
import { isSystemCode } from '../../lib/viewer/data/own-code.js';
import { shortName } from '../../lib/viewer/data/short-name.js';
import { ROOT, scenario } from '../perf/harness.js';
import { svgOfFolded } from './inputs.js';

/** The fields of each case of a kind. */
function casesOf(kind, file = 'shared-cases.txt') {
	const text = fs.readFileSync(path.join(ROOT, 'tests/fixtures', file), 'utf8');
	const lines = text.split('\n').filter((line) => line.startsWith(`${kind}\t`));
	assert.ok(lines.length > 0);
	return lines.map((line) => line.split('\t').slice(1));
}

const hex = (colour) => colour.toString(16).padStart(6, '0');

test('labels', () => {
	for (const [name, ...spellings] of casesOf('label'))
		assert.deepEqual(labelSpellings(name), spellings);
});

test('short names', () => {
	for (const [name, short] of casesOf('short')) assert.equal(shortName(name), short);
});

scenario('colours of frames, by the rules that the SVG carries', (box) => {
	for (const [palette, byPrefix, kind, inlined, name, expected] of casesOf('color')) {
		const svg = fs.readFileSync(svgOfFolded(box, 'a 1\n', [`--colors=${palette}`]), 'utf8');
		const [, json] = /data-palette="(.*?)"/.exec(svg);
		const rules = JSON.parse(json.replaceAll('&quot;', '"').replaceAll('&lt;', '<'));
		const [, , from, to] = colours.ruleFor(rules, name, colours.traitOf(+kind, +inlined));
		assert.equal(hex(colours.nameColour(from, to, name, byPrefix === '1')), expected, name);
	}
});

test('colours of shares', () => {
	for (const [share, expected] of casesOf('share'))
		assert.equal(hex(colours.shareColour(+share)), expected);
});

test('the noise test, and colours of changes', () => {
	const amounts = (text) => text.split(' ').map(Number);
	for (const [normalize, whole, part, ...expected] of casesOf('change')) {
		const change = changeOf(comparisonOf(amounts(whole), normalize === '1'), amounts(part));
		const fills = [false, true].map((negate) => hex(colours.changeColour(change, negate)));
		assert.deepEqual([change.significant ? 'real' : 'noise', ...fills], expected, part);
	}
});

test("the system's code and one's own", () => {
	const kinds = ['user', 'kernel', 'jit', 'marker', 'off-cpu'];
	for (const verdict of ['system', 'own'])
		for (const [kind, ...frame] of casesOf(verdict, 'own-code-cases.txt'))
			assert.equal(isSystemCode(kinds.indexOf(kind), ...frame), verdict === 'system', `${frame}`);
});
