// SPDX-License-Identifier: GPL-2.0-only
/* The "event" command. */
#include "synth.h"

static const struct {
	const char *name;
	u32 type, config;
} usual_events[] = {
	{ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	{ "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "dummy", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY },
	{ "offcpu-time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT },
	{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
};

static const struct {
	const char *name;
	u64 bit, branch_type;
} sample_fields[] = {
	{ "id", PERF_SAMPLE_IDENTIFIER, 0 },
	{ "ip", PERF_SAMPLE_IP, 0 },
	{ "tid", PERF_SAMPLE_TID, 0 },
	{ "time", PERF_SAMPLE_TIME, 0 },
	{ "cpu", PERF_SAMPLE_CPU, 0 },
	{ "period", PERF_SAMPLE_PERIOD, 0 },
	{ "read", PERF_SAMPLE_READ, 0 },
	{ "callchain", PERF_SAMPLE_CALLCHAIN, 0 },
	{ "raw", PERF_SAMPLE_RAW, 0 },
	{ "branches", PERF_SAMPLE_BRANCH_STACK, PERF_SAMPLE_BRANCH_ANY },
	{ "lbr", PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_CALLCHAIN,
	  PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_HW_INDEX },
	{ "regs", PERF_SAMPLE_REGS_USER, 0 },
	{ "stack", PERF_SAMPLE_STACK_USER, 0 },
	{ "weight", PERF_SAMPLE_WEIGHT, 0 },
	{ "weight-struct", PERF_SAMPLE_WEIGHT_STRUCT, 0 },
};

static void choose_type(struct event *event)
{
	event->attr.type = PERF_TYPE_RAW;
	event->attr.config = event->id;
	for (size_t i = 0; i < ARRAY_SIZE(usual_events); i++) {
		if (strstr(event->name, usual_events[i].name)) {
			event->attr.type = usual_events[i].type;
			event->attr.config = usual_events[i].config;
		}
	}
}

static void choose_field(struct perf_event_attr *attr, const char *name)
{
	bool remove = name[0] == '-';

	for (size_t i = 0; i < ARRAY_SIZE(sample_fields); i++) {
		if (strcmp(name + remove, sample_fields[i].name) != 0)
			continue;
		if (remove)
			attr->sample_type &= ~sample_fields[i].bit;
		else
			attr->sample_type |= sample_fields[i].bit;
		attr->branch_sample_type |= sample_fields[i].branch_type;
		return;
	}
	die("no sample field is called '%s'", name);
}

void event__add(struct line *line)
{
	struct event *event = &synth.events[synth.nr_events];
	struct perf_event_attr *attr = &event->attr;
	char *list, *name;

	if (synth.nr_events == MAX_EVENTS)
		die("too many events");
	event->id = 100 + synth.nr_events++;
	event->name = copy(line__text(line, "name", "cpu-clock"));
	event->members = line__number(line, "members", 0);
	choose_type(event);

	attr->size = PERF_ATTR_SIZE_VER7;
	attr->sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			    PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	list = line__list(line, "fields");
	if (list) {
		attr->type = PERF_TYPE_TRACEPOINT;
		attr->config = event->id;
		attr->sample_type |= PERF_SAMPLE_RAW;
		event->print = copy(line__text(line, "print", NULL));
		tracepoint__add_fields(event, list);
	}
	attr->sample_period = line__number(line, "period", list ? 1 : 250000);
	attr->freq = !!line__list(line, "freq");
	attr->sample_freq = line__number(line, "freq", attr->sample_period);
	attr->type = line__number(line, "type", attr->type);
	attr->config = line__number(line, "config", attr->config);
	attr->sample_max_stack = line__number(line, "max-stack", 0);
	attr->exclude_kernel = line__number(line, "exclude-kernel", 0);
	attr->exclude_user = line__number(line, "exclude-user", 0);
	attr->context_switch = line__number(line, "switches", 0);
	/* Older headers do not name defer_callchain and defer_output, the first two of these. */
	attr->__reserved_1 = line__number(line, "defer", 0) ? 3 : 0;
	attr->sample_id_all = 1;
	attr->mmap = attr->mmap2 = attr->comm = attr->task = event == synth.events;
	attr->read_format = PERF_FORMAT_ID | (event->members ? PERF_FORMAT_GROUP : 0);
	if (line__number(line, "counts-lost", 0))
		attr->read_format |= PERF_FORMAT_LOST;
	for (struct event *leader = synth.events; leader < event; leader++)
		if (leader + leader->members >= event)
			attr->read_format |= PERF_FORMAT_GROUP;

	attr->sample_regs_user = line__number(line, "regs", 0);
	attr->sample_stack_user = line__number(line, "stack", 0);
	if (attr->sample_regs_user)
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER;
	if (attr->sample_stack_user) {
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER;
		attr->exclude_callchain_user = 1;
	}
	for (list = line__list(line, "sample"); (name = list__next(&list));)
		choose_field(attr, name);
}

struct event *event__find(const char *name)
{
	for (u32 i = 0; i < synth.nr_events; i++)
		if (!name || !strcmp(name, synth.events[i].name))
			return &synth.events[i];
	die("no event is called '%s'", name ?: "");
}
