// SPDX-License-Identifier: GPL-2.0-only
#include "profile/short_name.h"

#include <ctype.h>

/* The length of the first of @words that @text starts with, or 0. NULL ends the words. */
static size_t starts_with_any(const char *text, const char *const *words)
{
	for (; *words; words++) {
		if (!strncmp(text, *words, strlen(*words)))
			return strlen(*words);
	}
	return 0;
}

#define STARTS_WITH(text, ...) starts_with_any(text, (const char *[]){ __VA_ARGS__, NULL })

static bool is_word(char c)
{
	return isalnum((u8)c) || c == '_';
}

/* The length of a token at @at that has brackets in it but opens none, or 0. */
static size_t false_brackets(const char *name, const char *at)
{
	size_t length;

	if (*at == 'o' && (at == name || !is_word(at[-1])) &&
	    (length = STARTS_WITH(at, "operator ", "operator"))) {
		size_t sign = STARTS_WITH(at + length, "()", "<=>", "<<=", "<<", ">>=", ">>", "->*",
					  "->", "<=", "<", ">=", ">");

		return sign ? length + sign : 0;
	}
	/* Go's receiver, as in "kv.(*Txn).Commit". */
	if (at[0] == '.' && at[1] == '(') {
		length = 2 + strcspn(at + 2, "()");
		return at[length] == ')' ? length + 1 : 0;
	}
	return *at == '(' || *at == '-' ? STARTS_WITH(at, "(anonymous namespace)", "->") : 0;
}

/* Writes T, of the "T as Trait" or "impl Trait for T" between @at and @end. */
static void put_self_type(const char *at, const char *end, struct outbuf *out)
{
	const char *start = at, *word;

	if (STARTS_WITH(at, "impl ")) {
		for (at += strlen("impl "); (word = memmem(at, end - at, " for ", 5));
		     at = word + 1)
			start = word + 5;
	}
	for (at = start; at < end && *at != '<' && !STARTS_WITH(at, " as ");)
		at++;
	outbuf__write(out, start, at - start);
}

/* Writes what stands outside all brackets. Returns whether those are balanced. */
static bool put_outside(const char *name, struct outbuf *out)
{
	const char *from = name;
	size_t depth = 0;

	for (const char *at = name; *at; at++) {
		size_t length = false_brackets(name, at);

		if (length) {
			at += length - 1;
		} else if ((*at == '<' || *at == '(') && !depth++) {
			outbuf__write(out, from, at - from);
			from = at;
		} else if (*at == '>' || *at == ')') {
			if (!depth--)
				return false;
			if (!depth && from == name && *name == '<')
				put_self_type(name + 1, at, out);
			if (!depth)
				from = at + 1;
		}
	}
	outbuf__puts(out, from);
	return !depth;
}

/* Removes the qualifiers and the "::" that belonged to brackets, and spaces at the end. */
static void drop_remains(char *text)
{
	char *kept = text;

	for (const char *at = text; *at;) {
		size_t length =
			*at == ' ' ? STARTS_WITH(at, " const", " volatile", " &&", " &") : 0;

		if (length && strchr(" :", at[length]))
			at += length;
		else
			*kept++ = *at++;
	}
	*kept = '\0';
	kept = text;
	for (const char *at = text; *at;) {
		if (at[0] == ':' && at[1] == ':' && (!at[2] || STARTS_WITH(at + 2, "::")))
			at += 2;
		else
			*kept++ = *at++;
	}
	while (kept > text && kept[-1] == ' ')
		kept--;
	*kept = '\0';
}

static bool follows(const char *text, const char *at, const char *word)
{
	return (size_t)(at - text) >= strlen(word) && STARTS_WITH(at - strlen(word), word);
}

static const char *without_return_type(const char *text)
{
	const char *start = text;

	for (const char *at = text; (at = strchr(at, ' ')); at++) {
		if (follows(text, at, "operator") && is_word(at[1]))
			return text;
		if (!follows(text, at, "(anonymous") && !follows(text, at, "[clone") &&
		    !STARTS_WITH(at, " [clone"))
			start = at + 1;
	}
	return start;
}

/* Such as "[libx.so (deleted)]", Python's "<module>" and Java's "String::<init>". */
static bool stays_whole(const char *name)
{
	const char *end = name + 1;

	if (!strpbrk(name, "<(") || *name == '[' || strstr(name, "<init>") ||
	    strstr(name, "<clinit>"))
		return true;
	while (is_word(*end))
		end++;
	return *name == '<' && !strcmp(end, ">");
}

const char *short_name(const char *name, struct outbuf *scratch)
{
	scratch->length = 0;
	if (stays_whole(name) || !put_outside(name, scratch))
		return name;
	if (!outbuf__string(scratch))
		return NULL;
	drop_remains(scratch->data);

	const char *text = scratch->data + strspn(scratch->data, " ");

	/* Only an instance of a template has its return type in its name. */
	if (strstr(name, ">("))
		text = without_return_type(text);
	return *text ? text : name;
}

int short_name__apply(struct profile *profile)
{
	struct outbuf scratch CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	table__unhash(&profile->functions);
	array__for_each(function, &profile->functions) {
		const char *text = short_name(profile__text(profile, function->name), &scratch);
		int name = text ? profile__string(profile, text) : -ENOMEM;

		if (name < 0)
			return name;
		function->name = name;
	}
	return 0;
}
