/* SPDX-License-Identifier: GPL-2.0-only */
/* Regular expressions over the names of functions. */
#ifndef FLAME_PROFILE_PATTERN_H
#define FLAME_PROFILE_PATTERN_H

#include <regex.h>

#include "base/error.h"
#include "profile/profile.h"

/* @option names the pattern's source in an error. On success, regfree() @regex. */
int pattern__compile(regex_t *regex, const char *option, const char *pattern, int flags,
		     struct error *error);

/*
 * Applies "RE=TEXT", split at the last '=', to each function's name: TEXT replaces
 * every match, and in it \1 to \9 stand for groups. With no @profile, only checks
 * @rule. The profile must be rebuilt afterwards.
 */
int pattern__rename(const char *rule, struct profile *profile, struct error *error);

#endif
