// SPDX-License-Identifier: GPL-2.0-only
// Numbers as text, the same in every locale.

/** @param {number} count Shown with commas, and with up to so many decimals. */
export function formatCount(count, decimals = 2) {
	const [whole, part = ''] = count.toFixed(decimals).split('.');
	return whole.replace(/\B(?=(\d{3})+$)/g, ',') + `.${part}`.replace(/\.?0*$/, '');
}

/** @param {number} count Shown with three decimals, or more if it needs them for three digits. */
export function formatFraction(count) {
	let decimals = 3;
	while (count * 10 ** decimals < 100 && decimals < 15) decimals++;
	return formatCount(count, decimals);
}

/** @param {number} count @param {string} thing In the singular. */
export function countText(count, thing) {
	const text = formatFraction(count);
	return `${text} ${thing}${text === '1' ? '' : 's'}`;
}

/** @param {number} nanoseconds Shown with three digits, or whole seconds. */
export function formatTime(nanoseconds) {
	let value = nanoseconds;
	let unit = 0;
	for (; unit < 3 && Math.abs(value) >= 999.5; unit++) value /= 1000;
	const digits =
		Math.abs(value) >= 999.5 ? formatCount(Math.round(value)) : +value.toPrecision(3);
	return `${digits} ${['ns', 'µs', 'ms', 's'][unit]}`;
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole, decimals = 2) {
	const unit = 10 ** decimals;
	return `${(whole ? Math.round(100 * (part / whole) * unit) / unit : 0).toFixed(decimals)}%`;
}

/** With one decimal, and never 0 for something. @param {number} part @param {number} whole */
export function formatRoughShare(part, whole) {
	return formatShare(part, whole, 1)
		.replace(/^100\.0/, '100')
		.replace(/^0\.0/, part ? '<0.1' : '0.0');
}

/** @param {number} change @param {number} whole */
export function formatChange(change, whole) {
	const text = formatShare(Math.abs(change), whole);
	return text === '0.00%' ? text : (change > 0 ? '+' : '-') + text;
}

/** @param {string} path */
export function baseName(path) {
	return path.slice(path.lastIndexOf('/') + 1);
}
