/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The way from a complete profile to the user, shared by flame.so and perf-flame:
 * filters, comparison, the output file, notices and the summary. A function
 * that takes no struct error prints its own, one line each.
 */
#ifndef FLAME_COMMON_DELIVERY_H
#define FLAME_COMMON_DELIVERY_H

#include "options.h"

struct delivery;

/*
 * Checks all that can be checked before a sample is read: the output's place
 * and the files to compare with. @stdout_fd stands for standard output.
 * @options must outlive the delivery. NULL on failure.
 */
struct delivery *delivery__new(const struct options *options, int stdout_fd);

/* Whether flame.so must write past perf's pager, straight to the terminal. */
bool delivery__needs_terminal(const struct options *options);

/*
 * Takes the next baseline of --diff, and leaves @run fit only to be freed. perf-flame
 * reads these itself; flame.so's are read by delivery__new().
 */
int delivery__add_baseline(struct delivery *delivery, struct profile *run, struct error *error);

/* Where the last result went, or the first is to go. NULL for standard output. */
const char *delivery__path(const struct delivery *delivery);

#define DELIVERY_EMPTY (-1)

/*
 * Writes @profile, which it may change; with --every or --last, under the name for @date, in
 * nanoseconds since 1970. With FACT_PARTIAL set it says so and writes a partial result. Returns
 * the exit status or, if it @may_be_empty and has nothing to draw, DELIVERY_EMPTY. It may be
 * called again, by one thread at a time.
 */
int delivery__write(struct delivery *delivery, struct profile *profile, u64 date,
		    bool may_be_empty);

void delivery__free(struct delivery *delivery);

#endif
