// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sched/off_cpu.h"

#include <sys/param.h>

#include "base/heap.h"

/* Of sched_switch's prev_state. Higher bits only mark a preemption. */
#define STATE_WAITING 0xff
#define STATE_DEAD 0x30

/* Some 100 MB. A wait that outlasts so many steps has lost its stack. */
#define MAX_HELD_STEPS 1000000

int off_cpu__init(struct off_cpu *off_cpu, const struct off_cpu_options *options,
		  const struct header *header, struct tally *tally, struct machine *machine,
		  struct stacks *stacks)
{
	*off_cpu = (struct off_cpu){
		.header = header,
		.folds_early = options->time && !options->chosen_cpus,
		.holds_steps = header->defers_chains,
	};
	waits__init(&off_cpu->waits, tally, options->wall, options->wakers);
	wakers__init(&off_cpu->wakers, machine, stacks);
	return family__init(&off_cpu->family, header) ?:
		       time_ranges__parse(&off_cpu->waits.ranges, options->time,
					  options->relative_time, header);
}

void off_cpu__exit(struct off_cpu *off_cpu)
{
	waits__exit(&off_cpu->waits);
	wakers__exit(&off_cpu->wakers);
	family__exit(&off_cpu->family);
	array__exit(&off_cpu->held);
}

static bool is_earlier(const void *left, const void *right)
{
	const struct held_step *a = left, *b = right;

	return a->step.time != b->step.time ? a->step.time < b->step.time :
					      a->sequence < b->sequence;
}

static int release(struct off_cpu *off_cpu, u32 nr_kept)
{
	for (; off_cpu->held.nr > nr_kept; heap__pop(&off_cpu->held, is_earlier)) {
		if (waits__step(&off_cpu->waits, &off_cpu->held.at[0].step))
			return -ENOMEM;
	}
	return 0;
}

int off_cpu__flush(struct off_cpu *off_cpu)
{
	return release(off_cpu, 0);
}

void off_cpu__cut(struct off_cpu *off_cpu, u64 time, struct copier *copier)
{
	waits__cut(&off_cpu->waits, time, copier);
	wakers__forget(&off_cpu->wakers);
}

static int submit(struct off_cpu *off_cpu, const struct sched_step *step)
{
	if (likely(!off_cpu->holds_steps))
		return waits__step(&off_cpu->waits, step);

	struct held_step held = { *step, off_cpu->nr_held++ };

	return heap__push(&off_cpu->held, &held, is_earlier) ?: release(off_cpu, MAX_HELD_STEPS);
}

int off_cpu__process_record(struct off_cpu *off_cpu, const struct record *record)
{
	struct sched_step step = { .time = record->time, .tid = record->tid };

	if (family__process_record(&off_cpu->family, record))
		return -ENOMEM;
	if (off_cpu->stopped || !record->time)
		return 0;
	if (record__is_switch(record)) {
		step.kind = record->misc & PERF_RECORD_MISC_SWITCH_OUT ? STEP_OUT : STEP_IN;
		step.preempted = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
	} else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT) {
		step.kind = record->type == PERF_RECORD_FORK ? STEP_FORK : STEP_EXIT;
		step.tid = (s32)RECORD_U32(record, fork, tid);
	} else if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES) {
		step.kind = STEP_LOSS;
	} else {
		return 0;
	}
	return submit(off_cpu, &step);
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

static bool is_folded_early(const struct off_cpu *off_cpu, const struct evsel *evsel)
{
	return unlikely(off_cpu->folds_early) && evsel->kind != EVSEL_OFFCPU_TIME &&
	       (off_cpu->evsel ? evsel == off_cpu->evsel : gives_stacks(off_cpu, evsel));
}

static int observe_clock(struct off_cpu *off_cpu, const struct evsel *evsel,
			 const struct sample *sample)
{
	const struct perf_event_attr *attr = &evsel->callchain.attr;
	struct sched_step step = { sample->time, STEP_RUNNING, sample->tid,
				   .period = sample->period };

	/* The idle task is one id for all CPUs. */
	step.counts_all = evsel == (off_cpu->clock ?: evsel) && off_cpu->has_switch_records &&
			  sample->tid > 0 && !attr->exclude_kernel && !attr->exclude_user;
	return submit(off_cpu, &step);
}

static int observe_waking(struct off_cpu *off_cpu, const struct evsel *evsel,
			  const struct sample *sample, bool in_step)
{
	struct sched_step step = { sample->time, STEP_WAKING,
				   .tid = (s32)field__number(evsel->woken_pid, sample, NULL) };
	s32 own_id = (s32)field__number(evsel->common_pid, sample, NULL);

	off_cpu->saw_wakings = true;
	/* A task at the end of its exit has no id for perf. */
	off_cpu->foreign_ids |= own_id && sample->tid != -1 && sample->tid != own_id;
	if (off_cpu->foreign_ids && off_cpu->has_switch_records)
		return 0;

	int wanted = off_cpu->holds_steps ? 1 : waits__is_open(&off_cpu->waits, step.tid);

	if (wanted < 0 ||
	    (wanted && wakers__read(&off_cpu->wakers, evsel, sample, in_step, &step.waker)))
		return -ENOMEM;
	return submit(off_cpu, &step);
}

int off_cpu__observe(struct off_cpu *off_cpu, const struct evsel *evsel,
		     const struct sample *sample, bool in_step)
{
	const time_ranges *ranges = &off_cpu->waits.ranges;
	bool usable = gives_stacks(off_cpu, evsel);

	off_cpu->saw_switches |= usable;
	off_cpu->saw_unusable |= !usable && evsel->kind == EVSEL_CONTEXT_SWITCHES;
	off_cpu->saw_clock |= evsel->kind == EVSEL_CLOCK;
	if (!is_real_time(sample->time))
		return 0;
	off_cpu->last_sample = MAX(off_cpu->last_sample, sample->time);
	if (evsel->kind == EVSEL_CLOCK)
		return observe_clock(off_cpu, evsel, sample);
	if (evsel->kind == EVSEL_SCHED_WAKING)
		return observe_waking(off_cpu, evsel, sample, in_step);
	if (evsel->next_pid && !off_cpu->has_switch_records) {
		s32 next = (s32)field__number(evsel->next_pid, sample, NULL);

		if (submit(off_cpu, &(struct sched_step){ sample->time, STEP_IN, .tid = next }))
			return -ENOMEM;
	}
	if (is_folded_early(off_cpu, evsel) && sample->time < ranges->at[ranges->nr - 1].to)
		return family__has(&off_cpu->family, sample->pid);
	return 0;
}

int off_cpu__admits(struct off_cpu *off_cpu, const struct evsel *evsel, const struct sample *sample)
{
	if (evsel->kind == EVSEL_SCHED_WAKING || is_folded_early(off_cpu, evsel))
		return 0;
	return family__has(&off_cpu->family, sample->pid);
}

static int take_stack(struct off_cpu *off_cpu, const struct evsel *evsel,
		      const struct sample *sample, const struct placed_sample *placed)
{
	u64 state = evsel->prev_state ? field__number(evsel->prev_state, sample, NULL) : 0;

	/* The idle task does not wait, and a dead one does not come back. */
	if (sample->tid <= 0 || state & STATE_DEAD || !is_real_time(sample->time))
		return 0;

	s32 tid = evsel->prev_pid && !off_cpu->has_switch_records ?
			  (s32)field__number(evsel->prev_pid, sample, NULL) :
			  0;
	struct sched_step step = {
		.time = sample->time,
		.kind = STEP_STACK,
		.tid = tid ?: sample->tid,
		.sampled_tid = sample->tid,
		.preempted = evsel->prev_state && !(state & STATE_WAITING),
		.sample = *placed,
	};

	return submit(off_cpu, &step);
}

int off_cpu__take(struct off_cpu *off_cpu, const struct evsel *evsel, const struct sample *sample,
		  const struct placed_sample *placed)
{
	struct waits *waits = &off_cpu->waits;

	if (!off_cpu->clock && waits->wall && evsel->kind == EVSEL_CLOCK)
		off_cpu->clock = evsel;
	if (!off_cpu->evsel && gives_stacks(off_cpu, evsel))
		off_cpu->evsel = evsel;
	if (evsel != off_cpu->clock && evsel != off_cpu->evsel)
		return 0;
	waits->callchain = waits->callchain ?: &evsel->callchain;
	if (evsel == off_cpu->clock) {
		struct sched_step step = { sample->time, STEP_TICK, sample->tid,
					   .period = sample->period, .sample = *placed };

		return submit(off_cpu, &step) ?: 1;
	}
	if (evsel->kind != EVSEL_OFFCPU_TIME)
		return take_stack(off_cpu, evsel, sample, placed) ?: 1;

	/* With perf record --off-cpu, a sample ends a sleep, and its period is the length. */
	bool timed = is_real_time(sample->time) && sample->time > sample->period;

	return waits__add_sleep(waits, placed, timed ? sample->time - sample->period : 0, sample->period) ?:
		       1;
}
