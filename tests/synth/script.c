// SPDX-License-Identifier: GPL-2.0-only
/* Splits the script into lines and words. */
#include <stdarg.h>
#include <stdio.h>

#include "synth.h"

static unsigned long line_number;

void die(const char *format, ...)
{
	va_list args;

	fprintf(stderr, "synth: line %lu: ", line_number);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	exit(1);
}

char *copy(const char *text)
{
	char *result = text ? strdup(text) : NULL;

	if (text && !result)
		die("out of memory");
	return result;
}

bool line__read(struct line *line)
{
	static const char blanks[] = " \t\r\n";
	static char *text;
	static size_t size;
	char *rest, *word;

	do {
		if (getline(&text, &size, stdin) < 0)
			return false;
		line_number++;
		line->command = strtok_r(text, blanks, &rest);
	} while (!line->command || line->command[0] == '#');

	for (line->nr = 0; (word = strtok_r(NULL, blanks, &rest));) {
		char *key = strsep(&word, "=");

		if (line->nr == MAX_WORDS)
			die("too many words");
		line->words[line->nr++] = (struct word){ .key = key, .value = word ?: "1" };
	}
	return true;
}

void line__finish(struct line *line)
{
	for (int i = 0; i < line->nr; i++)
		if (!line->words[i].used)
			die("%s takes no '%s' here", line->command, line->words[i].key);
}

char *line__list(struct line *line, const char *key)
{
	for (struct word *word = line->words; word < line->words + line->nr; word++) {
		if (!strcmp(word->key, key)) {
			word->used = true;
			return word->value;
		}
	}
	return NULL;
}

static char *unescape(char *text)
{
	char *to = text ? strchr(text, '%') : NULL;

	if (!to)
		return text;
	for (const char *from = to; *from; from++) {
		if (*from == '%' && from[1] && from[2]) {
			*to++ = (char)strtoul((char[]){ from[1], from[2], 0 }, NULL, 16);
			from += 2;
		} else {
			*to++ = *from;
		}
	}
	*to = 0;
	return text;
}

char *line__text(struct line *line, const char *key, char *fallback)
{
	return unescape(line__list(line, key)) ?: fallback;
}

char *list__next(char **list)
{
	return *list && **list ? unescape(strsep(list, ",")) : NULL;
}

u64 parse_number(const char *text)
{
	char *end;
	u64 value = strtoull(text, &end, 0);

	if (end == text || *end)
		die("'%s' is not a number", text);
	return value;
}

u64 line__number(struct line *line, const char *key, u64 fallback)
{
	const char *text = line__list(line, key);

	return text ? parse_number(text) : fallback;
}
