// SPDX-License-Identifier: GPL-2.0-only
// Go's own table, in place of symbols, DWARF and unwind tables.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inspect, sampleAt, spread, stacksOf } from './binaries.js';
import { counts, output } from './command.js';
import { assertMost, assertNotice, need, scenario, WORKLOADS } from './harness.js';

/** GO may name another release than that on PATH. */
const GO = process.env.GO || 'go';
const WHOLE = /;runtime\.main;main\.main;main\.checksum;main\.round;main\.leafHash(;|$)/;

function buildGo(box, source, flags = [], env = {}) {
	need(GO);
	const GOCACHE = path.join(os.homedir(), '.cache/go-build');
	box.output([GO, 'build', '-o', 'app', ...flags, path.resolve(WORKLOADS, source)], {
		env: { GOCACHE, ...env },
	});
	return box.path('app');
}

for (const GOARCH of ['amd64', '386'])
	scenario(`a stripped program has the names, inlines and lines of its DWARF: ${GOARCH}`, (box) => {
		const app = inspect(box, buildGo(box, 'hash.go', [], { GOARCH }));
		const addresses = spread(app, 3000);
		const draw = () => stacksOf(box, sampleAt(box, app, addresses), ['--srcline']);
		// Only the symbol table marks the functions of the older calling convention.
		const before = draw().map((stack) => stack.replace('.abi0', ''));
		box.output(['strip', 'app']);
		const after = draw();
		const differing = after.filter((stack, i) => stack !== before[i]);
		// The table spells a few made-up functions otherwise, and has no line for padding.
		assert.ok(differing.length < addresses.length / 50, differing.slice(0, 20).join('\n'));
		assert.ok(after.some((stack) => stack.split(';').length > 3));
	});

for (const mode of ['exe', 'pie'])
	scenario(`a stripped program is unwound by its table: ${mode}`, (box) => {
		const app = buildGo(box, 'hash.go', ['-ldflags=-s -w', `-buildmode=${mode}`]);
		const data = box.record([app], ['--call-graph', 'dwarf']);
		assertMost(box.counts(data), /^app/, WHOLE, 0.9);
		assert.doesNotMatch(box.flameOk(data).stderr, /symbols|debug info/);
	});

scenario('a damaged table gives unnamed frames and a notice', (box) => {
	const app = inspect(box, buildGo(box, 'hash.go'));
	const data = sampleAt(box, app, app.marks('main.leafHash'));
	box.output(['strip', 'app']);
	assert.deepEqual(stacksOf(box, data), ['main.leafHash']);
	const sections = box.output(['readelf', '-SW', 'app']);
	const [start, size] = /\.gopclntab +\w+ +\w+ (\w+) (\w+)/.exec(sections).slice(1).map((n) => parseInt(n, 16));
	const bytes = fs.readFileSync(app.path);
	for (const from of [start + 128, start]) {
		fs.writeFileSync(app.path, bytes.fill(0xa5, from, start + size));
		assert.deepEqual(stacksOf(box, data), ['[app]']);
		assertNotice(box.flameOk(data), 100, /without symbols/);
	}
});

scenario('frame pointers keep the caller of a leaf that makes no frame', (box) => {
	const app = buildGo(box, 'hash.go', ['-ldflags=-s -w']);
	assertMost(box.counts(box.record([app], ['-g'])), /^app/, WHOLE, 0.9);
});

scenario('where that caller is called indirectly, only the default can tell it', (box) => {
	const code = fs.readFileSync(path.join(WORKLOADS, 'hash.go'), 'utf8');
	const indirect = code.replace('func main() { checksum', 'var job = checksum\nfunc main() { job');
	const app = buildGo(box, box.write('main.go', indirect));
	const marked = /;main\.main;\[unknown caller\];main\.leafHash(;|$)/;
	assertMost(box.counts(box.record([app], ['-g'])), /^app/, marked, 0.9);
	output(box, ['--', app]);
	assertMost(counts(box, ['flamegraph.svg']), /^app/, WHOLE, 0.9);
});

scenario('by default, a stack that goes into C is whole', (box) => {
	box.recordCommand([]);
	output(box, ['--', buildGo(box, 'cgo.go', [], { CGO_ENABLED: '1', CC: 'gcc' })]);
	assertMost(counts(box, ['flamegraph.svg']), /^app/, /;main\.main;main\.compress;.*;c_inner(;|$)/, 0.9);
});
