// SPDX-License-Identifier: GPL-2.0-only
import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The path of the first of these programs that is installed, or ''. */
export function findProgram(...names) {
	const script = 'for name; do command -v "$name" && break; done';
	return spawnSync('sh', ['-c', script, 'sh', ...names], { encoding: 'utf8' }).stdout.trim();
}

export const CHROMIUM = findProgram('chromium', 'chromium-browser');

export function launchChromium() {
	return chromium.launch({ executablePath: CHROMIUM });
}
