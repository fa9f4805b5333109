// SPDX-License-Identifier: GPL-2.0-only
#include "output/label.h"

#include <ctype.h>

#include "base/text.h"
#include "profile/short_name.h"

#define OPERATOR "operator"

static bool follows_operator(const char *name, const char *at)
{
	size_t length = strlen(OPERATOR);

	return (size_t)(at - name) >= length && !memcmp(at - length, OPERATOR, length);
}

/* Where the bracket at @at closes, or NULL. */
static const char *closing(const char *at)
{
	for (size_t depth = 0; (at = strpbrk(at, "<>()[]{}")); at++) {
		if (strchr("<([{", *at))
			depth++;
		else if ((*at != '>' || at[-1] != '-') && !--depth)
			break;
	}
	return at;
}

void label__put_without_arguments(const char *name, struct outbuf *out)
{
	const char *copied = name;

	for (const char *at = name; (at = strchr(at, '<')); at++) {
		/* Rust's "<T as Trait>::f" and Java's "A::<init>" have no arguments there. */
		if (at == name || (!isalnum((u8)at[-1]) && at[-1] != '_') ||
		    follows_operator(name, at))
			continue;

		const char *end = closing(at);

		if (!end)
			break;
		outbuf__write(out, copied, at + 1 - copied);
		copied = at = end;
	}
	outbuf__puts(out, copied);
}

const char *label__without_scope(const char *name)
{
	/* After a space comes something else, such as a JavaScript function's file. */
	for (const char *at = name; at && *at && *at != ' '; at = at ? at + 1 : NULL) {
		const char *rest = *at == '/' ? at + 1 : !strncmp(at, "::", 2) ? at + 2 : NULL;

		if (follows_operator(name, at))
			break;
		/* Neither "{{closure}}" nor a thread's "kworker/0:1" says enough alone. */
		if (rest)
			return isalpha((u8)*rest) || *rest == '_' || *rest == '~' ? rest : NULL;
		if (strchr("<([{", *at))
			at = closing(at);
	}
	return NULL;
}

/* It reads no more of a long text than it must. */
static bool fits(const char *text, u32 room)
{
	return room == UINT32_MAX || text__put_start(NULL, text, room + 2) <= room;
}

u32 label__put_cut(struct outbuf *out, const char *name, u32 room)
{
	struct outbuf scratch CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (!fits(name, room))
		name = short_name(name, &scratch) ?: name;
	for (const char *rest; !fits(name, room) && (rest = label__without_scope(name));)
		name = rest;
	return text__put_cut(out, name, room);
}
