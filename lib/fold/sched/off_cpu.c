// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sched/off_cpu.h"

#include <sys/param.h>

#define RECORD_SWITCHES "-e context-switches/period=1/ --switch-events -g"

/* Of sched_switch's prev_state. Higher bits only mark a preemption. */
#define STATE_WAITING 0xff
#define STATE_DEAD 0x30

void off_cpu__init(struct off_cpu *off_cpu, struct tally *tally, const struct header *header,
		   bool wall)
{
	*off_cpu = (struct off_cpu){ .tally = tally, .header = header, .wall = wall, .event = -1 };
}

void off_cpu__exit(struct off_cpu *off_cpu)
{
	table__exit(&off_cpu->waiters);
}

static int add_time(struct off_cpu *off_cpu, const struct evsel *evsel,
		    const struct placed_sample *sample, u64 nanoseconds)
{
	/* Its rank is 0, so that the profile opens on it. */
	struct event_spec spec = { off_cpu->wall ? "wall" : "off-cpu", MEASURE_PERIOD,
				   UNIT_NANOSECONDS, .callchain = &evsel->callchain };

	if (off_cpu->event < 0)
		off_cpu->event = tally__event(off_cpu->tally, &spec);
	return off_cpu->event < 0 ? -ENOMEM :
				    tally__add(off_cpu->tally, sample, off_cpu->event, nanoseconds);
}

static int add_span(struct off_cpu *off_cpu, struct placed_sample sample, bool preempted, u64 start,
		    u64 length)
{
	int stack = tally__wait_stack(off_cpu->tally, sample.stack, preempted);

	if (stack < 0)
		return stack;
	sample.stack = stack;
	sample.time = start;
	return add_time(off_cpu, off_cpu->evsel, &sample, length);
}

static int add_open_span(struct off_cpu *off_cpu, const struct waiter *waiter, u64 end)
{
	if (!waiter->has_sample)
		return 0;
	return add_span(off_cpu, waiter->sample, waiter->preempted, waiter->since,
			end > waiter->since ? end - waiter->since : 0);
}

static int close_span(struct off_cpu *off_cpu, struct waiter *waiter, u64 time)
{
	int err = add_open_span(off_cpu, waiter, time);

	waiter->has_sample = waiter->switched_out = waiter->preempted = false;
	return err;
}

static void drop_span(struct off_cpu *off_cpu, struct waiter *waiter)
{
	tally__count(off_cpu->tally, COUNT_UNPAIRED, waiter->has_sample);
	waiter->has_sample = waiter->switched_out = waiter->preempted = false;
}

static struct waiter *find_waiter(struct off_cpu *off_cpu, s32 tid)
{
	int id = table__intern(&off_cpu->waiters, &(struct waiter){ .tid = tid }, sizeof(tid));

	return id < 0 ? NULL : &off_cpu->waiters.at[id];
}

static int switch_in(struct off_cpu *off_cpu, struct waiter *waiter, u64 time)
{
	tally__count(off_cpu->tally, COUNT_WAITS, waiter->has_sample);
	return close_span(off_cpu, waiter, time);
}

int off_cpu__process_record(struct off_cpu *off_cpu, const struct record *record)
{
	bool is_switch = record__is_switch(record);

	if (off_cpu->stopped || !record->time ||
	    (!is_switch && record->type != PERF_RECORD_FORK && record->type != PERF_RECORD_EXIT))
		return 0;

	struct waiter *waiter =
		find_waiter(off_cpu, is_switch ? record->tid : (s32)RECORD_U32(record, fork, tid));

	if (!waiter)
		return -ENOMEM;
	if (record->type == PERF_RECORD_FORK) {
		*waiter = (struct waiter){ .tid = waiter->tid };
		return 0;
	}
	if (record->type == PERF_RECORD_EXIT) {
		waiter->ended = true;
		return close_span(off_cpu, waiter, record->time);
	}
	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
		return switch_in(off_cpu, waiter, record->time);
	/* Out twice: the switch-in between was lost, and with it the first span's end. */
	if (waiter->switched_out)
		drop_span(off_cpu, waiter);
	waiter->switched_out = true;
	waiter->preempted |= !!(record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
	waiter->since = record->time;
	return 0;
}

static bool gives_stacks(const struct off_cpu *off_cpu, const struct evsel *evsel)
{
	switch (evsel->kind) {
	case EVSEL_CONTEXT_SWITCHES:
		return off_cpu->has_switch_records;
	case EVSEL_SCHED_SWITCH:
		return off_cpu->has_switch_records || (evsel->next_pid && evsel->prev_state);
	default:
		return evsel->kind == EVSEL_OFFCPU_TIME;
	}
}

/* A thread that is sampled on a CPU is not waiting, so its switch-in is missing. */
static int observe_running(struct off_cpu *off_cpu, const struct sample *sample)
{
	struct waiter *waiter = find_waiter(off_cpu, sample->tid);

	if (!waiter)
		return -ENOMEM;
	if (waiter->has_sample && waiter->sampled_tid == sample->tid &&
	    sample->time > waiter->since)
		drop_span(off_cpu, waiter);
	return 0;
}

int off_cpu__observe(struct off_cpu *off_cpu, const struct evsel *evsel,
		     const struct sample *sample)
{
	bool usable = gives_stacks(off_cpu, evsel);

	off_cpu->saw_switches |= usable;
	off_cpu->saw_unusable |= !usable && evsel->kind == EVSEL_CONTEXT_SWITCHES;
	off_cpu->saw_clock |= evsel->kind == EVSEL_CLOCK;
	if (!is_real_time(sample->time))
		return 0;
	off_cpu->last_sample = MAX(off_cpu->last_sample, sample->time);
	if (evsel->kind == EVSEL_CLOCK)
		return observe_running(off_cpu, sample);
	if (!evsel->next_pid || off_cpu->has_switch_records)
		return 0;

	struct waiter *next =
		find_waiter(off_cpu, (s32)field__number(evsel->next_pid, sample, NULL));

	return next ? switch_in(off_cpu, next, sample->time) : -ENOMEM;
}

static int open_span(struct off_cpu *off_cpu, const struct evsel *evsel,
		     const struct sample *sample, const struct placed_sample *placed)
{
	u64 state = evsel->prev_state ? field__number(evsel->prev_state, sample, NULL) : 0;

	/* The idle task does not wait, and a dead one does not come back. */
	if (sample->tid <= 0 || state & STATE_DEAD || !is_real_time(sample->time))
		return 0;

	s32 tid = evsel->prev_pid && !off_cpu->has_switch_records ?
			  (s32)field__number(evsel->prev_pid, sample, NULL) :
			  0;
	struct waiter *waiter = find_waiter(off_cpu, tid ?: sample->tid);

	if (!waiter)
		return -ENOMEM;
	if (waiter->has_sample)
		drop_span(off_cpu, waiter);
	if (!waiter->switched_out)
		waiter->since = sample->time;
	waiter->preempted |= evsel->prev_state && !(state & STATE_WAITING);
	waiter->has_sample = true;
	waiter->sampled_tid = sample->tid;
	waiter->sample = *placed;
	return 0;
}

int off_cpu__take(struct off_cpu *off_cpu, const struct evsel *evsel, const struct sample *sample,
		  const struct placed_sample *placed)
{
	if (!off_cpu->clock && off_cpu->wall && evsel->kind == EVSEL_CLOCK)
		off_cpu->clock = evsel;
	if (!off_cpu->evsel && gives_stacks(off_cpu, evsel))
		off_cpu->evsel = evsel;

	if (evsel == off_cpu->clock)
		return add_time(off_cpu, evsel, placed, sample->period) ?: 1;
	if (evsel != off_cpu->evsel)
		return 0;
	if (evsel->kind != EVSEL_OFFCPU_TIME)
		return open_span(off_cpu, evsel, sample, placed) ?: 1;

	/* With perf record --off-cpu, a sample ends a sleep and its period is the sleep's length.
	 */
	bool timed = is_real_time(sample->time) && sample->time > sample->period;
	u64 start = timed ? sample->time - sample->period : 0;

	return add_span(off_cpu, *placed, false, start, sample->period) ?: 1;
}

static int add_notices(const struct off_cpu *off_cpu, struct tally *tally)
{
	const struct perf_event_attr *attr = &off_cpu->evsel->callchain.attr;
	const u64 *counts = tally->stats.counts;
	struct profile *profile = tally->profile;

	if (counts[COUNT_UNPAIRED] &&
	    profile__notice(profile, "switches", counts[COUNT_UNPAIRED],
			    counts[COUNT_UNPAIRED] + counts[COUNT_WAITS],
			    "of the waits have no recorded end, and are not drawn",
			    "Record with: perf record " RECORD_SWITCHES) < 0)
		return -ENOMEM;
	if (off_cpu->evsel->kind != EVSEL_OFFCPU_TIME && (attr->freq || attr->sample_period > 1) &&
	    profile__notice(profile, "switches", 0, 0,
			    "Not every context switch was sampled, so some waits are not drawn",
			    "Record with: perf record " RECORD_SWITCHES) < 0)
		return -ENOMEM;
	return 0;
}

/*
 * Whether every thread is waiting, and the last record is the start of such a wait. Nothing
 * is recorded while all wait, so the recording may have gone on for long after @end.
 */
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
	array__for_each(event, &off_cpu->header->attrs) {
		if (event->type == PERF_TYPE_SOFTWARE && event->config == config)
			return true;
	}
	return false;
}

/* What the recording lacks, or NULL. The right events may well have no samples. */
static const char *what_is_missing(const struct off_cpu *off_cpu, const u64 *counts)
{
	if (!off_cpu->saw_switches &&
	    (off_cpu->saw_unusable || !recorded(off_cpu, PERF_COUNT_SW_CONTEXT_SWITCHES)))
		return "samples of context switches, and their switch records";
	if (!off_cpu->has_switch_records && counts[COUNT_UNPAIRED] > counts[COUNT_WAITS])
		return "the switches back to each thread, which sched:sched_switch gives only with -a";
	if (off_cpu->wall && !off_cpu->saw_clock && !recorded(off_cpu, PERF_COUNT_SW_CPU_CLOCK) &&
	    !recorded(off_cpu, PERF_COUNT_SW_TASK_CLOCK))
		return "samples of cpu-clock or task-clock too";
	return NULL;
}

int off_cpu__notice_silence(const struct off_cpu *off_cpu, u64 end)
{
	if (!ends_in_silence(off_cpu, end ?: off_cpu->last_sample))
		return 0;
	return profile__noticef(
		off_cpu->tally->profile, "switches", 0, 0,
		"To have the whole of the last waits, record with -a",
		"All threads were waiting when the records end, and the file does not say for how long after that");
}

int off_cpu__report(const struct off_cpu *off_cpu, struct tally *tally, u64 end,
		    struct error *error)
{
	struct off_cpu into = *off_cpu;

	into.tally = tally;
	array__for_each(waiter, &off_cpu->waiters) {
		if (!waiter->ended && add_open_span(&into, waiter, end ?: off_cpu->last_sample))
			return -ENOMEM;
	}

	const char *missing = what_is_missing(off_cpu, tally->stats.counts);

	if (missing)
		return error__set(error, -ENODATA,
				  "%s needs %s; record a file with: perf record %s" RECORD_SWITCHES,
				  off_cpu->wall ? "--wall" : "--off-cpu", missing,
				  off_cpu->wall ? "-e cpu-clock " : "");
	if (into.event < 0)
		return error__set(error, -ENODATA,
				  "no samples to draw: no thread has a recorded wait");
	return off_cpu->evsel ? add_notices(off_cpu, tally) : 0;
}
