// SPDX-License-Identifier: GPL-2.0-only
#include "sources.h"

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

static enum source_kind kind_of(const struct perf_event_attr *attr, const char *name)
{
	if (attr->type == PERF_TYPE_TRACEPOINT)
		return perf_names__is_event(name, "sched:sched_switch") ? SOURCE_SCHED_SWITCH :
									  SOURCE_OTHER;
	if (attr->type != PERF_TYPE_SOFTWARE)
		return SOURCE_OTHER;
	if (perf_names__is_event(name, "offcpu-time"))
		return SOURCE_OFFCPU_TIME;
	if (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES)
		return SOURCE_CONTEXT_SWITCHES;
	/* With a frequency and no period in the samples, perf gives the frequency as the period. */
	if (attr->freq && !(attr->sample_type & PERF_SAMPLE_PERIOD))
		return SOURCE_OTHER;
	return attr->config == PERF_COUNT_SW_CPU_CLOCK || attr->config == PERF_COUNT_SW_TASK_CLOCK ?
		       SOURCE_CLOCK :
		       SOURCE_OTHER;
}

/* On a live pipe the kernel's ids give the order, since perf opens its events in turn. */
static u64 rank_of(const struct recording *recording, const struct perf_dlfilter_sample *sample)
{
	if (recording__is_live(recording))
		return sample->id;

	int index = recording__event_of(recording, sample->id);

	return index < 0 ? UINT64_MAX : (u64)index + 1;
}

static void find_fields(struct sources *sources, struct source *source)
{
	const struct options *options = sources->options;
	const struct view *view = &options->view;
	bool switches = source->kind == SOURCE_SCHED_SWITCH && (options->off_cpu || options->wall);
	bool needed = switches || weight_field(view);

	for (u32 i = 0; i < view->nr_roots; i++)
		needed |= !!root_field(&view->roots[i]);
	if (!needed)
		return;

	struct tep_event *format = tracepoints__format(&sources->tracepoints,
						       source->recipe.attr.config, source->name);

	if (weight_field(view))
		source->weight_field = tracepoints__field(format, view->weight, true);
	for (u32 i = 0; i < view->nr_roots; i++) {
		const char *name = root_field(&view->roots[i]);

		source->root_fields[i] = name ? tracepoints__field(format, name, false) : NULL;
	}
	if (switches) {
		source->prev_pid = tracepoints__field(format, "prev_pid", true);
		source->prev_state = tracepoints__field(format, "prev_state", true);
		source->next_pid = tracepoints__field(format, "next_pid", true);
	}
}

struct source *sources__add(struct sources *sources, const struct perf_event_attr *attr,
			    const struct perf_dlfilter_sample *sample)
{
	struct known_source key = { .attr = attr };
	int id = table__intern(&sources->known, &key, sizeof(uintptr_t));

	if (id < 0)
		return NULL;
	if (!sources->known.at[id].source) {
		struct source *source = arena__alloc(&sources->arena, sizeof(*source));
		const char *name =
			arena__string(&sources->arena, sample->event, strlen(sample->event));

		if (!source || !name)
			return NULL;
		*source = (struct source){ name, kind_of(attr, name),
					   .rank = rank_of(sources->recording, sample) };
		stack_recipe__init(&source->recipe, attr);
		if (attr->type == PERF_TYPE_TRACEPOINT)
			find_fields(sources, source);
		if (sources->tracepoints.out_of_memory)
			return NULL;
		sources->known.at[id].source = source;
	}
	sources->last = sources->known.at[id];
	return sources->last.source;
}

static const char *period_unit(const struct source *source)
{
	const struct perf_event_attr *attr = &source->recipe.attr;

	if (source->kind == SOURCE_CLOCK || source->kind == SOURCE_OFFCPU_TIME)
		return UNIT_NANOSECONDS;
	/* The upper half names a hybrid CPU's PMU. */
	if (attr->type == PERF_TYPE_HARDWARE && (u32)attr->config == PERF_COUNT_HW_CPU_CYCLES)
		return "cycles";
	return "events";
}

/* An event keeps the name of its kind of core for as long as no other kind has joined it. */
static int add_event(struct sources *sources, const struct source *source, const char *name,
		     const char *measure, const char *unit, bool own_name)
{
	struct tally *tally = sources->tally;
	struct profile *profile = tally->profile;
	u32 nr_before = tally->events.nr;

	/* Another kind of core may be described differently, and still count the same thing. */
	for (u32 i = 0; i < nr_before; i++) {
		const struct event *event = &profile->events.at[i];

		if (!strcmp(profile__text(profile, event->name), name) &&
		    !strcmp(profile__text(profile, event->measure), measure))
			unit = profile__text(profile, event->unit);
	}

	int id = tally__event(tally, name, measure, unit, source->rank, &source->recipe);
	int sole_name =
		id == (int)nr_before && own_name ? profile__string(profile, source->name) : 0;

	if (id < 0 || sole_name < 0)
		return -ENOMEM;
	tally->events.at[id].sole_name = sole_name;
	return id;
}

int sources__add_events(struct sources *sources, struct source *source)
{
	bool hybrid = false;
	const char *name = event_names__claim(&sources->names, source->name, &hybrid);
	const char *field = sources->options->view.weight;
	bool has_latency = source->recipe.attr.sample_type & LATENCY_BITS;
	const struct {
		const char *measure, *unit;
	} measures[NR_MEASURES] = {
		[BY_PERIOD] = { MEASURE_PERIOD, period_unit(source) },
		[BY_LATENCY] = { has_latency && !source->weight_field ? MEASURE_LATENCY : NULL,
				 "cycles" },
		[BY_FIELD] = { source->weight_field ? field : NULL,
			       field && strstr(field, "bytes") ? "bytes" : field },
	};

	if (!name)
		return -ENOMEM;
	for (int i = 0; i < NR_MEASURES; i++) {
		source->events[i] = -1;
		if (!measures[i].measure)
			continue;
		source->events[i] = add_event(sources, source, name, measures[i].measure,
					      measures[i].unit, hybrid);
		if (source->events[i] < 0)
			return -ENOMEM;
	}
	source->has_events = true;
	return 0;
}

static int check_field(struct sources *sources, const char *name, bool number, struct error *error)
{
	array__for_each(event, &sources->recording->events) {
		if (event->type == PERF_TYPE_TRACEPOINT)
			tracepoints__format(&sources->tracepoints, event->config, "");
	}
	return tracepoints__require(&sources->tracepoints, name, number, error);
}

/* A tracepoint may have a field of that name too. A live pipe shows it only with the event. */
static int check_latency(struct sources *sources, struct error *error)
{
	array__for_each(event, &sources->recording->events) {
		if (event->sample_type & LATENCY_BITS)
			return 0;
	}
	if (recording__is_live(sources->recording) ||
	    !check_field(sources, MEASURE_LATENCY, true, error))
		return 0;
	return error__set(
		error, -EINVAL,
		"the samples have no latency; record with: perf mem record, or perf record -W");
}

int sources__check_fields(struct sources *sources, struct error *error)
{
	const struct view *view = &sources->options->view;
	const char *weight = weight_field(view);

	if (weight && (strcmp(weight, MEASURE_LATENCY) ? check_field(sources, weight, true, error) :
							 check_latency(sources, error)))
		return -EINVAL;
	for (u32 i = 0; i < view->nr_roots; i++) {
		const char *name = root_field(&view->roots[i]);

		if (name && check_field(sources, name, false, error))
			return -EINVAL;
	}
	return 0;
}

/* As one kind of core does with another. */
static bool shares_an_event(const struct sources *sources, const struct source *source)
{
	array__for_each(known, &sources->known) {
		if (known->source && known->source->has_events &&
		    view__alike_events(known->source->name, source->name))
			return true;
	}
	return false;
}

const char *sources__left_out_before(const struct sources *sources, u64 rank)
{
	array__for_each(known, &sources->known) {
		const struct source *source = known->source;

		if (source && !source->has_events && source->rank < rank &&
		    !shares_an_event(sources, source))
			return source->name;
	}
	return NULL;
}

void sources__exit(struct sources *sources)
{
	tracepoints__exit(&sources->tracepoints);
	table__exit(&sources->known);
	event_names__exit(&sources->names);
	arena__exit(&sources->arena);
}
