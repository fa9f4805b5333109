/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns what the jobs have found into the profile's functions and frames, in a fixed order. */
#ifndef FLAME_SYMBOLS_FRAMES_H
#define FLAME_SYMBOLS_FRAMES_H

#include "symbols/image_job.h"

typedef ARRAY(struct image_job *) job_list; /* by image; NULL where there is none */

/* Gives each location a frame, once all @jobs are done. Returns 0 or -ENOMEM. */
int frames__fill(struct profile *profile, const struct job_context *context, const job_list *jobs);

#endif
