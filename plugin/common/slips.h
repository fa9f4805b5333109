/* SPDX-License-Identifier: GPL-2.0-only */
/* Command lines that can be run, but hardly do what was meant. @path is the output's, or NULL. */
#ifndef FLAME_COMMON_SLIPS_H
#define FLAME_COMMON_SLIPS_H

#include "options.h"

/* Refuses a result that would destroy an input or a baseline. */
int slips__check_inputs(const struct options *options, const struct output_format *format,
			const char *path, struct error *error);

/* Prints a line for each option that has no effect, and for a name that suggests another format. */
void slips__warn(const struct options *options, const struct output_format *format,
		 const char *path);

#endif
