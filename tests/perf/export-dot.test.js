// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { convert, HOSTILE, recording } from './exports.js';
import { BUILD, need, parseNotices, scenario, xmlText, xpath } from './harness.js';

/** What Graphviz draws: { nodes: { tooltip: lines }, edges: { "caller -> callee": label } }. */
function draw(box, file) {
	need('dot', 'xmllint');

	const { stdout: svg, stderr } = box.run(['dot', '-Tsvg', file]);
	const groups = (kind) => svg.split(`class="${kind}">`).slice(1).map((rest) => rest.split('</g>')[0]);
	const lines = (group) => Array.from(group.matchAll(/<text[^>]*>([^<]*)/g), ([, text]) => xmlText(text));
	const title = (group) => xmlText(group.match(/<title>([^<]*)/)[1]);
	const tooltip = (group) => xmlText(group.match(/xlink:title="([^"]*)"/)[1]);
	const names = Object.fromEntries(groups('node').map((group) => [title(group), tooltip(group)]));

	assert.equal(stderr, '');
	assert.equal(xpath(svg, "count(//*[local-name()='script'])"), '0');
	return {
		nodes: Object.fromEntries(groups('node').map((group) => [tooltip(group), lines(group)])),
		edges: Object.fromEntries(groups('edge').map((group) => [
			title(group).split('->').map((id) => names[id]).join(' -> '),
			lines(group)[0].trim() + (group.includes('dasharray') ? ' dashed' : ''),
		])),
	};
}

scenario('dot: self, total and edges', (box) => {
	const data = recording(box, { twoEvents: true });
	const { nodes, edges } = draw(box, convert(box, data, 'dot').file);

	assert.deepEqual(nodes.walk, ['walk', 'self 20.00% (2.00 ms)', 'total 60.00% (6.00 ms)']);
	assert.deepEqual(edges, {
		'app -> main': '70.00%', 'main -> walk': '60.00%', 'walk -> visit': '40.00%',
		'visit -> walk': '40.00%', 'walk -> leaf': '40.00%', 'main -> write': '10.00%',
		'write -> sys_write': '10.00%', 'Worker "1" -> run': '30.00%', [`run -> ${HOSTILE}`]: '30.00%',
	});
	assert.equal(nodes[HOSTILE].slice(0, -2).join(''), HOSTILE);
	assert.ok(draw(box, convert(box, data, 'dot', ['--event=page-faults']).file).nodes['bad\ufffd\ufffd[2Jbyte']);
});

scenario('dot: a large graph is pruned, stays connected, and says so', (box) => {
	const lines = Array.from({ length: 1000 }, (_, i) => `main;via${i};hot 3\nmain;via${i} 1\n`);
	const { stdout, stderr } = box.run([`${BUILD}/perf-flame`, '--format=dot', box.write('in.folded', lines.join(''))]);
	const { nodes, edges } = draw(box, box.write('out.dot', stdout));

	assert.equal(Object.keys(nodes).length, 20);
	assert.equal(edges['main -> hot'], '73.65% dashed');
	assert.equal(parseNotices(stderr)[0].share, 24.6);
});
