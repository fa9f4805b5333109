// SPDX-License-Identifier: GPL-2.0-only
// flame.so on a terminal.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FOLDED, shellWords, small } from './fixtures.js';
import { need, scenario } from './harness.js';

function onTerminal(box, [perf, ...args], { options = ['--no-pager'], redirect = '' } = {}) {
	need('script');
	const command = `${shellWords([perf, ...options, ...args])} ${redirect}`;
	return box.output(['script', '-qec', command, '/dev/null'], { env: { PERF_PAGER: 'cat -u' } });
}

for (const [pager, options] of [
	['without', ['--no-pager']],
	['with', []],
]) {
	scenario(`an SVG bound for a terminal goes to flamegraph.svg, ${pager} perf's pager`, (box) => {
		const data = small(box);
		const shown = onTerminal(box, box.flameCommand(data), { options });
		assert.match(shown, /flame: .*flamegraph\.svg/);
		assert.doesNotMatch(shown, /<svg/);
		assert.equal(box.read('flamegraph.svg'), box.flameOk(data).stdout);
	});

	scenario(`folded text is shown, ${pager} perf's pager`, (box) => {
		const shown = onTerminal(box, box.flameCommand(small(box), FOLDED), { options });
		assert.match(shown, /^app;main;parse 7500000\r$/m);
		assert.ok(!fs.existsSync(box.path('flamegraph.svg')));
	});
}

scenario('a terminal gets a summary of one line, unless --quiet', (box) => {
	const run = (...args) =>
		onTerminal(box, box.flameCommand(small(box), ['--no-inline', ...args]), {
			redirect: '> out.svg',
		});
	assert.match(run(), /flame: [^\n]*\b100 samples[^\n]*\n$/);
	assert.equal(run('--quiet'), '');
});
