// SPDX-License-Identifier: GPL-2.0-only
#include "common/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "common/progress.h"

void message(const char *format, ...)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = STDERR_FILENO };
	char line[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	progress__clear();
	outbuf__puts(&out, "flame: ");
	text__put_printable(&out, line);
	outbuf__putc(&out, '\n');
	if (outbuf__flush(&out) == -ENOMEM)
		fputs("flame: out of memory\n", stderr);
}
