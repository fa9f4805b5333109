/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's events (evsels): what each is, and which events of the profile it feeds. */
#ifndef FLAME_FOLD_SOURCES_H
#define FLAME_FOLD_SOURCES_H

#include "fold/event_names.h"
#include "fold/tally.h"
#include "perfdata/tracepoints.h"
#include "profile/view.h"

#define MEASURE_LATENCY "latency"

enum evsel_kind {
	EVSEL_OTHER,
	EVSEL_CLOCK,
	EVSEL_CONTEXT_SWITCHES,
	EVSEL_SCHED_SWITCH,
	EVSEL_SCHED_WAKING, /* only for --wakers */
	EVSEL_OFFCPU_TIME,
};

/* The ways in which a sample is weighed. */
enum measure {
	BY_PERIOD,
	BY_LATENCY,
	BY_FIELD,
	NR_MEASURES,
};

struct evsel {
	const char *name;
	enum evsel_kind kind;
	u64 rank; /* its place in the recording, from 1 */
	struct callchain_param callchain;
	struct tep_format_field *weight_field;
	struct tep_format_field *root_fields[VIEW_MAX_ROOTS]; /* by the view's root */
	/* Of sched_switch, for off-CPU time. */
	struct tep_format_field *prev_pid, *prev_state, *next_pid;
	/* Of sched_waking. */
	struct tep_format_field *woken_pid, *common_pid, *common_flags;
	bool has_events;
	int events[NR_MEASURES]; /* -1 where the measure does not apply */
};

struct known_evsel {
	const struct perf_event_attr *attr; /* perf's, which stands for the event */
	struct evsel *evsel;
};

struct evlist {
	struct tally *tally;
	const struct header *header;
	const struct view *view;
	bool times_waits, finds_wakers;
	struct tracepoints tracepoints;
	TABLE(struct known_evsel) known;
	struct known_evsel last;
	struct event_names names;
	struct arena arena;
};

/* The arguments stay the caller's. The last two have the scheduler's fields looked for. */
void evlist__init(struct evlist *evlist, struct tally *tally, const struct header *header,
		  const struct view *view, bool times_waits, bool finds_wakers);

struct evsel *evlist__add(struct evlist *evlist, const struct sample *sample);

/* NULL when out of memory. */
static inline struct evsel *evlist__find(struct evlist *evlist, const struct sample *sample)
{
	return likely(sample->attr == evlist->last.attr) ? evlist->last.evsel :
							   evlist__add(evlist, sample);
}

/* Fills in ->events, at the first sample that counts. Returns 0 or -ENOMEM. */
int evlist__add_events(struct evlist *evlist, struct evsel *evsel);

/* Whether the fields that the options name exist. */
int evlist__check_fields(struct evlist *evlist, struct error *error);

/* The name of an event before @rank whose samples perf's filters have all dropped, or NULL. */
const char *evlist__left_out_before(const struct evlist *evlist, u64 rank);

/* Sets FACT_UNSAMPLED, if there is such an event. Returns 0 or -ENOMEM. */
int evlist__describe(const struct evlist *evlist, struct profile *profile);

/* Safe on all zeros. */
void evlist__exit(struct evlist *evlist);

#endif
