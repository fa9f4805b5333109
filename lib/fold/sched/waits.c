// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sched/waits.h"

#include <sys/param.h>

/* A thread on its way to sleep may be woken this many nanoseconds before its switch-out. */
#define WAKING_LEAD 100000

/* A thread has missed ticks if, after this many, it has run for that many more. */
#define TICKS_TO_JUDGE 16
#define TICKS_OF_SLACK 8

void waits__init(struct waits *waits, struct tally *tally, bool wall, bool with_wakers)
{
	*waits = (struct waits){ tally, wall, with_wakers, .event = -1 };
}

void waits__exit(struct waits *waits)
{
	array__exit(&waits->ranges);
	table__exit(&waits->waiters);
	array__exit(&waits->long_spans);
	table__exit(&waits->joins);
}

static int add_time(struct waits *waits, const struct placed_sample *sample, u64 nanoseconds)
{
	/* Its rank is 0, so that the profile opens on it. */
	struct event_spec spec = { waits->wall ? "wall" : "off-cpu", MEASURE_PERIOD,
				   UNIT_NANOSECONDS, .callchain = waits->callchain };

	if (waits->event < 0)
		waits->event = tally__event(waits->tally, &spec);
	return waits->event < 0 ? -ENOMEM :
				  tally__add(waits->tally, sample, waits->event, nanoseconds);
}

/* These two return the stack that they have grown, or -ENOMEM if they fail or @stack is that. */
static int push_leaf(struct waits *waits, int stack, enum wait_leaf leaf)
{
	static const char *const names[] = { "[asleep]", "[preempted]", "[runnable]" };
	struct profile *profile = waits->tally->profile;
	int location = (int)waits->leaves[leaf];

	if (!location && leaf == LEAF_UNKNOWN_WAKER)
		location = wakers__marker(profile, "[unknown waker]");
	else if (!location)
		location = profile__named_location(profile, names[leaf], IMAGE_OFF_CPU, false);
	if (location < 0 || stack < 0)
		return -ENOMEM;
	waits->leaves[leaf] = location;
	return profile__stack(profile, stack, location);
}

static int push_waker(struct waits *waits, stack_id sleeper, struct waker waker)
{
	struct profile *profile = waits->tally->profile;
	struct join key = { .sleeper = sleeper, .waker = waker };
	int id = table__intern(&waits->joins, &key, offsetof(struct join, stack));

	if (id < 0 || waits->joins.at[id].stack > 0)
		return id < 0 ? id : waits->joins.at[id].stack;

	int stack = push_leaf(waits, (int)sleeper, LEAF_ASLEEP);

	for (stack_id at = waker.stack; at && stack >= 0; at = profile->stacks.at[at].parent)
		stack = profile__stack(profile, stack, profile->stacks.at[at].location);
	return waits->joins.at[id].stack =
		       stack < 0 ? stack : profile__stack(profile, stack, waker.name);
}

/* Adds what the ranges hold of @span. */
static int add_span(struct waits *waits, const struct wait_span *span)
{
	struct time_range time = span->time;

	if (unlikely(time.from < waits->last_cut))
		return array__push(&waits->long_spans, *span) < 0 ? -ENOMEM : 0;
	array__for_each(range, &waits->ranges) {
		u64 from = MAX(MAX(time.from, range->from), waits->kept_since),
		    to = MIN(time.to, range->to);

		if (from > to || (from == to && time.from != time.to))
			continue;

		struct placed_sample part = span->sample;
		int stack = span->waker.name ? push_waker(waits, part.stack, span->waker) :
					       push_leaf(waits, (int)part.stack, span->leaf);

		if (span->has_waker && !span->waker.name) {
			stack = push_leaf(waits, stack, LEAF_UNKNOWN_WAKER);
			tally__count(waits->tally, COUNT_UNKNOWN_WAKER, to - from);
		}
		part.stack = stack;
		part.time = from;
		/* The profile lasts until its last wait ends, where no sample is. */
		if (is_real_time(from))
			time_span__add(&waits->tally->stats.times, to);
		if (stack < 0 || add_time(waits, &part, to - from))
			return -ENOMEM;
	}
	return 0;
}

int waits__add_sleep(struct waits *waits, const struct placed_sample *sample, u64 start, u64 length)
{
	struct time_range time = { start, saturating_add(start, length) };

	/* perf tells of these sleeps at their end, so no earlier result has held a part of one. */
	waits->last_cut = waits->kept_since = 0;
	return add_span(waits, &(struct wait_span){ *sample, time, LEAF_ASLEEP,
						    .has_waker = waits->with_wakers });
}

/* Adds the wait of @waiter up to @end. If it @resumes then, something must have woken it. */
static int add_wait(struct waits *waits, const struct waiter *waiter, u64 end, bool resumes)
{
	const struct wait *wait = &waiter->wait;

	if (!wait->has_sample)
		return 0;

	struct wait_span span = { wait->sample,
				  { wait->since, MAX(end, wait->since) },
				  .leaf = wait->preempted ? LEAF_PREEMPTED : LEAF_ASLEEP };

	if (wait->preempted || !waits->with_wakers || (!resumes && !wait->nr_wakings))
		return add_span(waits, &span);

	/* A sleep has one waking. With a second, or a gap in the records, we may be seeing two. */
	bool is_whole = wait->nr_losses == waits->nr_losses;
	struct wait_span runnable = { span.sample, span.time, .leaf = LEAF_RUNNABLE };

	if (is_whole && !wait->nr_wakings && waiter->woken_running &&
	    wait->since - waiter->woken_running < WAKING_LEAD)
		return add_span(waits, &runnable);
	span.has_waker = true;
	if (!is_whole || wait->nr_wakings != 1 || wait->woken > span.time.to)
		return add_span(waits, &span);
	span.waker = wait->waker;
	span.time.to = runnable.time.from = MAX(wait->woken, span.time.from);
	if (add_span(waits, &span))
		return -ENOMEM;
	return runnable.time.from < runnable.time.to ? add_span(waits, &runnable) : 0;
}

int waits__add_open(const struct waits *waits, struct tally *tally, u64 end, int *event)
{
	struct waits into = *waits;
	int err = 0;

	into.tally = tally;
	memset(&into.joins, 0, sizeof(into.joins));
	into.last_cut = 0;
	array__for_each(span, &waits->long_spans)
		err = err ?: add_span(&into, span);
	array__for_each(waiter, &waits->waiters) {
		if (!err && !waiter->ended)
			err = add_wait(&into, waiter, end, false);
	}
	table__exit(&into.joins);
	*event = into.event;
	return err;
}

static void renumber(struct placed_sample *sample, struct waker *waker, struct copier *copier)
{
	sample->stack = copier__stack(copier, sample->stack);
	sample->thread = copier__thread(copier, sample->thread);
	sample->labels = copier__labels(copier, sample->labels);
	waker->stack = copier__stack(copier, waker->stack);
	waker->name = copier__location(copier, waker->name);
}

void waits__cut(struct waits *waits, u64 time, struct copier *copier)
{
	u32 nr_spans = 0, nr_waiters = 0;

	waits->last_cut = time;
	waits->kept_since = waits->tally->kept_since;
	memset(waits->leaves, 0, sizeof(waits->leaves));
	table__exit(&waits->joins);
	array__for_each(span, &waits->long_spans) {
		if (span->time.to <= waits->kept_since)
			continue;
		renumber(&span->sample, &span->waker, copier);
		waits->long_spans.at[nr_spans++] = *span;
	}
	array__for_each(waiter, &waits->waiters) {
		if (waiter->ended && waiter->ended + EXIT_NANOSECONDS < time)
			continue;
		renumber(&waiter->wait.sample, &waiter->wait.waker, copier);
		waits->waiters.at[nr_waiters++] = *waiter;
	}
	waits->long_spans.nr = nr_spans;
	waits->waiters.nr = nr_waiters;
	table__unhash(&waits->waiters);
}

static bool is_waiting(const struct waiter *waiter)
{
	return waiter->wait.has_sample || waiter->wait.switched_out;
}

static int close_wait(struct waits *waits, struct waiter *waiter, u64 time, bool resumes)
{
	int err = add_wait(waits, waiter, time, resumes);

	waiter->wait = (struct wait){};
	waiter->woken_running = 0;
	return err;
}

/* Its switch-in was lost, and with that its end. */
static void drop_wait(struct waits *waits, struct waiter *waiter)
{
	tally__count(waits->tally, COUNT_UNPAIRED, waiter->wait.has_sample);
	waiter->wait = (struct wait){};
}

/* A switch-out has a sample, a record, or both in either order. A second of a kind is another. */
static void leave(struct waits *waits, struct waiter *waiter, const struct sched_step *step)
{
	struct wait *wait = &waiter->wait;

	if (step->kind == STEP_OUT ? wait->switched_out : wait->has_sample)
		drop_wait(waits, waiter);
	if (!is_waiting(waiter))
		wait->nr_losses = waits->nr_losses;
	if (!wait->switched_out)
		wait->since = step->time;
	wait->preempted |= step->preempted;
	if (step->kind == STEP_OUT) {
		wait->switched_out = true;
	} else {
		wait->has_sample = true;
		wait->sampled_tid = step->sampled_tid;
		wait->sample = step->sample;
	}
}

static void wake(struct waiter *waiter, const struct sched_step *step)
{
	struct wait *wait = &waiter->wait;

	if (is_waiting(waiter) && step->time >= wait->since) {
		wait->nr_wakings++;
		wait->woken = step->time;
		wait->waker = step->waker;
	} else if (step->time > waiter->switched_in) {
		waiter->woken_running = step->time;
	}
}

/* The thread has run up to @time. */
static void count_run(const struct waits *waits, struct run_time *run, u64 time)
{
	if (run->nr_losses != waits->nr_losses)
		*run = (struct run_time){ .nr_losses = waits->nr_losses };
	if (run->counted_to && time > run->counted_to)
		run->unsampled += (s64)(time - run->counted_to);
	run->counted_to = time;
}

/* A timer that fires late, as in a virtual machine, still gives a sample of one period. */
static void tick(struct waits *waits, struct waiter *waiter, const struct sched_step *step)
{
	struct run_time *run = &waiter->run;

	/* A thread that is sampled on a CPU is not waiting. */
	if (waiter->wait.has_sample && waiter->wait.sampled_tid == step->tid &&
	    step->time > waiter->wait.since)
		drop_wait(waits, waiter);
	run->extra = 0;
	if (!step->counts_all)
		return;
	count_run(waits, run, step->time);
	run->unsampled = (s64)((u64)run->unsampled - step->period);
	if (++run->nr_ticks > TICKS_TO_JUDGE && run->unsampled > 0 &&
	    (u64)run->unsampled / TICKS_OF_SLACK > step->period) {
		run->extra = run->unsampled;
		run->unsampled = 0;
	}
}

int waits__is_open(struct waits *waits, s32 tid)
{
	int id = table__find(&waits->waiters, &tid, sizeof(tid));

	return id >= 0 ? waits->waiters.at[id].wait.has_sample : id == -ENOENT ? 0 : id;
}

int waits__step(struct waits *waits, const struct sched_step *step)
{
	if (step->kind == STEP_LOSS) {
		waits->nr_losses++;
		return 0;
	}

	int id = table__find(&waits->waiters, &step->tid, sizeof(step->tid));

	if (id == -ENOENT)
		id = array__push(&waits->waiters, (struct waiter){ .tid = step->tid });
	if (id < 0)
		return id;

	struct waiter *waiter = &waits->waiters.at[id];

	switch (step->kind) {
	case STEP_FORK:
		*waiter = (struct waiter){ .tid = step->tid };
		return 0;
	case STEP_EXIT:
		waiter->ended = step->time;
		return close_wait(waits, waiter, step->time, false);
	case STEP_OUT:
		count_run(waits, &waiter->run, step->time);
		waiter->run.counted_to = 0;
		leave(waits, waiter, step);
		return 0;
	case STEP_STACK:
		/* It has come too late for its wait, and is not that of the next. */
		if (step->time < waiter->switched_in)
			tally__count(waits->tally, COUNT_UNPAIRED, 1);
		else
			leave(waits, waiter, step);
		return 0;
	case STEP_WAKING:
		wake(waiter, step);
		return 0;
	case STEP_IN:
		waiter->switched_in = waiter->run.counted_to = step->time;
		tally__count(waits->tally, COUNT_WAITS, waiter->wait.has_sample);
		return close_wait(waits, waiter, step->time, true);
	case STEP_RUNNING:
		tick(waits, waiter, step);
		return 0;
	default:
		tally__count(waits->tally, COUNT_MISSED_TICKS, waiter->run.extra);
		return add_time(waits, &step->sample,
				saturating_add(step->period, waiter->run.extra));
	}
}
