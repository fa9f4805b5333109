// SPDX-License-Identifier: GPL-2.0-only
// Reads what flame.so writes: folded text, the static picture and notices.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

/** { "root;outer;inner": weight }. A weight past 2^53 is a BigInt. */
export function parseFolded(text) {
	const stacks = {};
	for (const line of text.split('\n').filter(Boolean)) {
		const [, stack, weight] = line.match(/^(.*) (\d+)$/s) ?? assert.fail(`not folded: ${line}`);
		assert.ok(!Object.hasOwn(stacks, stack), `listed twice: ${stack}`);
		stacks[stack] = Number.isSafeInteger(Number(weight)) ? Number(weight) : BigInt(weight);
	}
	return stacks;
}

/** The weight of the stacks that match. */
export function total(stacks, pattern = /^/) {
	return Object.entries(stacks).reduce(
		(sum, [stack, weight]) => sum + (pattern.test(stack) ? weight : 0),
		0,
	);
}

/** The one kind of failure that scenario() repeats. */
export class SamplingMiss extends assert.AssertionError {}

/**
 * A statistical bound, which depends on where a timer's samples fall: a share, or that a function
 * was sampled at all. Never use it for a status, a format or a value that is exact.
 */
export function assertLikely(holds, message) {
	if (!holds) throw new SamplingMiss({ message, stackStartFn: assertLikely });
}

/** Statistical: some stack matches @among, and at least @share of their weight matches @pattern. */
export function assertMost(stacks, among, pattern, share = 1) {
	const chosen = Object.fromEntries(
		Object.entries(stacks).filter(([stack]) => among.test(stack)),
	);
	const show = (some) => JSON.stringify(some, null, 1).slice(0, 4000);
	assert.ok(total(stacks) > 0, 'there are no stacks');
	assertLikely(total(chosen) > 0, `no stack matches ${among}: ${show(stacks)}`);
	assertLikely(
		total(chosen, pattern) >= share * total(chosen),
		`too few match ${pattern}: ${show(chosen)}`,
	);
}

const ENTITIES = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

export function xmlText(text) {
	return text.replace(/&(#?)(\w+);/g, (_, numeric, name) =>
		numeric ? String.fromCodePoint(Number(`0${name}`)) : ENTITIES[name],
	);
}

/** Asks xmllint, which also refuses what is not well-formed. */
export function xpath(svg, expression) {
	const lint = spawnSync('xmllint', ['--huge', '--xpath', expression, '-'], {
		input: svg,
		encoding: 'utf8',
		maxBuffer: Infinity,
	});
	assert.equal(lint.status, 0, lint.error ?? lint.stderr);
	return lint.stdout.replace(/\n$/, '');
}

/** The boxes of the static picture: { name, samples, share, title, label, x, y, width, fill }. */
export function parseSvg(svg) {
	assert.equal(xpath(svg, "count(//*[@id='frames'])"), '1');
	const frames = svg.toString().slice(svg.toString().indexOf('id="frames"'));
	const boxes = frames.matchAll(/<title>([^<]*)<\/title>\s*<rect([^>]*)>(.*?)<\/g>/gs);
	return Array.from(boxes, ([, escaped, rect, rest]) => {
		const title = xmlText(escaped);
		const [, name, count, share] = title.match(/^(.*) \(([^(]*), ([\d.]+)%[^(]*\)$/s) ?? [];
		const attribute = (key) => rect.match(new RegExp(` ${key}="([^"]*)"`))?.[1];
		return {
			name,
			title,
			samples: Number(count?.match(/([\d,]+) samples?/)?.[1].replaceAll(',', '')),
			share: Number(share),
			label: xmlText(rest.replace(/<[^>]*>/g, '')),
			x: parseFloat(attribute('x')),
			y: parseFloat(attribute('y')),
			width: parseFloat(attribute('width')),
			fill: attribute('fill'),
		};
	});
}

/** The lines that flame.so wrote among perf's: { text, share }. */
export function parseNotices(stderr) {
	return Array.from(stderr.matchAll(/^flame: ((?:<?([\d.]+)% )?.*)$/gm), ([, text, share]) => ({
		text,
		share: share && Number(share),
	}));
}

/** The one notice that matches all @patterns; its share must be @share, unless that is null. */
export function assertNotice({ notices, stderr }, share, ...patterns) {
	const found = notices.filter(({ text }) => patterns.every((pattern) => pattern.test(text)));
	assert.equal(found.length, 1, `expected one notice with ${patterns.join(' ')}:\n${stderr}`);
	if (share !== null)
		assert.ok(Math.abs(found[0].share - share) <= 0.5, `not ${share}%: ${found[0].text}`);
	return found[0];
}

export function assertNoNotice({ notices }, pattern) {
	assert.deepEqual(
		notices.filter(({ text }) => pattern.test(text)),
		[],
	);
}

/** A failure with nothing on stdout, and one line of ours that matches all @patterns. */
export function assertRefused(result, ...patterns) {
	assert.equal(result.signal, null);
	assert.notEqual(result.status, 0, result.stderr);
	assert.equal(result.stdout, '');
	assert.equal(result.notices.length, 1, result.stderr);
	for (const pattern of patterns) assert.match(result.notices[0].text, pattern);
}
