/* SPDX-License-Identifier: GPL-2.0-only */
/* A file's .debug_frame, opened without its other debug sections. All zeros is none. */
#ifndef FLAME_UNWIND_DEBUG_FRAME_H
#define FLAME_UNWIND_DEBUG_FRAME_H

#include "unwind/cfi_guard.h"

struct debug_frame {
	Elf *elf;
	Dwarf *dwarf;
	Dwarf_CFI *cfi;
	struct cfi_guard guard;
};

/* @file may be NULL, and must outlive @frame. Returns false if it has no usable section. */
bool debug_frame__init(struct debug_frame *frame, Elf *file);
void debug_frame__exit(struct debug_frame *frame);

#endif
