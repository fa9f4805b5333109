// SPDX-License-Identifier: GPL-2.0-only
#include "common/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "common/clock.h"

#define FIRST_MS 1000
#define EVERY_MS 100
#define ERASE_LINE "\r\033[K"

static _Atomic u64 due; /* 0 while nothing is to be shown */
static _Atomic bool drawn;

static u64 milliseconds(void)
{
	return clock__now(CLOCK_MONOTONIC_COARSE) / MILLISECOND;
}

static void draw(const char *line)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = STDERR_FILENO };

	outbuf__puts(&out, ERASE_LINE);
	text__put_printable(&out, line);
	outbuf__flush(&out);
	drawn = *line;
}

void progress__start(void)
{
	due = isatty(STDERR_FILENO) ? milliseconds() + FIRST_MS : 0;
}

void progress__show(const char *format, ...)
{
	/* Short enough not to wrap, which would leave lines behind. */
	char line[80] = "flame: ";
	size_t used = strlen(line);
	va_list args;

	if (!due || milliseconds() < due)
		return;
	due = milliseconds() + EVERY_MS;
	va_start(args, format);
	vsnprintf(line + used, sizeof(line) - used, format, args);
	va_end(args);
	draw(line);
}

void progress__clear(void)
{
	if (drawn)
		draw("");
}
