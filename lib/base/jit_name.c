// SPDX-License-Identifier: GPL-2.0-only
#include "base/jit_name.h"

#include <libiberty/safe-ctype.h>
#include <stdlib.h>

/* What follows the first of @prefixes that @text begins with, or NULL. The list ends with NULL. */
static const char *after(const char *text, const char *const *prefixes)
{
	for (; *prefixes; prefixes++) {
		if (!strncmp(text, *prefixes, strlen(*prefixes)))
			return text + strlen(*prefixes);
	}
	return NULL;
}

#define AFTER(text, ...) after(text, (const char *const[]){ __VA_ARGS__, NULL })

/* Where @suffix starts if the text from @start to @end ends with it, or NULL. */
static const char *before(const char *start, const char *end, const char *suffix)
{
	size_t length = strlen(suffix);

	return (size_t)(end - start) >= length && !memcmp(end - length, suffix, length) ?
		       end - length :
		       NULL;
}

/* The colon of a ":12" at @end, or NULL. */
static const char *before_number(const char *start, const char *end)
{
	const char *digits = end;

	while (digits > start && ISDIGIT(digits[-1]))
		digits--;
	return digits < end ? before(start, digits, ":") : NULL;
}

/* Both a name ("get size") and a path may hold spaces. */
static const char *space_before_script(const char *name)
{
	for (const char *space = name; (space = strchr(space, ' ')); space++) {
		if (AFTER(space + 1, "/", "file://"))
			return space;
	}
	return strrchr(name, ' ');
}

static bool read_v8(const char *symbol, struct outbuf *out, struct jit_source *source)
{
	const char *name = AFTER(symbol, "JS:", "LazyCompile:", "Function:", "InterpretedFunction:",
				 "Script:", "Eval:");

	if (!name || *name == ':')
		return false;
	/* An "o" marks code that is entered in the middle of a loop. */
	name += AFTER(name, "o+", "o*") != NULL;
	name += strspn(name, "~^+*'");

	const char *end = name + strlen(name), *space = space_before_script(name);

	end = before(name, end, "-liftoff") ?: before(name, end, "-turbofan") ?: end;
	if (name == end || name == space)
		outbuf__puts(out, "(anonymous)");
	outbuf__write(out, name, end - name);

	const char *column = space ? before_number(space, end) : NULL;

	if (column) {
		const char *line = before_number(space, column) ?: column;

		source->file = AFTER(space + 1, "file://") ?: space + 1;
		source->file_length = line - source->file;
		source->line = strtoul(line + 1, NULL, 10);
	}
	return true;
}

static bool read_python(const char *symbol, struct outbuf *out, struct jit_source *source)
{
	const char *name = AFTER(symbol, "py::"), *colon = name ? strchr(name, ':') : NULL;

	if (!colon || colon[1] == ':')
		return false;
	outbuf__write(out, name, colon - name);
	outbuf__putc(out, ' ');
	outbuf__puts(out, colon + 1);
	*source = (struct jit_source){ colon + 1, strlen(colon + 1), 0 };
	return true;
}

/* The return type may name an assembly too, but with no space after it. */
static bool read_dotnet(const char *symbol, struct outbuf *out)
{
	const char *type = strstr(symbol, "] ");

	while (type && type[2] == '[')
		type = strstr(type + 2, "] ");

	const char *method = type ? strstr(type, "::") : NULL;

	if (!method || !strchr(method, '(') || !memmem(symbol, type - symbol, " [", 2))
		return false;
	outbuf__write(out, type + 2, method - type - 2);
	outbuf__putc(out, '.');
	outbuf__write(out, method + 2, strcspn(method + 2, "("));
	return true;
}

/* A class in the JVM's own notation, as agents write it. */
static bool read_descriptor(const char *start, const char *end, struct outbuf *out)
{
	const char *semicolon = memchr(start, ';', end - start);

	if (*start != 'L' || !semicolon || memchr(start, ' ', semicolon - start))
		return false;

	/* perf-map-agent's, in the form that flamegraph.pl's users know. */
	bool scoped = semicolon[1] == ':';

	for (const char *at = start + 1; at < end && *at != '('; at++) {
		if (scoped)
			outbuf__putc(out, (char)(*at == ';' ? ':' : *at));
		else
			outbuf__putc(out, (char)(*at == ';' || *at == '/' ? '.' : *at));
	}
	return true;
}

static bool read_java(const char *start, const char *end, struct outbuf *out)
{
	const char *space = memchr(start, ' ', end - start);
	const char *parameters = space ? memchr(space, '(', end - space) : NULL;

	if (!parameters || end[-1] != ')' || parameters[-1] == ' ' ||
	    !memchr(space, '.', parameters - space) || memchr(start, ':', end - start))
		return false;
	outbuf__write(out, space + 1, parameters - space - 1);
	return true;
}

/* The first "->" that stands between two names, or the end. */
static const char *find_arrow(const char *symbol)
{
	const char *at = symbol;

	for (int depth = 0; *at; at++) {
		depth += (*at == '(') - (*at == ')');
		if (!depth && at > symbol && AFTER(at, "->") && at[2] && at[2] != ' ' &&
		    !before(symbol, at, "operator"))
			break;
	}
	return at;
}

const char *jit_name__read(const char *symbol, struct outbuf *out, struct jit_source *source)
{
	*source = (struct jit_source){};
	if (read_v8(symbol, out, source) || read_python(symbol, out, source))
		return NULL;

	/* V8 names a regular expression by its text. */
	const char *end = AFTER(symbol, "RegExp") ? symbol + strlen(symbol) : find_arrow(symbol);

	if (!read_descriptor(symbol, end, out) && !read_java(symbol, end, out) &&
	    (*end || !read_dotnet(symbol, out)))
		outbuf__write(out, symbol, end - symbol);
	return *end ? end + 2 : NULL;
}
