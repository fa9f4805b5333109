// SPDX-License-Identifier: GPL-2.0-only
#include <gelf.h>

#include "elf/language.h"
#include "elf/sections.h"
#include "unwind/landmarks.h"

/* Enough for glibc's and musl's loaders to make their last call. */
#define ENTRY_SIZE 128
#define MAX_LANDMARKS 64

static int add(struct landmarks *landmarks, enum landmark_kind kind, u64 start, u64 size)
{
	if (landmarks->nr == MAX_LANDMARKS)
		return 0;
	return array__push(landmarks, (struct landmark){ start, size, kind }) < 0 ? -ENOMEM : 0;
}

/*
 * For a Go too old for go_table.h. Its linker marks these as outermost only where there is a
 * link register. Those from mcall on switch to the thread's own stack, and are its first frame.
 */
static bool starts_go_stack(const char *name)
{
	static const char *const functions[] = {
		"runtime.goexit",    "runtime.mstart",	    "runtime.rt0_go",
		"runtime.clone",     "runtime.sigtramp",    "runtime.mcall",
		"runtime.morestack", "runtime.systemstack", "runtime.asmcgocall",
		"runtime.nanotime1", "runtime.walltime",    "time.now",
	};

	for (size_t i = 0; name && i < ARRAY_SIZE(functions); i++) {
		size_t length = strlen(functions[i]);

		if (!strncmp(name, functions[i], length) &&
		    (!name[length] || !strcmp(name + length, ".abi0")))
			return true;
	}
	return false;
}

static int add_go_functions(struct landmarks *landmarks, Elf *elf)
{
	GElf_Shdr header;
	GElf_Sym symbol;
	int err = 0;

	if (elf__language(elf) != LANGUAGE_GO)
		return 0;

	Elf_Data *symbols = elf_getdata(elf__find_section(elf, ".symtab", &header), NULL);

	for (int i = 0; !err && gelf_getsym(symbols, i, &symbol); i++) {
		if (starts_go_stack(elf_strptr(elf, header.sh_link, symbol.st_name)))
			err = add(landmarks, LANDMARK_OUTERMOST, symbol.st_value, symbol.st_size);
	}
	return err;
}

int landmarks__init(struct landmarks *landmarks, Elf *elf)
{
	static const struct {
		const char *name;
		enum landmark_kind kind;
		u64 size; /* 0 for all of it */
	} sections[] = {
		{ ".plt", LANDMARK_LAZY_PLT, 0 },
		{ ".plt.sec", LANDMARK_FRAMELESS, 0 },
		{ ".plt.got", LANDMARK_FRAMELESS, 0 },
		{ ".iplt", LANDMARK_FRAMELESS, 0 },
		/* Where a short process takes page faults. */
		{ ".init", LANDMARK_FRAMELESS, 1 },
		{ ".fini", LANDMARK_FRAMELESS, 1 },
	};
	GElf_Ehdr file;
	GElf_Shdr header;
	int err = 0;

	if (gelf_getehdr(elf, &file) && file.e_entry)
		err = add(landmarks, LANDMARK_ENTRY, file.e_entry, ENTRY_SIZE);
	for (size_t i = 0; !err && i < ARRAY_SIZE(sections); i++) {
		if (elf__find_section(elf, sections[i].name, &header))
			err = add(landmarks, sections[i].kind, header.sh_addr,
				  sections[i].size ?: header.sh_size);
	}
	return err ?: add_go_functions(landmarks, elf);
}

const struct landmark *landmarks__find(const struct landmarks *landmarks, enum landmark_kind kind,
				       u64 address)
{
	array__for_each(landmark, landmarks) {
		if (landmark->kind == kind && address - landmark->start < landmark->size)
			return landmark;
	}
	return NULL;
}
