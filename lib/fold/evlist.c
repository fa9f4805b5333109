// SPDX-License-Identifier: GPL-2.0-only
#include "fold/evlist.h"

#include "input/perf_names.h"

#define SAMPLE_WEIGHT_STRUCT (1U << 24) /* from Linux 5.12 */
#define LATENCY_BITS (PERF_SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT)

/* The field that --weight names, or NULL. */
static const char *weight_field(const struct view *view)
{
	if (!view->weight || !strcmp(view->weight, "samples") ||
	    !strcmp(view->weight, MEASURE_PERIOD))
		return NULL;
	return view->weight;
}

static const char *root_field(const struct root *root)
{
	if (root->kind != ROOT_LABEL || strncmp(root->label, LABEL_FIELD, strlen(LABEL_FIELD)) != 0)
		return NULL;
	return root->label + strlen(LABEL_FIELD);
}

static enum evsel_kind kind_of(const struct perf_event_attr *attr, const char *name)
{
	if (attr->type == PERF_TYPE_TRACEPOINT)
		return perf_names__is_event(name, "sched:sched_switch") ? EVSEL_SCHED_SWITCH :
									  EVSEL_OTHER;
	if (attr->type != PERF_TYPE_SOFTWARE)
		return EVSEL_OTHER;
	if (perf_names__is_event(name, "offcpu-time"))
		return EVSEL_OFFCPU_TIME;
	if (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES)
		return EVSEL_CONTEXT_SWITCHES;
	/* With a frequency and no period in the samples, perf gives the frequency as the period. */
	if (attr->freq && !(attr->sample_type & PERF_SAMPLE_PERIOD))
		return EVSEL_OTHER;
	return attr->config == PERF_COUNT_SW_CPU_CLOCK || attr->config == PERF_COUNT_SW_TASK_CLOCK ?
		       EVSEL_CLOCK :
		       EVSEL_OTHER;
}

static u64 rank_of(const struct header *header, const struct sample *sample)
{
	int index = header__find_id(header, sample->id);

	return index < 0 ? UINT64_MAX : (u64)index + 1;
}

static void find_fields(struct evlist *evlist, struct evsel *evsel)
{
	const struct view *view = evlist->view;
	bool switches = evsel->kind == EVSEL_SCHED_SWITCH && evlist->times_waits;
	bool wakes =
		evlist->finds_wakers && perf_names__is_event(evsel->name, "sched:sched_waking");
	bool needed = switches || wakes || weight_field(view);

	for (u32 i = 0; i < view->nr_roots; i++)
		needed |= !!root_field(&view->roots[i]);
	if (!needed)
		return;

	struct tep_event *format =
		tracepoints__format(&evlist->tracepoints, evsel->callchain.attr.config);

	if (weight_field(view))
		evsel->weight_field = tracepoints__field(format, view->weight, true);
	for (u32 i = 0; i < view->nr_roots; i++) {
		const char *name = root_field(&view->roots[i]);

		evsel->root_fields[i] = name ? tracepoints__field(format, name, false) : NULL;
	}
	if (switches) {
		evsel->prev_pid = tracepoints__field(format, "prev_pid", true);
		evsel->prev_state = tracepoints__field(format, "prev_state", true);
		evsel->next_pid = tracepoints__field(format, "next_pid", true);
	}
	if (wakes) {
		evsel->woken_pid = tracepoints__field(format, "pid", true);
		evsel->common_pid = tracepoints__field(format, "common_pid", true);
		evsel->common_flags = tracepoints__field(format, "common_flags", true);
		if (evsel->woken_pid && evsel->common_pid && evsel->common_flags)
			evsel->kind = EVSEL_SCHED_WAKING;
	}
}

void evlist__init(struct evlist *evlist, struct tally *tally, const struct header *header,
		  const struct view *view, bool times_waits, bool finds_wakers)
{
	*evlist = (struct evlist){ tally, header, view, times_waits, .finds_wakers = finds_wakers };
	tracepoints__init(&evlist->tracepoints, header);
}

struct evsel *evlist__add(struct evlist *evlist, const struct sample *sample)
{
	const struct perf_event_attr *attr = sample->attr;
	struct known_evsel key = { .attr = attr };
	int id = table__intern(&evlist->known, &key, sizeof(uintptr_t));

	if (id < 0)
		return NULL;
	if (!evlist->known.at[id].evsel) {
		struct evsel *evsel = arena__alloc(&evlist->arena, sizeof(*evsel));
		const char *name =
			arena__string(&evlist->arena, sample->event, strlen(sample->event));

		if (!evsel || !name)
			return NULL;
		*evsel = (struct evsel){ name, kind_of(attr, name),
					 .rank = rank_of(evlist->header, sample) };
		callchain_param__init(&evsel->callchain, attr);
		if (attr->type == PERF_TYPE_TRACEPOINT)
			find_fields(evlist, evsel);
		if (evlist->tracepoints.out_of_memory)
			return NULL;
		evlist->known.at[id].evsel = evsel;
	}
	evlist->last = evlist->known.at[id];
	return evlist->last.evsel;
}

static const char *period_unit(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->callchain.attr;

	if (evsel->kind == EVSEL_CLOCK || evsel->kind == EVSEL_OFFCPU_TIME)
		return UNIT_NANOSECONDS;
	/* The upper half names a hybrid CPU's PMU. */
	if (attr->type == PERF_TYPE_HARDWARE && (u32)attr->config == PERF_COUNT_HW_CPU_CYCLES)
		return "cycles";
	return "events";
}

static int note_precise(struct profile *profile, const char *name)
{
	struct outbuf list CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *known = profile__get(profile, &profile->facts, FACT_PRECISE);

	outbuf__printf(&list, "%s%s%s", known ?: "", known ? " " : "", name);
	if (!outbuf__string(&list))
		return -ENOMEM;
	return profile__set(profile, &profile->facts, FACT_PRECISE, list.data) < 0 ? -ENOMEM : 0;
}

int evlist__add_events(struct evlist *evlist, struct evsel *evsel)
{
	bool hybrid = false;
	const char *name = event_names__claim(&evlist->names, evsel->name, &hybrid);
	const char *field = evlist->view->weight;
	bool has_latency = evsel->callchain.attr.sample_type & LATENCY_BITS;
	const struct {
		const char *measure, *unit;
	} measures[NR_MEASURES] = {
		[BY_PERIOD] = { MEASURE_PERIOD, period_unit(evsel) },
		[BY_LATENCY] = { has_latency && !evsel->weight_field ? MEASURE_LATENCY : NULL,
				 "cycles" },
		[BY_FIELD] = { evsel->weight_field ? field : NULL,
			       field && strstr(field, "bytes") ? "bytes" : field },
	};

	if (!name ||
	    (evsel->callchain.attr.precise_ip && evsel->callchain.attr.type != PERF_TYPE_SOFTWARE &&
	     note_precise(evlist->tally->profile, name)))
		return -ENOMEM;
	for (int i = 0; i < NR_MEASURES; i++) {
		evsel->events[i] = -1;
		if (!measures[i].measure)
			continue;
		evsel->events[i] = tally__event(
			evlist->tally,
			&(struct event_spec){ name, measures[i].measure, measures[i].unit,
					      hybrid ? evsel->name : NULL, evsel->rank,
					      &evsel->callchain });
		if (evsel->events[i] < 0)
			return -ENOMEM;
	}
	evsel->has_events = true;
	return 0;
}

static int check_field(struct evlist *evlist, const char *name, bool number, struct error *error)
{
	array__for_each(event, &evlist->header->attrs) {
		if (event->type == PERF_TYPE_TRACEPOINT)
			tracepoints__format(&evlist->tracepoints, event->config);
	}
	return tracepoints__require(&evlist->tracepoints, name, number, error);
}

/* A tracepoint may have a field of that name too. */
static int check_latency(struct evlist *evlist, struct error *error)
{
	array__for_each(event, &evlist->header->attrs) {
		if (event->sample_type & LATENCY_BITS)
			return 0;
	}
	if (!check_field(evlist, MEASURE_LATENCY, true, error))
		return 0;
	return error__set(
		error, -EINVAL,
		"the samples have no latency; record with: perf mem record, or perf record -W");
}

int evlist__check_fields(struct evlist *evlist, struct error *error)
{
	const struct view *view = evlist->view;
	const char *weight = weight_field(view);

	if (weight && (strcmp(weight, MEASURE_LATENCY) ? check_field(evlist, weight, true, error) :
							 check_latency(evlist, error)))
		return -EINVAL;
	for (u32 i = 0; i < view->nr_roots; i++) {
		const char *name = root_field(&view->roots[i]);

		if (name && check_field(evlist, name, false, error))
			return -EINVAL;
	}
	return 0;
}

/* Whether an evsel that has samples counts the same thing, on another kind of core. */
static bool shares_an_event(const struct evlist *evlist, const struct evsel *evsel)
{
	array__for_each(known, &evlist->known) {
		if (known->evsel && known->evsel->has_events &&
		    view__alike_events(known->evsel->name, evsel->name))
			return true;
	}
	return false;
}

const char *evlist__left_out_before(const struct evlist *evlist, u64 rank)
{
	array__for_each(known, &evlist->known) {
		const struct evsel *evsel = known->evsel;

		if (evsel && !evsel->has_events && evsel->rank < rank &&
		    !shares_an_event(evlist, evsel))
			return evsel->name;
	}
	return NULL;
}

/* A sample with no id may be of any event. */
static bool may_be_sampled(const struct evlist *evlist, u64 rank)
{
	array__for_each(known, &evlist->known) {
		if (known->evsel &&
		    (known->evsel->rank == rank || known->evsel->rank == UINT64_MAX))
			return true;
	}
	return false;
}

int evlist__describe(const struct evlist *evlist, struct profile *profile)
{
	struct outbuf names CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct bytes events = evlist->header->features[FEATURE_EVENT_DESC];
	u32 nr = bytes__u32(&events), attr_size = bytes__u32(&events);

	/* The events that time waits are not the user's choice. */
	for (u64 rank = 1; !evlist->times_waits && !events.failed && rank <= nr; rank++) {
		bytes__take(&events, attr_size);

		u64 nr_ids = bytes__u32(&events);
		const char *name = bytes__sized_string(&events);

		bytes__take(&events, nr_ids * sizeof(u64));
		if (*name && !strstr(name, "dummy") && !may_be_sampled(evlist, rank))
			outbuf__printf(&names, "%s%s", names.length ? ", " : "", name);
	}

	const char *text = outbuf__string(&names);

	if (!text || (*text && profile__set(profile, &profile->facts, FACT_UNSAMPLED, text) < 0))
		return -ENOMEM;
	return 0;
}

void evlist__exit(struct evlist *evlist)
{
	tracepoints__exit(&evlist->tracepoints);
	table__exit(&evlist->known);
	event_names__exit(&evlist->names);
	arena__exit(&evlist->arena);
}
