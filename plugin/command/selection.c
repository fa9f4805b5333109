// SPDX-License-Identifier: GPL-2.0-only
#include "command/selection.h"

#include <stdio.h>

#include "base/outbuf.h"

#define DROPPED UINT32_MAX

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

static int check(const struct command_options *command, const char *name,
		 const struct profile *profile, struct error *error)
{
	bool has_pids = false;

	if (profile->threads.nr == 1)
		return error__set(
			error, -EINVAL,
			"%s has no threads for --pid, --tid or -c (--comms) to select. Did you mean --focus, or --colors?",
			name);
	array__for_each(thread, &profile->threads)
		has_pids |= thread->pid > 0;
	if (command->pids && !has_pids)
		return error__set(
			error, -EINVAL,
			"%s has no process ids. Use --tid, or make it with perf script -F +pid",
			name);
	return 0;
}

/* With no sample of event @shown left, the view moves on to another one. */
static int notice_event(const char *name, struct profile *profile, event_id shown)
{
	struct outbuf cause CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	array__for_each(total, &profile->totals) {
		if (total->event == shown)
			return 0;
	}
	outbuf__printf(&cause, "The chosen threads of %s have no samples of %s", name,
		       profile__text(profile, profile->events.at[shown].name));
	if (!outbuf__string(&cause) ||
	    profile__notice(profile, "selection", 0, 0, cause.data,
			    profile->totals.nr ? "Choose another event with --event." :
						 "Check --pid, --tid and --comms.") < 0)
		return -ENOMEM;
	return 0;
}

int selection__apply(const struct options *options, const char *name, struct profile *profile,
		     struct error *error)
{
	const struct command_options *command = &options->command;
	struct timeline *timeline = &profile->timeline;
	ARRAY(total_id) new_ids = {};
	u32 nr_totals = 0, nr_moments = 0;

	if (!profile->totals.nr || (!command->pids && !command->tids && !command->comms))
		return 0;

	int shown = view__event(&(struct view){}, profile, error);
	int err = shown < 0 ? shown : check(command, name, profile, error);

	if (err || array__resize(&new_ids, profile->totals.nr))
		return err ?: -ENOMEM;
	for (u32 id = 0; id < new_ids.nr; id++) {
		const struct thread *thread = &profile->threads.at[profile->totals.at[id].thread];
		bool kept = has_id(command->pids, thread->pid) &&
			    has_id(command->tids, thread->tid) &&
			    has_name(command->comms, profile__text(profile, thread->name));

		new_ids.at[id] = kept ? nr_totals : DROPPED;
		if (kept)
			profile->totals.at[nr_totals++] = profile->totals.at[id];
	}
	array__for_each(moment, &timeline->moments) {
		moment->total = new_ids.at[moment->total];
		if (moment->total != DROPPED)
			timeline->moments.at[nr_moments++] = *moment;
	}
	profile->totals.nr = nr_totals;
	timeline->moments.nr = nr_moments;
	table__unhash(&profile->totals);
	array__exit(&new_ids);
	return options->view.event ? 0 : notice_event(name, profile, shown);
}
