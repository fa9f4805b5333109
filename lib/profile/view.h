/* SPDX-License-Identifier: GPL-2.0-only */
/* Which part of a profile is shown, and how its frames are named. A view changes no data. */
#ifndef FLAME_PROFILE_VIEW_H
#define FLAME_PROFILE_VIEW_H

#include "base/error.h"
#include "profile/profile.h"

#define VIEW_MAX_ROOTS 8

enum root_kind {
	ROOT_COMM,
	ROOT_PID,
	ROOT_TID,
	ROOT_LABEL,
};

struct root {
	enum root_kind kind;
	const char *label; /* for ROOT_LABEL, the key: LABEL_CPU, LABEL_FILE or "field:NAME" */
};

/* The strings are the caller's. */
struct view {
	const char *event; /* NULL for the first that has samples */
	const char *weight; /* "samples", or an event's measure; NULL for the period */
	struct root roots[VIEW_MAX_ROOTS]; /* outermost first */
	u32 nr_roots;
	bool no_inline;
	bool srcline;
	bool addrs;
	bool no_normalize; /* of a comparison */
};

/* The id of the event that @view shows, or a negative errno and a list of the choices. */
int view__event(const struct view *view, const struct profile *profile, struct error *error);

/* The same for a format that holds one event: adds a notice of those that it leaves out. */
int view__only_event(const struct view *view, struct profile *profile, struct error *error);

/* Removes the notices of @kind, such as those that were about the view an SVG had. */
void view__drop_notices(struct profile *profile, const char *kind);

/* Adds a notice for each root that samples of @event have no label for. Returns 0 or -ENOMEM. */
int view__notice_roots(const struct view *view, struct profile *profile, event_id event);

/* Whether two names are of one event, whatever their modifiers and PMU. */
bool view__alike_events(const char *a, const char *b);

static inline bool view__counts_samples(const struct view *view)
{
	return view->weight && !strcmp(view->weight, "samples");
}

#endif
