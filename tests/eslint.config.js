// SPDX-License-Identifier: GPL-2.0-only
// Paths are relative to the root of the tree, where `make lint` runs.
import js from '@eslint/js';
import globals from 'globals';

export default [
	js.configs.recommended,
	{
		// Tests run in Node, and hand functions to the page.
		languageOptions: { globals: { ...globals.node, ...globals.browser } },
		rules: {
			eqeqeq: ['error', 'smart'],
			'no-control-regex': 'off',
			'no-eval': 'error',
			'no-implied-eval': 'error',
			'no-var': 'error',
			'prefer-const': ['error', { destructuring: 'all' }],
			quotes: ['error', 'single', { avoidEscape: true }],
		},
	},
];
