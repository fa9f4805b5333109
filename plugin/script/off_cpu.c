// SPDX-License-Identifier: GPL-2.0-only
#include "off_cpu.h"

#define RECORD_SWITCHES "-e context-switches/period=1/ --switch-events -g"

/* Of sched_switch's prev_state. Higher bits only mark a preemption. */
#define STATE_WAITING 0xff
#define STATE_DEAD 0x30

void off_cpu__init(struct off_cpu *off_cpu, struct tally *tally, const struct recording *recording,
		   bool wall, bool has_switch_records)
{
	*off_cpu = (struct off_cpu){
		.tally = tally,
		.wall = wall,
		.has_switch_records = has_switch_records,
		.switches.reader.recording = recording,
		.event = -1,
	};
}

void off_cpu__exit(struct off_cpu *off_cpu)
{
	switches__exit(&off_cpu->switches);
	table__exit(&off_cpu->waiters);
}

static int add_time(struct off_cpu *off_cpu, const struct source *source,
		    const struct placed_sample *sample, u64 nanoseconds)
{
	/* Rank 0: the profile opens on it. */
	if (off_cpu->event < 0)
		off_cpu->event = tally__event(off_cpu->tally, off_cpu->wall ? "wall" : "off-cpu",
					      MEASURE_PERIOD, UNIT_NANOSECONDS, 0, &source->recipe);
	return off_cpu->event < 0 ? -ENOMEM :
				    tally__add(off_cpu->tally, sample, off_cpu->event, nanoseconds);
}

static int add_span(struct off_cpu *off_cpu, struct placed_sample sample, bool preempted, u64 start,
		    u64 length)
{
	struct profile *profile = off_cpu->tally->profile;
	int leaf = (int)off_cpu->leaves[preempted];

	if (!leaf)
		leaf = profile__named_location(profile, preempted ? "[preempted]" : "[asleep]",
					       IMAGE_OFF_CPU, false);

	int stack = leaf < 0 ? leaf : profile__stack(profile, sample.stack, leaf);

	if (stack < 0)
		return stack;
	off_cpu->leaves[preempted] = leaf;
	sample.stack = stack;
	sample.time = start;
	return add_time(off_cpu, off_cpu->source, &sample, length);
}

static int close_span(struct off_cpu *off_cpu, struct waiter *waiter, u64 time)
{
	struct waiter span = *waiter;

	waiter->has_sample = waiter->switched_out = waiter->preempted = false;
	if (!span.has_sample)
		return 0;
	return add_span(off_cpu, span.sample, span.preempted, span.since,
			time > span.since ? time - span.since : 0);
}

static void drop_span(struct off_cpu *off_cpu, struct waiter *waiter)
{
	off_cpu->nr_unpaired += waiter->has_sample;
	waiter->has_sample = waiter->switched_out = waiter->preempted = false;
}

static struct waiter *find_waiter(struct off_cpu *off_cpu, s32 tid)
{
	int id = table__intern(&off_cpu->waiters, &(struct waiter){ .tid = tid }, sizeof(tid));

	return id < 0 ? NULL : &off_cpu->waiters.at[id];
}

static int apply(struct off_cpu *off_cpu, const struct thread_switch *change)
{
	struct waiter *waiter = find_waiter(off_cpu, change->tid);

	if (!waiter)
		return -ENOMEM;
	switch (change->transition) {
	case SWITCH_IN:
		off_cpu->nr_closed += waiter->has_sample;
		return close_span(off_cpu, waiter, change->time);
	case SWITCH_OUT:
	case SWITCH_PREEMPTED:
		/* Out twice: the switch-in between was lost, and with it the first span's end. */
		if (waiter->switched_out)
			drop_span(off_cpu, waiter);
		waiter->switched_out = true;
		waiter->preempted |= change->transition == SWITCH_PREEMPTED;
		waiter->since = change->time;
		return 0;
	case THREAD_BEGINS:
		*waiter = (struct waiter){ .tid = change->tid };
		return 0;
	case THREAD_ENDS:
		waiter->ended = true;
		return close_span(off_cpu, waiter, change->time);
	}
	return 0;
}

static int advance(struct off_cpu *off_cpu, u64 time)
{
	struct thread_switch change;
	int status;

	while ((status = switches__next(&off_cpu->switches, time, &change)) > 0) {
		if (apply(off_cpu, &change))
			return -ENOMEM;
	}
	return status;
}

static bool gives_stacks(const struct off_cpu *off_cpu, const struct source *source)
{
	switch (source->kind) {
	case SOURCE_CONTEXT_SWITCHES:
		return off_cpu->has_switch_records;
	case SOURCE_SCHED_SWITCH:
		return off_cpu->has_switch_records || (source->next_pid && source->prev_state);
	default:
		return source->kind == SOURCE_OFFCPU_TIME;
	}
}

/* A thread that is sampled on a CPU is not waiting, so its switch-in is missing. */
static int observe_running(struct off_cpu *off_cpu, const struct perf_dlfilter_sample *sample)
{
	struct waiter *waiter = find_waiter(off_cpu, sample->tid);

	if (!waiter)
		return -ENOMEM;
	if (waiter->has_sample && waiter->sampled_tid == sample->tid &&
	    sample->time > waiter->since)
		drop_span(off_cpu, waiter);
	return 0;
}

int off_cpu__observe(struct off_cpu *off_cpu, const struct source *source,
		     const struct perf_dlfilter_sample *sample)
{
	bool usable = gives_stacks(off_cpu, source);

	off_cpu->saw_switches |= usable;
	off_cpu->saw_unusable |= !usable && source->kind == SOURCE_CONTEXT_SWITCHES;
	off_cpu->saw_clock |= source->kind == SOURCE_CLOCK;
	if (!is_real_time(sample->time))
		return 0;
	time_span__add(&off_cpu->times, sample->time);
	if (advance(off_cpu, sample->time))
		return -ENOMEM;
	if (source->kind == SOURCE_CLOCK)
		return observe_running(off_cpu, sample);
	if (!source->next_pid || off_cpu->has_switch_records)
		return 0;

	s32 next = (s32)field__number(source->next_pid, sample, NULL);

	return apply(off_cpu, &(struct thread_switch){
				      .time = sample->time, .tid = next, .transition = SWITCH_IN });
}

static int open_span(struct off_cpu *off_cpu, const struct source *source,
		     const struct perf_dlfilter_sample *sample, const struct placed_sample *placed)
{
	u64 state = source->prev_state ? field__number(source->prev_state, sample, NULL) : 0;

	/* The idle task does not wait, and a dead one does not come back. */
	if (sample->tid <= 0 || state & STATE_DEAD || !is_real_time(sample->time))
		return 0;

	s32 tid = source->prev_pid && !off_cpu->has_switch_records ?
			  (s32)field__number(source->prev_pid, sample, NULL) :
			  0;
	struct waiter *waiter = find_waiter(off_cpu, tid ?: sample->tid);

	if (!waiter)
		return -ENOMEM;
	if (waiter->has_sample)
		drop_span(off_cpu, waiter);
	if (!waiter->switched_out)
		waiter->since = sample->time;
	waiter->preempted |= source->prev_state && !(state & STATE_WAITING);
	waiter->has_sample = true;
	waiter->sampled_tid = sample->tid;
	waiter->sample = *placed;
	return 0;
}

int off_cpu__take(struct off_cpu *off_cpu, const struct source *source,
		  const struct perf_dlfilter_sample *sample, const struct placed_sample *placed)
{
	if (!off_cpu->clock && off_cpu->wall && source->kind == SOURCE_CLOCK)
		off_cpu->clock = source;
	if (!off_cpu->source && gives_stacks(off_cpu, source))
		off_cpu->source = source;

	if (source == off_cpu->clock)
		return add_time(off_cpu, source, placed, sample->period) ?: 1;
	if (source != off_cpu->source)
		return 0;
	if (source->kind != SOURCE_OFFCPU_TIME)
		return open_span(off_cpu, source, sample, placed) ?: 1;

	/* perf has measured it, at the span's end, and counts only sleep. */
	bool timed = is_real_time(sample->time) && sample->time > sample->period;
	u64 start = timed ? sample->time - sample->period : 0;

	return add_span(off_cpu, *placed, false, start, sample->period) ?: 1;
}

static int add_notices(struct off_cpu *off_cpu)
{
	struct profile *profile = off_cpu->tally->profile;
	const struct perf_event_attr *attr = &off_cpu->source->recipe.attr;

	if (off_cpu->nr_unpaired &&
	    profile__notice(profile, "switches", off_cpu->nr_unpaired,
			    off_cpu->nr_unpaired + off_cpu->nr_closed,
			    "of the waits have no recorded end, and are not drawn",
			    "Record with: perf record " RECORD_SWITCHES) < 0)
		return -ENOMEM;
	if (off_cpu->source->kind != SOURCE_OFFCPU_TIME &&
	    (attr->freq || attr->sample_period > 1) &&
	    profile__notice(profile, "switches", 0, 0,
			    "Not every context switch was sampled, so some waits are not drawn",
			    "Record with: perf record " RECORD_SWITCHES) < 0)
		return -ENOMEM;
	return 0;
}

/* Whether the last that was recorded is the last running thread's going to wait. */
static bool ends_in_silence(const struct off_cpu *off_cpu, u64 end)
{
	bool just_left = false;

	array__for_each(waiter, &off_cpu->waiters) {
		if (!waiter->ended && !waiter->switched_out)
			return false;
		just_left |= waiter->has_sample && !waiter->ended && waiter->since == end;
	}
	return just_left;
}

static bool recorded(const struct off_cpu *off_cpu, u64 config)
{
	array__for_each(event, &off_cpu->switches.reader.recording->events) {
		if (event->type == PERF_TYPE_SOFTWARE && event->config == config)
			return true;
	}
	return false;
}

/* What the recording lacks, or NULL. The right events may well have no samples. */
static const char *what_is_missing(const struct off_cpu *off_cpu)
{
	if (!off_cpu->saw_switches && recording__is_live(off_cpu->switches.reader.recording))
		return "switch records, which a live pipe does not give us";
	if (!off_cpu->saw_switches &&
	    (off_cpu->saw_unusable || !recorded(off_cpu, PERF_COUNT_SW_CONTEXT_SWITCHES)))
		return "samples of context switches, and their switch records";
	if (!off_cpu->has_switch_records && off_cpu->nr_unpaired > off_cpu->nr_closed)
		return "the switches back to each thread, which sched:sched_switch gives only with -a";
	if (off_cpu->wall && !off_cpu->saw_clock && !recorded(off_cpu, PERF_COUNT_SW_CPU_CLOCK) &&
	    !recorded(off_cpu, PERF_COUNT_SW_TASK_CLOCK))
		return "samples of cpu-clock or task-clock too";
	return NULL;
}

int off_cpu__finish(struct off_cpu *off_cpu, u64 end, struct error *error)
{
	end = end ?: off_cpu->times.last;
	if (advance(off_cpu, end))
		return -ENOMEM;
	if (ends_in_silence(off_cpu, end) &&
	    profile__notice(
		    off_cpu->tally->profile, "switches", 0, 0,
		    "All threads were waiting when the records end, and the file does not say for how long after that",
		    "To have the whole of the last waits, record with -a") < 0)
		return -ENOMEM;
	array__for_each(waiter, &off_cpu->waiters) {
		if (!waiter->ended && close_span(off_cpu, waiter, end))
			return -ENOMEM;
	}

	const char *missing = what_is_missing(off_cpu);

	if (missing)
		return error__set(error, -ENODATA,
				  "%s needs %s; record a file with: perf record %s" RECORD_SWITCHES,
				  off_cpu->wall ? "--wall" : "--off-cpu", missing,
				  off_cpu->wall ? "-e cpu-clock " : "");
	if (off_cpu->event < 0)
		return error__set(error, -ENODATA,
				  "no samples to draw: no thread has a recorded wait");
	return off_cpu->source ? add_notices(off_cpu) : 0;
}
