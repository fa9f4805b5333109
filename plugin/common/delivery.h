/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The way from a complete profile to the user, shared by flame.so and perf-flame:
 * filters, comparison, the output file, notices and the summary. It prints its
 * own errors, one line each.
 */
#ifndef FLAME_COMMON_DELIVERY_H
#define FLAME_COMMON_DELIVERY_H

#include "options.h"

struct delivery;

/*
 * Checks all that can be checked before a sample is read: the output's place
 * and the file to compare with. @stdout_fd stands for standard output.
 * @options must outlive the delivery. NULL on failure.
 */
struct delivery *delivery__new(const struct options *options, int stdout_fd);

/* The older side of --diff. flame.so's is read by delivery__new(); perf-flame fills its own. */
struct profile *delivery__baseline(struct delivery *delivery);

/* Where the options send the result, or NULL for standard output. */
const char *delivery__path(const struct delivery *delivery);

/*
 * Writes @profile, which it may change, to @path, or to standard output if that is NULL.
 * With FACT_PARTIAL set it says so and writes a partial result. Returns 0 only for a whole
 * result, else the exit status. It may be called again, by one thread at a time.
 */
int delivery__write(const struct delivery *delivery, struct profile *profile, const char *path);

void delivery__free(struct delivery *delivery);

#endif
