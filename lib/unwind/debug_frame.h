/* SPDX-License-Identifier: GPL-2.0-only */
/* A file's .debug_frame, opened without its other debug sections. All zeros is none. */
#ifndef FLAME_UNWIND_DEBUG_FRAME_H
#define FLAME_UNWIND_DEBUG_FRAME_H

#include "elf/debug_sections.h"
#include "unwind/cfi_guard.h"

struct debug_frame {
	struct inflated inflated;
	Dwarf *dwarf;
	Dwarf_CFI *cfi;
	struct cfi_guard guard;
};

/*
 * @file must outlive @frame, and its debug sections are of no other use afterwards.
 * Returns 0, -ENOENT, -EFBIG if the section would inflate too far, or -ENOMEM.
 */
int debug_frame__init(struct debug_frame *frame, Elf *file);
void debug_frame__exit(struct debug_frame *frame);

#endif
