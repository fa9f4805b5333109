// SPDX-License-Identifier: GPL-2.0-only
#include "common/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

#define FIRST_MS 1000
#define EVERY_MS 100
#define ERASE_LINE "\r\033[K"

static u64 due; /* 0 while nothing is to be shown */
static bool drawn;

static u64 milliseconds(void)
{
	struct timespec now = {};

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	return (u64)now.tv_sec * 1000 + now.tv_nsec / 1000000;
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
