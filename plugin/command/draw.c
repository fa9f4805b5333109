// SPDX-License-Identifier: GPL-2.0-only
#include "command/draw.h"

#include "command/interruption.h"
#include "command/mixture.h"
#include "command/source.h"
#include "common/message.h"
#include "common/progress.h"
#include "profile/merge.h"

static int out_of_memory(void)
{
	message("out of memory");
	return EXIT_FAILURE;
}

/* Adds @source to the sum of @mixture, and frees what only that took. */
static int merge(struct source *source, struct options *options, struct mixture *mixture)
{
	struct profile *profile = mixture->sum;
	struct profile one CLEANUP(profile__exit) = {};
	const char *key = options__by_label(options, LABEL_FILE) ? LABEL_FILE : NULL;
	int status = profile__init(&one) ? out_of_memory() : source__read(source, options, &one);

	if (status)
		return status;
	if (!one.totals.nr && options->command.inputs.nr > 1 && !options->quiet)
		message("%s has no samples", source->name);
	/* An SVG of several files, read alone, still tells those apart. */
	if (options->command.inputs.nr == 1 && one.totals.nr &&
	    profile__label(&one, one.totals.at[0].labels, LABEL_FILE))
		key = NULL;

	struct error error = {};
	int err = mixture__admit(mixture, &one, source->name, &error);

	if (err) {
		message("%s", error__message(&error, err));
		return EXIT_FAILURE;
	}
	/* An order of lines cannot be made coarser. */
	if (one.timeline.untimed)
		profile->timeline.budget = INT32_MAX;
	return profile__merge(profile, &one, key, source->name) ? out_of_memory() : 0;
}

/* Reads @first, which is open, and the inputs after it. */
static int gather(struct source *first, struct options *options, struct profile *profile)
{
	const pattern_list *inputs = &options->command.inputs;

	/* Merging also labels a profile, and fits its timeline to a budget. */
	if (inputs->nr == 1 && !options__by_label(options, LABEL_FILE) &&
	    options->timeline == TIMELINE_DEFAULT_BUDGET)
		return source__read(first, options, profile);
	profile->timeline.budget = options->timeline;

	struct mixture mixture = { .options = options, .sum = profile };
	int status = merge(first, options, &mixture);

	for (u32 i = 1; i < inputs->nr && !status; i++) {
		struct source source CLEANUP(source__close) = { .fd = -1 };

		if (interruption__happened())
			return profile__set(profile, &profile->facts, FACT_PARTIAL,
					    "interrupted before the last input") < 0 ?
				       out_of_memory() :
				       0;
		progress__show("input %u of %u", i + 1, inputs->nr);
		status = source__open(&source, inputs->at[i], options) ?:
				 merge(&source, options, &mixture);
	}
	return status;
}

/* Whether flame.so can do it all, which saves handing the profile over. */
static bool is_direct(const struct source *first, const struct options *options)
{
	/* Under sudo it would leave a file that belongs to root. */
	return first->is_recording && options->command.inputs.nr == 1 && !options->diff.baseline &&
	       !options__by_label(options, LABEL_FILE) && !options->command.root;
}

int draw(struct options *options, struct delivery *delivery)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct source first CLEANUP(source__close) = { .fd = -1 };
	int status = source__open(&first, options->command.inputs.at[0], options);

	if (status)
		return status;
	if (!first.is_recording && !first.start_size && options->command.inputs.nr == 1) {
		message("no samples to draw: %s is empty", first.name);
		return EXIT_FAILURE;
	}
	if (profile__init(&profile))
		return out_of_memory();
	if (!options->quiet)
		progress__start();
	interruption__catch();

	bool direct = is_direct(&first, options);

	status = direct ? source__draw(&first, options) : gather(&first, options, &profile);
	interruption__release();
	return status || direct ? status : delivery__write(delivery, &profile);
}

int draw__read_baseline(struct options *options, struct delivery *delivery)
{
	struct source source CLEANUP(source__close) = { .fd = -1 };
	struct command_options *command = &options->command;
	const char *pids = command->pids, *tids = command->tids, *time = command->time;

	if (!options->diff.baseline)
		return 0;
	if (!options->quiet)
		progress__start();
	/* Ids and the clock belong to the newer run. */
	command->pids = command->tids = NULL;
	if (time && !strchr(time, '%'))
		command->time = NULL;

	int status = source__open(&source, options->diff.baseline, options) ?:
			     source__read(&source, options, delivery__baseline(delivery));

	command->pids = pids;
	command->tids = tids;
	command->time = time;
	return status;
}
