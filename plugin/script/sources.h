/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's events, as sources of samples: what each is, and which events of the profile it feeds. */
#ifndef FLAME_SCRIPT_SOURCES_H
#define FLAME_SCRIPT_SOURCES_H

#include "event_names.h"
#include "options.h"
#include "tally.h"
#include "tracepoints.h"

#define MEASURE_LATENCY "latency"

enum source_kind {
	SOURCE_OTHER,
	SOURCE_CLOCK,
	SOURCE_CONTEXT_SWITCHES,
	SOURCE_SCHED_SWITCH,
	SOURCE_OFFCPU_TIME,
};

/* The ways in which a sample is weighed. */
enum measure {
	BY_PERIOD,
	BY_LATENCY,
	BY_FIELD,
	NR_MEASURES,
};

struct source {
	const char *name;
	enum source_kind kind;
	u64 rank;
	struct stack_recipe recipe;
	struct tep_format_field *weight_field;
	struct tep_format_field *root_fields[VIEW_MAX_ROOTS]; /* by the view's root */
	/* Of sched_switch, for off-CPU time. */
	struct tep_format_field *prev_pid, *prev_state, *next_pid;
	bool has_events;
	int events[NR_MEASURES]; /* -1 where the measure does not apply */
};

struct known_source {
	const struct perf_event_attr *attr; /* perf's, which stands for the event */
	struct source *source;
};

/* Set the first three members, and ->tracepoints.recording; leave the rest zero. */
struct sources {
	const struct options *options;
	const struct recording *recording;
	struct tally *tally;
	struct tracepoints tracepoints;
	TABLE(struct known_source) known;
	struct known_source last;
	struct event_names names;
	struct arena arena;
};

struct source *sources__add(struct sources *sources, const struct perf_event_attr *attr,
			    const struct perf_dlfilter_sample *sample);

/* NULL when out of memory. */
static inline struct source *sources__find(struct sources *sources,
					   const struct perf_dlfilter_sample *sample, void *ctx)
{
	const struct perf_event_attr *attr = perf_dlfilter_fns.attr(ctx);

	return likely(attr == sources->last.attr) ? sources->last.source :
						    sources__add(sources, attr, sample);
}

/* Fills in ->events, at the first sample that counts. Returns 0 or -ENOMEM. */
int sources__add_events(struct sources *sources, struct source *source);

/* Whether the fields that the options name exist; on a live pipe, among the sources so far. */
int sources__check_fields(struct sources *sources, struct error *error);

/* The name of an event before @rank whose samples perf's filters have all dropped, or NULL. */
const char *sources__left_out_before(const struct sources *sources, u64 rank);

void sources__exit(struct sources *sources);

#endif
