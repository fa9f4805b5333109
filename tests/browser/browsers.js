// SPDX-License-Identifier: GPL-2.0-only
import { spawnSync } from 'node:child_process';
import playwright from 'playwright-core';

/** The path of the first of these programs that is installed, or ''. */
function findProgram(...names) {
	const script = 'for name; do command -v "$name" && break; done';
	return spawnSync('sh', ['-c', script, 'sh', ...names], { encoding: 'utf8' }).stdout.trim();
}

export const PROGRAMS = {
	chromium: findProgram('chromium', 'chromium-browser'),
	firefox: findProgram('firefox-esr', 'firefox'),
};

export function launchBrowser(name = 'chromium') {
	// This drives an unpatched Firefox, through WebDriver BiDi. From 1.56 on, Playwright needs
	// network.addDataCollector, which ESR 140 lacks.
	const type = name === 'firefox' ? playwright._bidiFirefox : playwright.chromium;
	return type.launch({ executablePath: PROGRAMS[name] });
}
