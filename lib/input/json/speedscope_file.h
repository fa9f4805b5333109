/* SPDX-License-Identifier: GPL-2.0-only */
/* What a file of speedscope holds, in its own numbering and units. */
#ifndef FLAME_INPUT_JSON_SPEEDSCOPE_FILE_H
#define FLAME_INPUT_JSON_SPEEDSCOPE_FILE_H

#include "input/lines.h"

/* What speedscope calls a profile. Mostly it is a thread. */
struct speedscope_lane {
	string_id name, unit;
	double start, first_event;
	bool is_evented; /* an empty stack is then a gap, and no sample */
	int decimals; /* the most that a weight was written with */
	u32 end; /* of its samples, which follow those of the lane before */
};

struct speedscope_file {
	ARRAY(location_id) locations; /* by frame */
	struct profile paths; /* only its stacks, whose locations are frames plus one */
	ARRAY(struct speedscope_lane) lanes;
	ARRAY(stack_id) samples; /* of ->paths */
	ARRAY(double) weights;
};

/* Returns 0 or -ENOMEM; speedscope_file__exit() follows either way. */
int speedscope_file__init(struct speedscope_file *file);
void speedscope_file__exit(struct speedscope_file *file);

/* Adds the samples to @profile, which has the strings and locations. Returns 0 or a negative errno.
 */
int speedscope_file__add_to(struct speedscope_file *file, struct lines *lines,
			    struct profile *profile);

#endif
