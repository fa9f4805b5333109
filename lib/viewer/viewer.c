// SPDX-License-Identifier: GPL-2.0-only
#include "viewer/viewer.h"

static const char style[] =
#include "lib/viewer/style.inc"
	;

/* The joined modules, in gzip and base64. */
static const char script[] =
#include "lib/viewer/script.inc"
	;

static const char source_style[] =
#include "lib/viewer/source-style.inc"
	;

/* The same modules, and the source view. */
static const char source_script[] =
#include "lib/viewer/source-script.inc"
	;

static const char loader[] =
#include "lib/viewer/loader.inc"
	;

static const char opener[] =
#include "lib/viewer/opener.inc"
	;

void viewer__write_opener(struct outbuf *out)
{
	outbuf__printf(out, "<script><![CDATA[\n%s]]></script>\n", opener);
}

void viewer__write(struct outbuf *out, bool with_source)
{
	/* Of a type that nothing applies, so that only the script can restyle the picture. */
	outbuf__puts(out, "<style id=\"viewer-style\" type=\"text/plain\"><![CDATA[\n");
	outbuf__write(out, style, sizeof(style) - 1);
	outbuf__puts(out, with_source ? source_style : "");
	outbuf__puts(out, "]]></style>\n<metadata id=\"viewer-script\">\n");
	outbuf__puts(out, with_source ? source_script : script);
	outbuf__puts(out, "</metadata>\n<script><![CDATA[\n");
	outbuf__write(out, loader, sizeof(loader) - 1);
	outbuf__puts(out, "]]></script>\n");
}
