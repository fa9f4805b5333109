/* SPDX-License-Identifier: GPL-2.0-only */
/* A piece of a line. It is not terminated, and owns nothing. */
#ifndef FLAME_INPUT_SPAN_H
#define FLAME_INPUT_SPAN_H

#include <string.h>

#include "base/outbuf.h"

struct span {
	const char *start, *end;
};

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline struct span span__of(const char *text)
{
	return (struct span){ text, text + strlen(text) };
}

static inline size_t span__length(struct span span)
{
	return span.end - span.start;
}

static inline bool span__is_empty(struct span span)
{
	return span.start == span.end;
}

static inline bool span__starts_with(struct span span, const char *text)
{
	return span__length(span) >= strlen(text) && !memcmp(span.start, text, strlen(text));
}

/* The list of @texts ends with NULL. */
static inline bool span__starts_with_any(struct span span, const char *const *texts)
{
	while (*texts && !span__starts_with(span, *texts))
		texts++;
	return *texts;
}

/* Takes @text off the start of *@span. Returns whether it was there. */
static inline bool span__take_prefix(struct span *span, const char *text)
{
	bool found = span__starts_with(*span, text);

	if (found)
		span->start += strlen(text);
	return found;
}

static inline bool span__ends_with(struct span span, const char *text)
{
	return span__length(span) >= strlen(text) &&
	       !memcmp(span.end - strlen(text), text, strlen(text));
}

static inline bool span__is(struct span span, const char *text)
{
	return span__length(span) == strlen(text) && span__starts_with(span, text);
}

static inline bool span__has(struct span span, char c)
{
	return !span__is_empty(span) && memchr(span.start, c, span__length(span));
}

/* The first place of @text in @span, or NULL. */
static inline const char *span__find(struct span span, const char *text)
{
	return span__is_empty(span) ? NULL :
				      memmem(span.start, span__length(span), text, strlen(text));
}

static inline struct span span__trim_start(struct span span)
{
	while (span.start < span.end && is_blank(*span.start))
		span.start++;
	return span;
}

/* The same across lines. */
static inline struct span span__skip_space(struct span span)
{
	while (span.start < span.end && (is_blank(*span.start) || *span.start == '\n'))
		span.start++;
	return span;
}

static inline struct span span__trim_end(struct span span)
{
	while (span.start < span.end && is_blank(span.end[-1]))
		span.end--;
	return span;
}

static inline struct span span__trim(struct span span)
{
	return span__trim_start(span__trim_end(span));
}

/* Appends @span to @out, and returns all of that, terminated. NULL when out of memory. */
static inline const char *span__copy(struct span span, struct outbuf *out)
{
	outbuf__write(out, span.start, span__length(span));
	return outbuf__string(out);
}

/* Takes the first word off *@span. It is empty if there is none. */
static inline struct span span__take_first(struct span *span)
{
	const char *start = span__trim_start(*span).start;

	for (span->start = start; span->start < span->end && !is_blank(*span->start);)
		span->start++;
	return (struct span){ start, span->start };
}

/* Takes all up to the first @separator off *@span, which is not empty, and the separator too. */
static inline struct span span__take_until(struct span *span, char separator)
{
	const char *end = memchr(span->start, separator, span__length(*span));
	struct span piece = { span->start, end ?: span->end };

	span->start = end ? end + 1 : span->end;
	return piece;
}

/* Takes the last word off *@span, and the white space before it. */
static inline struct span span__take_last(struct span *span)
{
	struct span word = { span->end, span->end };

	while (word.start > span->start && !is_blank(word.start[-1]))
		word.start--;
	*span = span__trim_end((struct span){ span->start, word.start });
	return word;
}

/* Whether @span is only digits, and few enough to fit. */
static inline bool span__to_number(struct span span, u64 *number)
{
	u64 value = 0;

	for (const char *at = span.start; at < span.end; at++) {
		if (!is_digit(*at) || __builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, *at - '0', &value))
			return false;
	}
	*number = value;
	return !span__is_empty(span);
}

#endif
