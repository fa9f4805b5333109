/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Filters rewrite the stacks of a complete profile, its timeline included. They
 * see an inlined frame as a frame, and do not see root frames such as the thread.
 */
#ifndef FLAME_PROFILE_FILTER_H
#define FLAME_PROFILE_FILTER_H

#include "base/error.h"
#include "profile/profile.h"

/* POSIX extended regular expressions, of which any may match. */
typedef ARRAY(const char *) pattern_list;

/* All zeros changes nothing. The lists and their strings are the caller's. */
struct filter {
	pattern_list rename; /* "RE=TEXT", in turn; the other filters see the new names */
	pattern_list focus; /* keep stacks with a match */
	pattern_list ignore; /* drop them */
	pattern_list base; /* keep stacks with a whole match, rooted at the outermost */
	pattern_list skip_after; /* the same, but keep other stacks too */
	pattern_list hide; /* remove the frames, keep the weight */
	bool short_names; /* after ->rename */
	bool own_code; /* hide the frames of the system */
	bool collapse_recursion;
	bool no_idle;
	bool base_keeps_callers; /* ->base ends the stacks at the match instead */
	bool keep_threads; /* else a stack that is rooted at a match loses its thread too */
};

/* Refuses a bad pattern, so that a run fails before it reads any sample. */
int filter__check(const struct filter *filter, struct error *error);

/* May leave no sample. Returns 0 or a negative errno. */
int filter__apply(const struct filter *filter, struct profile *profile, struct error *error);

#endif
