// SPDX-License-Identifier: GPL-2.0-only
// How a name that does not fit its frame is shortened, as in lib/output/label.c.

/** @param {string} name @param {number} at */
function followsOperator(name, at) {
	return name.endsWith('operator', at);
}

/** @param {string} name @param {number} at @returns {number} Where that bracket closes, or -1. */
function closingBracket(name, at) {
	for (let depth = 0; at < name.length; at++) {
		if ('<([{'.includes(name[at])) depth++;
		else if ('>)]}'.includes(name[at]) && !name.startsWith('->', at - 1) && !--depth) return at;
	}
	return -1;
}

/** @param {string} name @returns {string} With "<>" for each list of template arguments. */
export function withoutArguments(name) {
	let text = '';
	let copied = 0;
	for (let at = 0; (at = name.indexOf('<', at)) >= 0; at++) {
		// Rust's "<T as Trait>::f" and Java's "A::<init>" have no arguments there.
		if (!/\w/.test(name[at - 1] ?? '') || followsOperator(name, at)) continue;
		const end = closingBracket(name, at);
		if (end < 0) break;
		text += name.slice(copied, at + 1);
		copied = at = end;
	}
	return text + name.slice(copied);
}

/** @param {string} name @returns {string} What follows its first scope; empty if it has none. */
function withoutScope(name) {
	// After a space comes something else, such as a JavaScript function's file.
	for (let at = 0; at < name.length && name[at] !== ' ' && !followsOperator(name, at); at++) {
		const mark = name[at] === '/' ? 1 : name.startsWith('::', at) ? 2 : 0;
		// Neither "{{closure}}" nor a thread's "kworker/0:1" says enough alone.
		if (mark) return /[a-z_~]/i.test(name[at + mark] ?? '') ? name.slice(at + mark) : '';
		if ('<([{'.includes(name[at]) && (at = closingBracket(name, at)) < 0) break;
	}
	return '';
}

/** @param {string} name @returns {string[]} Without template arguments, then less each scope. */
export function labelSpellings(name) {
	const spellings = [withoutArguments(name)];
	for (let rest = spellings[0]; (rest = withoutScope(rest));) spellings.push(rest);
	return spellings;
}
