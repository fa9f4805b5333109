// SPDX-License-Identifier: GPL-2.0-only
#include "base/demangle.h"

#include <libiberty/demangle.h>
#include <libiberty/safe-ctype.h>
#include <setjmp.h>
#include <stdlib.h>

#define RUST_HASH_DIGITS 16

typedef int demangler(const char *symbol, int options, demangle_callbackref put, void *context);

struct sink {
	struct outbuf *out;
	size_t start;
	jmp_buf too_long;
};

/* Back references let a short symbol stand for gigabytes, and libiberty has no way to stop. */
static void put(const char *text, size_t length, void *context)
{
	struct sink *sink = context;

	if (sink->out->error || sink->out->length - sink->start + length > MAX_DEMANGLED_LENGTH)
		longjmp(sink->too_long, 1);
	outbuf__write(sink->out, text, length);
}

static bool attempt(struct outbuf *out, demangler *run, const char *symbol, int options)
{
	struct sink sink = { .out = out, .start = out->length };

	if (!setjmp(sink.too_long)) {
		if (run(symbol, options, put, &sink))
			return true;
	}
	out->length = sink.start;
	return false;
}

/* A C++ demangler leaves a legacy Rust symbol as "a$LT$T$GT$::b::h0123456789abcdef". */
static bool finish_rust(struct outbuf *out, const char *symbol, size_t length)
{
	struct outbuf mangled CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (length <= RUST_HASH_DIGITS + 3 ||
	    strncmp(symbol + length - RUST_HASH_DIGITS - 3, "::h", 3) != 0)
		return false;
	outbuf__puts(&mangled, "_ZN");
	for (const char *part = symbol; *part;) {
		size_t size = strcspn(part, ":");

		outbuf__decimal(&mangled, size);
		outbuf__write(&mangled, part, size);
		part += size + strspn(part + size, ":");
	}
	outbuf__putc(&mangled, 'E');

	const char *text = outbuf__string(&mangled);

	if (!text)
		out->error = -ENOMEM;
	return text && attempt(out, rust_demangle_callback, text, DMGL_NO_OPTS);
}

static bool attempt_cxx(struct outbuf *out, const char *symbol)
{
	/* libiberty's own limit refuses symbols over 1024 bytes, which templates do reach. */
	return attempt(out, cplus_demangle_v3_callback, symbol, DMGL_NO_RECURSE_LIMIT);
}

/* C++23 marks an explicit "this" with an H, which older versions of libiberty do not know. */
static bool attempt_explicit_this(struct outbuf *out, const char *symbol)
{
	char plain[MAX_MANGLED_LENGTH + 1], *end = plain;

	for (const char *at = symbol; *at; at++) {
		if (*at != 'H' || at < symbol + 3 || at[-1] != 'N' || !strchr("ZE", at[-2]))
			*end++ = *at;
	}
	*end = 0;
	return attempt_cxx(out, plain);
}

static bool try_demangle(struct outbuf *out, const char *symbol)
{
	size_t length = strlen(symbol);

	if (length > MAX_MANGLED_LENGTH)
		return false;
	if (finish_rust(out, symbol, length))
		return true;
	return symbol[0] == '_' && (attempt(out, rust_demangle_callback, symbol, DMGL_NO_OPTS) ||
				    attempt_cxx(out, symbol) || attempt_explicit_this(out, symbol));
}

/* "camlList__map_123", where "$2b" is the byte 0x2b. */
static void put_ocaml(struct outbuf *out, const char *name)
{
	while (*name) {
		if (name[0] == '_' && name[1] == '_') {
			outbuf__putc(out, '.');
			name += 2;
		} else if (name[0] == '$' && ISXDIGIT(name[1]) && ISXDIGIT(name[2])) {
			outbuf__putc(out, (char)strtol((char[]){ name[1], name[2], 0 }, NULL, 16));
			name += 3;
		} else {
			outbuf__putc(out, *name++);
		}
	}
}

/* The length without "@@GLIBC_2.34", which only some of a file's tables have. */
static size_t unversioned_length(const char *symbol)
{
	const char *at = strchrnul(symbol, '@');

	return at > symbol && *at && (at[1] == '@' || ISUPPER(at[1])) ? (size_t)(at - symbol) :
									strlen(symbol);
}

bool is_mangled(const char *name)
{
	if (name[0] == '$')
		return name[1] == 's';
	return name[0] == '_' && (name[1] == 'Z' || (name[1] == 'R' && ISUPPER(name[2])) ||
				  (name[1] == 'D' && ISDIGIT(name[2])));
}

void demangle(struct outbuf *out, const char *symbol)
{
	if (!strncmp(symbol, "caml", 4) && ISUPPER(symbol[4]))
		put_ocaml(out, symbol + 4);
	else if (!try_demangle(out, symbol))
		outbuf__write(out, symbol, unversioned_length(symbol));
}
