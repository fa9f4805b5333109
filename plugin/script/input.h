/* SPDX-License-Identifier: GPL-2.0-only */
/* The recording that perf is reading. The filter ABI does not say where that is. */
#ifndef FLAME_SCRIPT_INPUT_H
#define FLAME_SCRIPT_INPUT_H

#include "perfdata/sideband.h"

struct perf_input {
	struct session session;
	struct tap tap;
	bool is_tapped;
	struct sideband sideband;
};

/*
 * Finds the file that perf has open, or taps its pipe, and starts on the side-band records
 * with @flags. @name is perf's -i, or NULL. Returns 0 or a negative errno.
 */
int perf_input__init(struct perf_input *input, const char *name, u32 flags);

/* Safe on all zeros, and after a failure. */
void perf_input__exit(struct perf_input *input);

#endif
