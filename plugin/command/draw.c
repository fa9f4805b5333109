// SPDX-License-Identifier: GPL-2.0-only
#include "command/draw.h"

#include "command/interruption.h"
#include "command/mixture.h"
#include "command/source.h"
#include "common/message.h"
#include "common/progress.h"

static int out_of_memory(void)
{
	message("out of memory");
	return EXIT_FAILURE;
}

/* Adds @source to the sum of @mixture, and frees what only that took. */
static int merge(struct source *source, bool is_alone, struct mixture *mixture)
{
	const struct options *options = mixture->options;
	struct profile one CLEANUP(profile__exit) = {};
	const char *key = options__by_label(options, LABEL_FILE) ? LABEL_FILE : NULL;
	int status = profile__init(&one) ? out_of_memory() : source__read(source, &one);

	if (status)
		return status;
	if (!one.totals.nr && !is_alone && !options->quiet)
		message("%s has no samples", source->name);
	/* An SVG of several files, read alone, still tells those apart. */
	if (is_alone && one.totals.nr && profile__label(&one, one.totals.at[0].labels, LABEL_FILE))
		key = NULL;

	struct error error = {};
	int err = mixture__add(mixture, &one, key, source->name, &error);

	if (err)
		message("%s", error__message(&error, err));
	return err ? EXIT_FAILURE : 0;
}

/* Reads @first, which is open, and the inputs after it. */
static int gather(struct source *first, const struct inputs *inputs, const struct options *options,
		  struct profile *profile)
{
	struct mixture mixture CLEANUP(mixture__exit) = {};

	/* Merging also labels a profile, and fits its timeline to a budget. */
	if (inputs->nr == 1 && !options__by_label(options, LABEL_FILE) &&
	    options->timeline == TIMELINE_DEFAULT_BUDGET)
		return source__read(first, profile);
	profile->timeline.budget = options->timeline;
	if (mixture__init(&mixture, options, profile))
		return out_of_memory();

	int status = merge(first, inputs->nr == 1, &mixture);

	for (u32 i = 1; i < inputs->nr && !status; i++) {
		struct source source CLEANUP(source__close) = { .fd = -1 };

		if (interruption__happened())
			return profile__set(profile, &profile->facts, FACT_PARTIAL,
					    "interrupted before the last input") < 0 ?
				       out_of_memory() :
				       0;
		progress__show("input %u of %u", i + 1, inputs->nr);
		status = source__open(&source, inputs->paths[i], options, &inputs->selection) ?:
				 merge(&source, false, &mixture);
	}
	return status;
}

int draw(const struct inputs *inputs, const struct options *options,
	 const struct delivery *delivery)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct source first CLEANUP(source__close) = { .fd = -1 };
	int status = source__open(&first, inputs->paths[0], options, &inputs->selection);

	if (status)
		return status;
	if (!first.is_recording && !first.start_size && inputs->nr == 1) {
		message("no samples to draw: %s is empty", first.name);
		return EXIT_FAILURE;
	}
	if (profile__init(&profile))
		return out_of_memory();
	if (!options->quiet)
		progress__start();
	interruption__catch();
	status = gather(&first, inputs, options, &profile);
	interruption__release();
	status = status ?: delivery__write(delivery, &profile, delivery__path(delivery));
	/* A recording that is drawn alone ends as it does in perf script. */
	return first.perf_status && inputs->nr == 1 && !options->diff.baseline ? first.perf_status :
										 status;
}

int draw__read_baseline(const struct options *options, struct delivery *delivery)
{
	struct source source CLEANUP(source__close) = { .fd = -1 };
	struct selection selection = options->command.selection;

	if (!options->diff.baseline)
		return 0;
	if (!options->quiet)
		progress__start();
	/* Ids and the clock belong to the newer run. */
	selection.pids = selection.tids = NULL;
	if (selection.time && !strchr(selection.time, '%'))
		selection.time = NULL;
	return source__open(&source, options->diff.baseline, options, &selection) ?:
		       source__read(&source, delivery__baseline(delivery));
}
