/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a profile of any kind that Documentation/inputs.txt lists, told by its content. */
#ifndef FLAME_INPUT_INPUT_H
#define FLAME_INPUT_INPUT_H

#include "base/error.h"
#include "profile/profile.h"

#define INPUT_MAX_LINE (64 << 20) /* bytes */
#define INPUT_MAX_DEPTH 1000000 /* frames in a stack */
#define INPUT_MAX_WHOLE (1 << 30) /* bytes of a kind that is not read line by line */
#define INPUT_MAGIC_SIZE 8 /* bytes that tell a recording */

struct input {
	const char *name; /* for messages */
	int fd; /* the caller's to close; -1 if @start is all there is */
	const char *start; /* bytes that the caller has read from @fd already */
	size_t start_size;

	/*
	 * Optional. A recording in gzip or zstd is inflated into a file with no name, whose
	 * descriptor is put here for the caller to close; input__read() then returns -EMEDIUMTYPE.
	 */
	int *recording_fd;

	bool keep_order; /* put the lines of folded text on the timeline */
	bool label_cpus; /* give totals LABEL_CPU, where the input has CPUs */

	/*
	 * Optional; is told after each block how many bytes were read. To stop, it
	 * returns false: what was read so far is kept, and marked with FACT_PARTIAL.
	 */
	bool (*go_on)(const struct input *input, u64 bytes);
};

/* Whether a file that starts with these bytes is perf.data, which only perf can read. */
bool input__is_recording(const char *start, size_t size);

/*
 * Fills @profile, which is fresh from profile__init() but for the budget of its
 * timeline. A line that cannot be read makes the profile partial, and
 * FACT_PARTIAL names it; input with only such lines is an error.
 */
int input__read(const struct input *input, struct profile *profile, struct error *error);

#endif
