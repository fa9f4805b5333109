// SPDX-License-Identifier: GPL-2.0-only
#include "command/live.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/worker.h"
#include "common/clock.h"
#include "common/message.h"
#include "common/progress.h"
#include "common/request.h"
#include "perfdata/tick.h"

#define PING_INTERVAL (100 * MILLISECOND)

int live__init(struct live *live, struct recorder *recorder)
{
	*live = (struct live){ recorder, .launcher.socket = -1, .records = -1 };
	return control__init(&live->control) ?:
		       launcher__init(&live->launcher, recorder->options->command.program);
}

void live__exit(struct live *live)
{
	launcher__exit(&live->launcher);
	control__exit(&live->control);
}

static void show_status(const struct live *live, u64 now)
{
	const struct options *options = live->recorder->options;
	u64 seconds = (now - live->start) / SECOND;
	char signal[32] = "";

	if (options__are_periodic(options))
		snprintf(signal, sizeof(signal), "; kill -USR1 %d writes", getpid());
	else if (options->command.program)
		return; /* the terminal is the program's */
	progress__show("%" PRIu64 ":%02u:%02u, %" PRIu64 " samples, %" PRIu64 " lost%s",
		       seconds / 3600, (u32)(seconds / 60 % 60), (u32)(seconds % 60),
		       live->pump.nr_samples, live->pump.nr_lost, signal);
}

/* Tells flame.so that all records up to @time have come. */
static void tick(struct live *live, u64 time)
{
	bool write_now = live->request_time &&
			 (time >= live->request_time || live->pump.latest >= live->request_time);

	if (options__are_periodic(live->recorder->options))
		pump__tick(&live->pump, time, write_now ? TICK_WRITE_NOW : 0);
	if (write_now) {
		live->request_time = 0;
		runtime__ask(live->recorder->runtime, &live->pump);
	}
}

/*
 * A JVM names its code only when asked, and so is asked before each result that we foresee. One
 * that we have not started writes no map when it ends, so it is asked at 1, 2, 4, ... seconds.
 */
static u64 time_between_asks(const struct live *live)
{
	const struct options *options = live->recorder->options;

	if (options->every || options->when_cpu)
		return (u64)((options->every ?: options->last / 2) * SECOND);
	if (options->command.program || options->command.duration)
		return 0;
	return live->last_ask ?: SECOND;
}

static void ask_runtime(struct live *live)
{
	u64 interval = time_between_asks(live);

	if (!interval || clock__now(CLOCK_MONOTONIC) - live->start < live->last_ask + interval)
		return;
	runtime__ask(live->recorder->runtime, &live->pump);
	live->last_ask = (clock__now(CLOCK_MONOTONIC) - live->start) / interval * interval;
}

static void ping(struct live *live, u64 now)
{
	live->next_ping = now + PING_INTERVAL;
	/* perf answers only when it is idle. A busy one ends its rounds by itself. */
	if (control__ping(&live->control))
		live->nr_records_at_ping = live->pump.nr_records;
	else
		tick(live, 0);
	show_status(live, now);
}

static void step(struct live *live)
{
	struct pump *pump = &live->pump;
	struct pollfd fds[4] = { { live->control.answers[0], POLLIN, 0 },
				 { live->launcher.socket, POLLIN, 0 } };
	u64 now = clock__now(CLOCK_MONOTONIC);

	if (now >= live->next_ping)
		ping(live, now);
	pump__poll_for(pump, fds + 2);
	poll(fds, ARRAY_SIZE(fds), (int)((live->next_ping - now) / MILLISECOND + 1));
	if (fds[1].revents)
		launcher__serve(&live->launcher);
	if (request__take() && !live->request_time)
		live->request_time = clock__now(CLOCK_MONOTONIC);
	ask_runtime(live);

	bool answered = fds[0].revents && control__take_answer(&live->control);
	bool is_dry = pump__move(pump);

	if (!answered)
		return;
	tick(live, is_dry ? live->control.drained_time : 0);
	/* Before it answers, perf finds all its buffers empty. So nothing is missing before these.
	 */
	if (is_dry && pump->nr_records == live->nr_records_at_ping)
		pump__end_rounds(pump);
}

/* perf ends as its program has, so it has failed only if that has not ended. */
static bool has_died(const struct live *live)
{
	const struct pump *pump = &live->pump;
	int status = live->recorder->status;

	if (!status || status == STATUS_SIGNAL + SIGINT || status == STATUS_SIGNAL + SIGTERM)
		return false;
	if (!pump->program || pump->program_is_recorded)
		return !pump->program_has_ended;
	/* As with -p, there is no record of its end. */
	return !kill(pump->program, 0) || errno == EPERM;
}

static void *tend(void *argument)
{
	struct live *live = argument;
	struct pump *pump = &live->pump;
	struct pollfd fds[2];

	while (pump->from >= 0)
		step(live);
	progress__clear();
	recorder__wait(live->recorder);
	if (has_died(live))
		message("perf record has failed with status %d", live->recorder->status);
	if (has_died(live) || pump->is_damaged)
		pump__cut_short(pump);
	runtime__ask(live->recorder->runtime, NULL);
	for (pump__poll_for(pump, fds); fds[1].fd >= 0; pump__poll_for(pump, fds)) {
		poll(fds, ARRAY_SIZE(fds), -1);
		pump__move(pump);
	}
	pump__exit(pump);
	return NULL;
}

static void note_mapping(void *runtime, pid_t pid, const char *path)
{
	runtime__note_mapping(runtime, pid, path);
}

/* perf writes it once it has opened its events, in one piece. */
static bool read_header(int fd)
{
	u64 header[2];

	return TEMP_FAILURE_RETRY(read(fd, header, sizeof(header))) == sizeof(header) &&
	       header[0] == PERF_MAGIC && header[1] == PIPE_HEADER_SIZE;
}

bool live__start(struct live *live)
{
	struct recorder *recorder = live->recorder;
	int from[2] = { -1, -1 }, to[2] = { -1, -1 };
	int err = pipe2(from, O_CLOEXEC) || pipe2(to, O_CLOEXEC) ? -errno : 0;
	bool has_started = !err && recorder__start(recorder, from[1]);

	close(from[1]);

	bool is_writing = has_started && read_header(from[0]);

	pump__init(&live->pump, from[0], to[1]);
	live->pump.mapped = note_mapping;
	live->pump.state = recorder->runtime;
	live->records = to[0];
	if (is_writing) {
		recorder__start_timer(recorder);
		live->start = clock__now(CLOCK_MONOTONIC);
		err = worker__start(&live->thread, tend, live);
		if (!err)
			return true;
	}
	if (err)
		message("cannot record: %s", strerror(-err));
	pump__exit(&live->pump);
	launcher__exit(&live->launcher);
	close(to[0]);
	if (has_started)
		recorder__wait(recorder);
	return false;
}

void live__wait(struct live *live)
{
	pthread_join(live->thread, NULL);
}
