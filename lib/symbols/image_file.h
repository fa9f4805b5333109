/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the ELF file of a recorded image, and its debug info. Never one with another build id. */
#ifndef FLAME_SYMBOLS_IMAGE_FILE_H
#define FLAME_SYMBOLS_IMAGE_FILE_H

#include "elf/elf_file.h"
#include "profile/profile.h"
#include "symbols/debug_dirs.h"

/* Where to look. The strings are the caller's; NULL is "not given". */
struct search_paths {
	const char *symfs;
	const char *buildid_dir; /* perf's cache, usually ~/.debug */
	const char *vmlinux;
	const char *kernel_release; /* of the recording */
	struct debug_dirs debug_dirs;
	bool flat_symfs; /* its files lie in it, with no folders */
	bool same_machine; /* recorded under the running kernel, as far as can be told */
};

/* What the recording says of an image. The strings are the caller's. */
struct image_ref {
	const char *path; /* as perf names it: also "[vdso]", "[kernel.kallsyms]", "[xfs]" */
	const char *build_id; /* in hex; empty if none was recorded */
	enum image_kind kind;
	s32 pid; /* a process that mapped it, for its container's root */
	u64 kernel_text; /* for the core kernel, the address of _text when recorded; or 0 */
};

/*
 * The file that holds the code. Returns 0; -ENOENT; -ESTALE if only a file with
 * another build id is there; or -ENOMEM. Each open is independent of the others,
 * and can be used on a thread of its own.
 */
int image_file__open(struct elf_file *file, const struct search_paths *paths,
		     const struct image_ref *ref);

/*
 * The separate debug file of @code, which is from image_file__open(). Returns as above,
 * or -EFBIG if there is one that would inflate too far.
 */
int image_file__open_debug(struct elf_file *file, const struct search_paths *paths,
			   const struct image_ref *ref, const struct elf_file *code);

/* Leaves @text as it is if the kernel does not tell. */
void kernel__running_build_id(char text[BUILD_ID_TEXT_SIZE]);

#endif
