// SPDX-License-Identifier: GPL-2.0-only
#include "output/export/lanes.h"

#include "profile/stack_index.h"

#define MILLISECOND 1000000
#define TID_LIMIT (1ULL << 22) /* the kernel's PID_MAX_LIMIT */
#define MAX_GAPS 1001

struct placed_step {
	struct lane_step step;
	u32 lane;
};

typedef ARRAY(struct placed_step) step_list;

void lanes__exit(struct lanes *lanes)
{
	table__exit(lanes);
	naming__exit(&lanes->naming);
	stack_walk__exit(&lanes->walk);
	free(lanes->steps);
}

const char *lanes__category(u8 kind)
{
	static const char *const names[KIND_ROOT + 1] = {
		[IMAGE_USER] = "User",	  [IMAGE_KERNEL] = "Kernel",   [IMAGE_JIT] = "JIT",
		[IMAGE_MARKER] = "Other", [IMAGE_OFF_CPU] = "Off CPU", [KIND_ROOT] = "Label",
	};

	return names[kind];
}

static bool is_shown(const struct lanes *lanes, const struct total *total)
{
	return total->event == lanes->metric.event &&
	       profile__side(lanes->naming.profile, total->labels) == AFTER;
}

static int add_step(struct lanes *lanes, step_list *steps, struct lane_step step, s32 cpu)
{
	thread_id thread = step.total->thread;
	bool idle = thread && !lanes->naming.profile->threads.at[thread].tid;
	struct lane lane = { .thread = thread, .cpu = idle ? cpu : -1 };
	int id = table__intern(lanes, &lane, offsetof(struct lane, pid));

	if (id < 0 || array__push(steps, (struct placed_step){ step, id }) < 0)
		return -ENOMEM;
	lanes->at[id].nr_steps++;
	lanes->at[id].value =
		saturating_add(lanes->at[id].value, metric__value(&lanes->metric, step.amount));
	return 0;
}

static int add_entries(struct lanes *lanes, step_list *steps)
{
	const struct profile *profile = lanes->naming.profile;
	const struct timeline *timeline = &profile->timeline;

	array__for_each(entry, &timeline->entries) {
		struct lane_step step = { entry->time - timeline->entries.at[0].time,
					  { entry->count, entry->weight },
					  &profile->totals.at[entry->total] };

		if (is_shown(lanes, step.total) && add_step(lanes, steps, step, entry->cpu))
			return -ENOMEM;
	}
	return 0;
}

/* In the order of the call tree, so that they add up to a flame graph. */
static int add_totals(struct lanes *lanes, step_list *steps)
{
	struct stack_index index CLEANUP(stack_index__exit) = {};
	int err = stack_index__init(&index, &lanes->naming, lanes->metric.event, false);

	for (u32 i = 0; !err && i < index.nr_entries; i++) {
		const struct total *total = &index.profile->totals.at[index.entries[i].total];
		struct lane_step step = { 0, { total->count, total->weight }, total };

		if (is_shown(lanes, total))
			err = add_step(lanes, steps, step, -1);
	}
	return err;
}

static int group_steps(struct lanes *lanes, const step_list *steps)
{
	struct lane_step *next = lanes->steps = calloc(steps->nr + 1, sizeof(*next));

	if (!next)
		return -ENOMEM;
	array__for_each(lane, lanes) {
		lane->steps = next;
		next += lane->nr_steps;
		lane->nr_steps = 0;
		if (lane->value > lanes->at[lanes->heaviest].value)
			lanes->heaviest = lane - lanes->at;
	}
	array__for_each(placed, steps) {
		struct lane *lane = &lanes->at[placed->lane];

		lane->steps[lane->nr_steps++] = placed->step;
	}
	return 0;
}

static void lay_end_to_end(const struct lanes *lanes)
{
	array__for_each(lane, lanes) {
		u64 time = 0;

		for (struct lane_step *step = lane->steps; step < lane->steps + lane->nr_steps;
		     step++) {
			step->time = time;
			time = saturating_add(time, lanes->is_time ? step->amount.weight :
								     (step->amount.count ?: 1) *
									     MILLISECOND);
		}
	}
}

static int compare_gaps(const void *left, const void *right)
{
	const u64 *a = left, *b = right;

	return order(*a, *b);
}

/* The median of gaps from all over the recording. */
static u64 usual_interval(const struct lanes *lanes, u32 nr_steps)
{
	u32 stride = nr_steps / MAX_GAPS + 1, nr = 0;
	u64 gaps[MAX_GAPS];

	array__for_each(lane, lanes) {
		for (u32 i = 1; i < lane->nr_steps && nr < MAX_GAPS; i += stride) {
			const struct lane_step *before = &lane->steps[i - 1];

			gaps[nr++] = (before[1].time - before->time) / (before->amount.count ?: 1);
		}
	}
	qsort(gaps, nr, sizeof(*gaps), compare_gaps);
	return nr && gaps[nr / 2] ? gaps[nr / 2] : MILLISECOND;
}

/* A thread that changes its name has a lane for each, and viewers tell lanes by their tid. */
static int identify(struct lanes *lanes)
{
	const struct profile *profile = lanes->naming.profile;
	struct tid_use {
		u32 tid, nr;
	};
	TABLE(struct tid_use) uses = {};
	int id = 0;

	array__for_each(lane, lanes) {
		const struct thread *thread = &profile->threads.at[lane->thread];
		struct tid_use use = { .tid = thread->tid < 0 ? 0 : thread->tid };

		id = table__intern(&uses, &use, sizeof(use.tid));
		if (id < 0)
			break;
		lane->tid = use.tid + TID_LIMIT * uses.at[id].nr++;
		lane->pid = thread->pid < 0 ? use.tid : (u32)thread->pid;
		lane->is_main = lane->pid == use.tid;
		lane->name = lane->thread ? profile__text(profile, thread->name) : NAME_OF_ALL;
	}
	table__exit(&uses);
	return id < 0 ? id : 0;
}

static int notice_gaps(const struct lanes *lanes, struct profile *profile)
{
	u64 whole = 0, placed = 0;

	if (!lanes->has_times)
		return profile__noticef(
			profile, "timeline", 0, 0, "",
			"These samples have no times: the stacks are laid end to end");
	array__for_each(total, &profile->totals) {
		if (is_shown(lanes, total))
			whole = saturating_add(whole, lanes->metric.is_count ? total->count :
									       total->weight);
	}
	array__for_each(lane, lanes)
		placed = saturating_add(placed, lane->value);
	/* After a filter, a coarse timeline's sum is itself an estimate. */
	if (profile->timeline.shift)
		return profile__noticef(
			profile, "timeline", 0, 0, "Read the recording with a larger --timeline",
			"The timeline keeps one stack for every %llu us of a thread, so the shares are estimates",
			(1ULL << profile->timeline.shift) / 1000);
	if (placed >= whole)
		return 0;
	return profile__noticef(profile, "timeline", whole - placed, whole,
				"The formats svg, pprof and top hold them",
				"of the samples are left out: they have no time");
}

int lanes__init(struct lanes *lanes, const struct output_job *job, struct error *error)
{
	struct profile *profile = job->profile;
	step_list steps = {};

	*lanes = (struct lanes){ .view = *job->view };
	lanes->view.nr_roots = 0;
	for (u32 i = 0; i < job->view->nr_roots; i++) {
		if (job->view->roots[i].kind == ROOT_LABEL)
			lanes->view.roots[lanes->view.nr_roots++] = job->view->roots[i];
	}

	int err = export__one_metric(job, &lanes->metric, error)		 ?:
			  naming__init(&lanes->naming, profile, &lanes->view, 0) ?:
			  stack_walk__init(&lanes->walk, &lanes->naming)	 ?:
			  add_entries(lanes, &steps);

	lanes->has_times = steps.nr && !profile->timeline.untimed;
	if (!err && !steps.nr)
		err = add_totals(lanes, &steps);
	err = err ?: group_steps(lanes, &steps) ?: identify(lanes) ?: notice_gaps(lanes, profile);
	if (!err) {
		struct metric weight = metric__of(profile, lanes->metric.event, false);

		lanes->is_time = metric__is_in(&weight, UNIT_NANOSECONDS);
		if (!lanes->has_times)
			lay_end_to_end(lanes);
		lanes->interval = usual_interval(lanes, steps.nr);
	}
	array__exit(&steps);
	return err;
}
