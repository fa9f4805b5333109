// SPDX-License-Identifier: GPL-2.0-only
// Short C++ and Rust names.

/** Tokens that look like brackets but are not, then the brackets. */
const NAME_TOKEN =
	/\boperator ?(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?)|\(anonymous namespace\)|\.\(\*?[^()]*\)|->|[<>()]/g;

/**
 * Drops template arguments, parameters and the return type. Rust's `<a::T as b::U>::f`
 * becomes `a::T::f`. A name with unbalanced brackets, or with nothing else, stays whole.
 *
 * @param {string} name
 */
export function shortName(name) {
	if (!/[<(]/.test(name) || /^\[|^<\w+>$|<(cl)?init>/.test(name)) return name;
	let short = '';
	let depth = 0;
	let from = 0;
	for (const { 0: token, index = 0 } of name.matchAll(NAME_TOKEN)) {
		if (token === '<' || token === '(') {
			if (!depth++) {
				short += name.slice(from, index);
				from = index;
			}
		} else if (token === '>' || token === ')') {
			if (--depth < 0) return name;
			if (depth) continue;
			if (name[0] === '<' && !from) short = selfType(name.slice(1, index));
			from = index + 1;
		}
	}
	if (depth) return name;
	short = (short + name.slice(from))
		.replace(/ (const|volatile|&&?)(?=$|[ :])/g, '')
		.replace(/::(?=::|$)/g, '')
		.trim();
	// Only an instance of a template has its return type in its name.
	if (name.includes('>(') && !/operator \w/.test(short))
		short = short.replace(/^.*(?<!\(anonymous|\[clone) (?!\[clone)/, '');
	return short || name;
}

/** @param {string} text What stands between the outer brackets of `<T as Trait>`. */
function selfType(text) {
	return text.replace(/^impl .* for /, '').replace(/(<| as ).*/, '');
}
