/* SPDX-License-Identifier: GPL-2.0-only */
/* The one option table: parsing, --help, completions and the check of the manual come from it. */
#ifndef FLAME_OPTIONS_H
#define FLAME_OPTIONS_H

#include "output/output.h"

enum options_user {
	OPTIONS_PLUGIN,
	OPTIONS_COMMAND,
};

/* Strings point into the arguments, which must outlive it. */
struct options {
	const char *output; /* NULL if not given */
	const struct output_format *format; /* NULL if not given */
	struct view view;
	struct picture picture;
	u32 timeline; /* the budget */
	bool off_cpu, wall;
	bool quiet, help, version;
};

/* @argv has no program name. Returns 0 or a negative errno; options__exit() is safe after either.
 */
int options__parse(struct options *options, enum options_user user, int argc, char **argv,
		   struct error *error);
void options__exit(struct options *options);

void options__write_help(enum options_user user, struct outbuf *out);
void options__write_version(struct outbuf *out);

#endif
