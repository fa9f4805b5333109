/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the flaws of a profile, and words each with its share and its remedy. */
#ifndef FLAME_FOLD_NOTICES_NOTICES_H
#define FLAME_FOLD_NOTICES_NOTICES_H

#include "fold/tally.h"

struct notice_input {
	struct profile *profile; /* with its frames */
	event_id event; /* shares are of this one */
	const struct event_tally *tally; /* of that event */
	const struct fold_stats *stats;
	const struct session *session;
	const struct images *images;
	struct jit *jit;
	const struct symbolizer *symbolizer;
	bool wants_debug_info;
	bool given_vmlinux;
	u64 duration; /* of the records, in nanoseconds */
	u32 nr_throttled; /* events of a CPU or thread */
	/* The event that the graph would open on but for perf's filters, or NULL. */
	const char *filtered_event;
};

/* These return 0 or -ENOMEM. */

/* Of how it was recorded: losses, and stacks that are not whole. */
int notices__add_for_recording(const struct notice_input *input);

/* Of its images: missing frame pointers, symbols and debug info. */
int notices__add_for_images(const struct notice_input *input);

/* Last: fits the remedies that record a call graph to the rights that the user had. */
int notices__fit_remedies(const struct notice_input *input);

/* Whether @part is @percent of @whole or more, and not nothing. */
static inline bool is_at_least(u64 part, u64 whole, u32 percent)
{
	return part && (double)part * 100 >= (double)whole * percent;
}

#endif
