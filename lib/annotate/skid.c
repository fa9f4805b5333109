// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/skid.h"

#include <regex.h>

/* No event, waits, faults, tracepoints, and hardware that was asked to be precise. */
#define EXACT \
	"^$|^off-?cpu|^cs$|^context-sw|faults|:.*[^:#0-9ukhIGHpPSDWebRX]|[:/][ukhGH]*p+[ukhGH]*$"

bool profile__has_skid(const struct profile *profile, event_id event)
{
	const char *name = profile__text(profile, profile->events.at[event].name);
	const char *precise = profile__get(profile, &profile->facts, FACT_PRECISE);
	regex_t regex;

	/* A timer takes the modifier, and is none the better for it. */
	if (strstr(name, "-clock") || regcomp(&regex, EXACT, REG_EXTENDED | REG_NOSUB))
		return true;

	bool is_exact = !regexec(&regex, name, 0, NULL, 0) || (precise && strstr(precise, name));

	regfree(&regex);
	return !is_exact;
}
