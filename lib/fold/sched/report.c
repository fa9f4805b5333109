// SPDX-License-Identifier: GPL-2.0-only
/* What a recording lacks for time off the CPU, and how to record it. */
#include "fold/sched/off_cpu.h"

#define RECORD_SWITCHES "-e context-switches/period=1/ --switch-events -g"
#define RECORD_WAKINGS "-a -e sched:sched_waking "

static int notice_switches(const struct off_cpu *off_cpu, struct tally *tally)
{
	const struct evsel *evsel = off_cpu->evsel;
	const u64 *counts = tally->stats.counts;

	if (counts[COUNT_UNPAIRED] &&
	    profile__notice(tally->profile, "switches", counts[COUNT_UNPAIRED],
			    counts[COUNT_UNPAIRED] + counts[COUNT_WAITS],
			    "of the waits have no recorded end, and are not drawn",
			    "Record with: perf record " RECORD_SWITCHES) < 0)
		return -ENOMEM;
	if (!evsel || evsel->kind == EVSEL_OFFCPU_TIME ||
	    (!evsel->callchain.attr.freq && evsel->callchain.attr.sample_period <= 1))
		return 0;
	return profile__noticef(
		tally->profile, "switches", 0, 0, "Record with: perf record " RECORD_SWITCHES,
		"Not every context switch was sampled, so some waits are not drawn");
}

static const char *remedy_for_wakers(const struct off_cpu *off_cpu)
{
	if (off_cpu->foreign_ids && off_cpu->has_switch_records)
		return "In a pid namespace, record with: perf sched record -g";
	if (off_cpu->saw_wakings && off_cpu->waits.nr_losses)
		return "Records were lost: record with a larger buffer (-m 16M), or with frame pointers (-g)";
	return "Record with: perf record " RECORD_WAKINGS RECORD_SWITCHES;
}

/* Of the @whole time that is drawn. */
static int notice_time(const struct off_cpu *off_cpu, struct tally *tally, u64 whole)
{
	u64 unknown = tally->stats.counts[COUNT_UNKNOWN_WAKER];
	u64 missed = tally->stats.counts[COUNT_MISSED_TICKS];

	if (unknown &&
	    profile__noticef(tally->profile, "wakers", unknown, whole, remedy_for_wakers(off_cpu),
			     "of the time is in sleeps whose waker was not recorded"))
		return -ENOMEM;
	if (missed <= whole / 50)
		return 0;
	return profile__noticef(
		tally->profile, "ticks", missed, whole, "A lower -F may help",
		"of the time is on a CPU whose timer missed samples, and is drawn at the stack that came next");
}

/*
 * Whether every thread is waiting, and the last record is the start of such a wait. Nothing
 * is recorded while all wait, so the recording may have gone on for long after @end.
 */
static bool ends_in_silence(const struct off_cpu *off_cpu, u64 end)
{
	bool just_left = false;

	array__for_each(waiter, &off_cpu->waits.waiters) {
		if (!waiter->ended && !waiter->wait.switched_out)
			return false;
		just_left |= waiter->wait.has_sample && !waiter->ended && waiter->wait.since == end;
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
	if (off_cpu->waits.wall && !off_cpu->saw_clock &&
	    !recorded(off_cpu, PERF_COUNT_SW_CPU_CLOCK) &&
	    !recorded(off_cpu, PERF_COUNT_SW_TASK_CLOCK))
		return "samples of cpu-clock or task-clock too";
	return NULL;
}

int off_cpu__notice_silence(const struct off_cpu *off_cpu, u64 end)
{
	if (!ends_in_silence(off_cpu, end ?: off_cpu->last_sample))
		return 0;
	return profile__noticef(
		off_cpu->waits.tally->profile, "switches", 0, 0,
		"To have the whole of the last waits, record with -a",
		"All threads were waiting when the records end, and the file does not say for how long after that");
}

int off_cpu__report(const struct off_cpu *off_cpu, struct tally *tally, u64 end,
		    struct error *error)
{
	const struct waits *waits = &off_cpu->waits;
	int event;

	if (waits__add_open(waits, tally, end ?: off_cpu->last_sample, &event))
		return -ENOMEM;

	const char *missing = what_is_missing(off_cpu, tally->stats.counts);
	const char *option = waits->with_wakers ? "--wakers" : "--off-cpu";

	if (missing)
		return error__set(
			error, -ENODATA,
			"%s needs %s; record a file with: perf record %s%s" RECORD_SWITCHES,
			waits->wall ? "--wall" : option, missing,
			waits->with_wakers ? RECORD_WAKINGS : "",
			waits->wall ? "-e cpu-clock " : "");
	if (event < 0)
		return error__set(error, -ENODATA,
				  "no samples to draw: no thread has a recorded wait");
	return notice_switches(off_cpu, tally) ?:
		       notice_time(off_cpu, tally, tally->events.at[event].weight);
}
