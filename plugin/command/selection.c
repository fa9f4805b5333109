// SPDX-License-Identifier: GPL-2.0-only
#include "command/selection.h"

#include <stdio.h>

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

int selection__apply(const struct command_options *command, const char *name,
		     struct profile *profile, struct error *error)
{
	struct timeline *timeline = &profile->timeline;
	ARRAY(total_id) new_ids = {};
	u32 nr_totals = 0, nr_moments = 0;

	if (!profile->totals.nr || (!command->pids && !command->tids && !command->comms))
		return 0;

	int err =
		check(command, name, profile, error) ?: array__resize(&new_ids, profile->totals.nr);

	if (err)
		return err;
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
	return 0;
}
