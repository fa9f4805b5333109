// SPDX-License-Identifier: GPL-2.0-only
// Recordings that several topics use.
import { randomInt } from 'node:crypto';

export const FOLDED = ['--format', 'folded'];
export const DWARF = ['--call-graph', 'dwarf'];

/** What small() holds, in samples. */
export const SMALL = { 'app;main;parse': 30, 'app;main;render': 10, 'app;main;render;draw': 60 };

export const smallApp = (box) => box.image('app', ['main', 'parse', 'render', 'draw']);

/** 100 samples of cpu-clock. @more is further records. */
export function small(box, { header = '', event = '', more = '', name } = {}) {
	const app = smallApp(box);
	const script = `
    header ${header}
    event sample=callchain ${event}
    ${app.exec}
    sample chain=${app.chain('main;render;draw')} repeat=60
    sample chain=${app.chain('main;parse')} repeat=30
    sample chain=${app.chain('main;render')} repeat=10
    ${more}`;
	return box.synth(script, name);
}

/** A pid that is above the kernel's limit, so that no real process owns its map file. */
export const unusedPid = () => randomInt(1 << 23, 1 << 30);

/** The same numbers below @limit in every run. */
export function seeded(seed) {
	return (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
}

export const shellWords = (command) =>
	command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
