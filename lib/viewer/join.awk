# SPDX-License-Identifier: GPL-2.0-only
# Joins modules, or style sheets, less their imports, exports, comments and indentation.
# It does not parse: a string or a regular expression must not hold "/*" or " // ".

in_import || /^import / {
	in_import = !/;$/
	next
}

{
	rest = $0
	line = ""
	while ((at = index(rest, in_comment ? "*/" : "/*"))) {
		if (!in_comment)
			line = line substr(rest, 1, at - 1)
		rest = substr(rest, at + 2)
		in_comment = !in_comment
	}
	if (!in_comment)
		line = line rest
	sub(/(^|[ \t])\/\/( .*)?$/, "", line)
	sub(/^[ \t]+|^export /, "", line)
	if (line != "")
		print line
}
