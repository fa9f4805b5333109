/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a format's writer on a file, a pipe or a terminal. */
#ifndef FLAME_COMMON_WRITING_H
#define FLAME_COMMON_WRITING_H

#include "common/destination.h"
#include "output/output.h"

/*
 * Opens @destination, writes @job to it, and closes it. It tells the job of a
 * terminal, which gets a pager if @is_paged. Returns 0 or a negative errno.
 */
int writing__run(const struct output_format *format, struct output_job job,
		 struct destination *destination, bool is_partial, bool is_paged,
		 struct error *error);

#endif
