// SPDX-License-Identifier: GPL-2.0-only
#include "command/selection.h"

#include <stdio.h>

#include "profile/rebuild.h"

/* No @list holds everything. */
static bool has_name(const char *list, const char *name)
{
	if (!list)
		return true;
	for (;; list++) {
		size_t length = strcspn(list, ",");

		if (length == strlen(name) && !strncmp(list, name, length))
			return true;
		list += length;
		if (!*list)
			return false;
	}
}

static bool has_id(const char *list, s32 id)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", id);
	return has_name(list, text);
}

static int check(const struct selection *selection, const char *name, const struct profile *profile,
		 struct error *error)
{
	bool has_pids = false;

	if (profile->threads.nr == 1)
		return error__set(
			error, -EINVAL,
			"%s has no threads for --pid, --tid or -c (--comms) to select. Did you mean --focus, or --colors?",
			name);
	array__for_each(thread, &profile->threads)
		has_pids |= thread->pid > 0;
	if (selection->pids && !has_pids)
		return error__set(
			error, -EINVAL,
			"%s has no process ids. Use --tid, or make it with perf script -F +pid",
			name);
	return 0;
}

/* With no sample of event @shown left, the view moves on to another one. */
static int notice_event(const char *name, struct profile *profile, event_id shown)
{
	array__for_each(total, &profile->totals) {
		if (total->event == shown)
			return 0;
	}
	return profile__noticef(profile, "selection", 0, 0,
				profile->totals.nr ? "Choose another event with --event." :
						     "Check --pid, --tid and --comms.",
				"The chosen threads of %s have no samples of %s", name,
				profile__text(profile, profile->events.at[shown].name));
}

int selection__apply(const struct selection *selection, const char *name, const char *event,
		     struct profile *profile, struct error *error)
{
	if (!profile->totals.nr || (!selection->pids && !selection->tids && !selection->comms))
		return 0;

	int shown = view__event(&(struct view){}, profile, error);
	int err = shown < 0 ? shown : check(selection, name, profile, error);

	if (err)
		return err;
	array__for_each(total, &profile->totals) {
		const struct thread *thread = &profile->threads.at[total->thread];

		if (!has_id(selection->pids, thread->pid) ||
		    !has_id(selection->tids, thread->tid) ||
		    !has_name(selection->comms, profile__text(profile, thread->name)))
			total->stack = STACK_DROPPED;
	}
	if (profile__rebuild(profile))
		return -ENOMEM;
	return event ? 0 : notice_event(name, profile, shown);
}
