# SPDX-License-Identifier: GPL-2.0-only
# Joins modules, or style sheets, into a C string, less imports, exports, comments and indentation.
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
	sub(/[ \t]+$/, "", line)
	if (line == "")
		next
	gsub(/]]>/, "]]]]><![CDATA[>", line)
	gsub(/[\\"?]/, "\\\\&", line)
	print "\"" line (line ~ /[{,;]$/ && line !~ /^(function|class) / ? "" : "\\n") "\""
}
