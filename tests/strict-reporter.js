// SPDX-License-Identifier: GPL-2.0-only
// A reporter for node --test that fails the run if a test is skipped for a reason that
// allowed-skips.txt does not list. A todo counts as a skip, since it cannot fail.
import fs from 'node:fs';

const LIST = new URL('allowed-skips.txt', import.meta.url);
const ALLOWED = fs.readFileSync(LIST, 'utf8').match(/^[^#\n].*/gm);

export default async function* strict(events) {
	const refused = [];
	for await (const { type, data } of events) {
		if (type !== 'test:pass' && type !== 'test:fail') continue;
		const reason = data.skip ?? data.todo;
		if (reason !== undefined && !ALLOWED.includes(reason))
			refused.push(`STRICT: skipped "${data.name}": ${reason === true ? 'no reason' : reason}\n`);
	}
	if (refused.length) process.exitCode = 1;
	yield* refused;
}
