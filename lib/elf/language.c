// SPDX-License-Identifier: GPL-2.0-only
#include "elf/language.h"

#include "base/demangle.h"
#include "elf/sections.h"

/* The section's bytes if they end a string, else NULL. */
static const Elf_Data *strings_of(Elf *elf, const char *name)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_rawdata(elf__find_section(elf, name, &header), NULL);

	return data && data->d_buf && !((char *)data->d_buf)[data->d_size - 1] ? data : NULL;
}

enum language elf__language(Elf *elf)
{
	const Elf_Data *compilers = strings_of(elf, ".comment");
	GElf_Shdr header;

	if (elf__find_section(elf, ".go.buildinfo", &header))
		return LANGUAGE_GO;
	if (compilers && memmem(compilers->d_buf, compilers->d_size, "rustc version", 13))
		return LANGUAGE_RUST;
	return LANGUAGE_OTHER;
}

/* A constant ("K") that is a reference, an array, a tuple, a struct or a string. */
static bool may_have_compound_constant(const char *symbol)
{
	for (const char *at = symbol; (at = strchr(at, 'K')) && at[1]; at++) {
		if (strchr("RQATVe", at[1]))
			return true;
	}
	return false;
}

bool elf__has_unreadable_symbols(Elf *elf)
{
	const Elf_Data *names =
		elf__language(elf) == LANGUAGE_RUST ? strings_of(elf, ".strtab") : NULL;
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (size_t at = 0; names && at < names->d_size;) {
		const char *symbol = (char *)names->d_buf + at;

		at += strlen(symbol) + 1;
		if (strncmp(symbol, "_R", 2) != 0 || !may_have_compound_constant(symbol))
			continue;
		text.length = 0;
		demangle(&text, symbol);
		if (is_mangled(outbuf__string(&text) ?: ""))
			return true;
	}
	return false;
}
