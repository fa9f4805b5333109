/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens one ELF file, whose name and content are not to be trusted. */
#ifndef FLAME_ELF_ELF_FILE_H
#define FLAME_ELF_ELF_FILE_H

#include <errno.h>
#include <libelf.h>
#include <sys/stat.h>

#include "base/types.h"
#include "elf/build_id.h"

struct elf_file {
	Elf *elf; /* holds no descriptor */
	char *path; /* where it was found; NULL if it came from memory */
	struct stat status; /* of that, when it was opened */
	char build_id[BUILD_ID_TEXT_SIZE]; /* as it was then; empty if it has none */
	void *memory; /* what such a file, or a compressed one, is read from */
	struct Dwfl *dwfl; /* the owner of ->elf, for a module that was relocated */
	bool inflates_too_far; /* some sections were hidden, see inflation.h */
};

/* Call before elf_begin(). It clears errno. */
void libelf__start(void);

/*
 * For a call to libelf or libdw that failed, and before which errno was cleared: -ENOMEM,
 * or @otherwise. Their own error numbers are private.
 */
static inline int libelf__error(int otherwise)
{
	return errno == ENOMEM ? -ENOMEM : otherwise;
}

/*
 * A descriptor for reading, or -ENOENT. What is not a plain file with content,
 * such as a FIFO, a device or an attribute in sysfs, is never opened.
 */
int open_plain_file(const char *path);

/* These return 0, -ENOENT (also for what is not ELF) or -ENOMEM. */
int elf_file__open(struct elf_file *file, const char *path);

/* Takes over @memory, which is from malloc(). */
int elf_file__adopt(struct elf_file *file, void *memory, size_t size);

/* The symbols that @code keeps in .gnu_debugdata (MiniDebugInfo). -EFBIG if too large. */
int elf_file__open_mini(struct elf_file *file, Elf *code);

/* Gives the sections of a kernel module addresses, and applies them to its DWARF. */
int elf_file__relocate(struct elf_file *file);

/*
 * A file is mapped, so what is written over it shows through, and reading what was cut off
 * raises SIGBUS. One that was replaced by another, or deleted, is still good. So is one
 * that has only a new time, if it has kept a build id.
 */
bool elf_file__was_rewritten(const struct elf_file *file);

/* Safe on all zeros, and after a failed open. */
void elf_file__close(struct elf_file *file);

#endif
