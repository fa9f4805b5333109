/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FLAME_UNWIND_GO_CALLER_H
#define FLAME_UNWIND_GO_CALLER_H

#include "elf/go_table.h"

/* unwind_table__skipped_caller(), with addresses for offsets. */
u64 go_table__skipped_caller(const struct go_table *table, u64 leaf, u64 next);

#endif
