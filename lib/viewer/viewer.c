// SPDX-License-Identifier: GPL-2.0-only
#include "viewer/viewer.h"

static const char style[] =
#include "lib/viewer/style.inc"
	;

static const char script[] =
#include "lib/viewer/script.inc"
	;

void viewer__write(struct outbuf *out)
{
	/* Of a type that nothing applies, so that only the script can restyle the picture. */
	outbuf__puts(out, "<style id=\"viewer-style\" type=\"text/plain\"><![CDATA[\n");
	outbuf__write(out, style, sizeof(style) - 1);
	outbuf__puts(out, "]]></style>\n<script><![CDATA[\n(() => {\n'use strict';\n");
	outbuf__write(out, script, sizeof(script) - 1);
	outbuf__puts(out, "})();\n]]></script>\n");
}
