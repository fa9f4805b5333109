// SPDX-License-Identifier: GPL-2.0-only
#include "fold/schedule.h"

#include <sys/param.h>

/* --last holds so many slices and the one that is open, and forgets a slice at a time. */
#define NR_SLICES 10

/* A silence of more steps than this is passed in one, lest a wrong time keep us for years. */
#define MAX_EMPTY_STEPS 4096

void schedule__init(struct schedule *schedule, const struct schedule_options *options,
		    struct engine *engine)
{
	*schedule = (struct schedule){ .options = *options, .engine = engine };
	cpu_watch__init(&schedule->watch, options->when_cpu, options->last);
}

u64 schedule__name_time(const struct schedule *schedule)
{
	return schedule->options.last ? schedule->now : schedule->period_start;
}

bool schedule__wants_rest(const struct schedule *schedule)
{
	return !schedule->options.when_cpu || schedule->options.every ||
	       schedule->watch.due != NO_TIME;
}

int schedule__emit(struct schedule *schedule)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct error error;
	int err = engine__snapshot(schedule->engine, schedule->now, &profile, &error);

	/* No thread has waited yet. If none ever does, the end says so. */
	if (err)
		return err == -ENODATA ? 0 : err;
	return schedule->options.emit(schedule->options.state, &profile,
				      schedule__name_time(schedule));
}

static u64 after(u64 time, u64 step)
{
	return step ? saturating_add(time, step) : NO_TIME;
}

/* Whether *@next is now. If so it moves on a @step, and more if @goal is very far. */
static bool is_due(const struct schedule *schedule, u64 *next, u64 step, u64 goal)
{
	if (!step || *next != schedule->now)
		return false;

	u64 nr_steps = (goal - *next) / step;

	*next = after(*next,
		      nr_steps > MAX_EMPTY_STEPS ? (nr_steps - 2ULL * NR_SLICES) * step : step);
	return true;
}

static int do_what_is_due(struct schedule *schedule, u64 goal)
{
	const struct schedule_options *options = &schedule->options;
	bool ends_period = is_due(schedule, &schedule->next_period, options->every, goal);
	bool ends_slice = is_due(schedule, &schedule->next_slice, options->last / NR_SLICES, goal);

	if (is_due(schedule, &schedule->next_step, WATCH_STEP, goal))
		cpu_watch__step(&schedule->watch, schedule->now);

	bool ends_episode = schedule->watch.due == schedule->now;
	int err = ends_slice ? engine__cut(schedule->engine, schedule->now, NR_SLICES) : 0;

	if (!err && (ends_period || ends_episode))
		err = schedule__emit(schedule);
	if (ends_episode)
		schedule->watch.due = NO_TIME;
	if (err || !ends_period || !options->by_period || options->last)
		return err;
	schedule->period_start = schedule->now;
	return engine__cut(schedule->engine, schedule->now, 0);
}

int schedule__advance(struct schedule *schedule, u64 time)
{
	const struct schedule_options *options = &schedule->options;

	if (!is_real_time(time) || time <= schedule->now)
		return 0;
	if (!schedule->now) {
		schedule->period_start = time;
		schedule->next_period = after(time, options->every);
		schedule->next_slice = after(time, options->last / NR_SLICES);
		schedule->next_step = after(time, options->when_cpu ? WATCH_STEP : 0);
	}
	for (;;) {
		u64 next = MIN(MIN(schedule->next_period, schedule->next_slice),
			       MIN(schedule->next_step, schedule->watch.due));

		schedule->now = MIN(next, time);
		if (next > time)
			return 0;

		int err = do_what_is_due(schedule, time);

		if (err)
			return err;
	}
}
