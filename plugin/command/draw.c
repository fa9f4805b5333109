// SPDX-License-Identifier: GPL-2.0-only
#include "command/draw.h"

#include "command/interruption.h"
#include "command/live.h"
#include "command/mixture.h"
#include "command/source.h"
#include "common/message.h"
#include "common/progress.h"

static int out_of_memory(void)
{
	message("out of memory");
	return EXIT_FAILURE;
}

/* Prints @err, if it is one, and returns the exit status. */
static int report(int err, const struct error *error)
{
	if (err)
		message("%s", error__message(error, err));
	return err ? EXIT_FAILURE : 0;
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

	return report(mixture__add(mixture, &one, key, source->name, &error), &error);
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

int draw(const struct inputs *inputs, const struct options *options, struct series *series)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct source first CLEANUP(source__close) = { .fd = -1 };
	int status = 0;

	if (inputs->live)
		source__init_live(&first, inputs->live, options, &inputs->selection);
	else
		status = source__open(&first, inputs->paths[0], options, &inputs->selection);
	if (status)
		return status;
	if (!first.is_recording && !first.start_size && inputs->nr == 1) {
		message("no samples to draw: %s is empty", first.name);
		return EXIT_FAILURE;
	}
	first.series = series;
	if (!options->quiet)
		progress__start();
	interruption__catch();
	status = profile__init(&profile) ? out_of_memory() :
					   gather(&first, inputs, options, &profile);
	source__close(&first);
	if (inputs->live)
		live__wait(inputs->live);
	interruption__release();
	if (!status && inputs->partial &&
	    profile__set(&profile, &profile.facts, FACT_PARTIAL, inputs->partial) < 0)
		status = out_of_memory();

	int delivered = series__finish(series, status ? NULL : &profile, first.date);

	status = status ?: delivered;
	/* A recording that is drawn alone ends as it does in perf script. */
	return first.perf_status && inputs->nr == 1 &&
			       (inputs->live || !options->diff.baselines.nr) ?
		       first.perf_status :
		       status;
}

static int read_baseline(const char *path, const struct options *options, struct delivery *delivery)
{
	struct source source CLEANUP(source__close) = { .fd = -1 };
	struct profile run CLEANUP(profile__exit) = {};
	struct selection selection = options->command.selection;
	struct error error = {};

	/* Ids and the clock belong to the newer run. */
	selection.pids = selection.tids = NULL;
	if (selection.time && !strchr(selection.time, '%'))
		selection.time = NULL;

	int status = profile__init(&run) ? out_of_memory() :
					   source__open(&source, path, options, &selection);

	if (status)
		return status;
	interruption__catch();
	status = source__read(&source, &run);

	bool interrupted = interruption__happened();

	interruption__release();
	if (interrupted)
		return report(
			error__set(&error, -EINTR, "interrupted while reading %s", source.name),
			&error);
	return status ?: report(delivery__add_baseline(delivery, &run, &error), &error);
}

int draw__read_baselines(const struct options *options, struct delivery *delivery)
{
	int status = 0;

	if (options->diff.baselines.nr && !options->quiet)
		progress__start();
	array__for_each(path, &options->diff.baselines)
		status = status ?: read_baseline(*path, options, delivery);
	return status;
}
