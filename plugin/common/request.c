// SPDX-License-Identifier: GPL-2.0-only
#include "common/request.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/message.h"

static atomic_bool is_requested;
static volatile sig_atomic_t heir;

static void note(int number)
{
	int saved_errno = errno;

	if (heir)
		kill(heir, number);
	else
		is_requested = true;
	errno = saved_errno;
}

void request__listen(const struct options *options)
{
	struct sigaction action = { .sa_handler = note, .sa_flags = SA_RESTART };
	sigset_t set;

	if (!options__are_periodic(options))
		return;
	sigaction(SIGUSR1, &action, NULL);
	/* perf-flame starts perf with it blocked, since until now it would have ended perf. */
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void request__announce(const struct options *options)
{
	if (options->last && !options->quiet && !options->profile_only)
		message("to write the last %g s now: kill -USR1 %d", options->last, getpid());
}

void request__forward(pid_t child)
{
	heir = child;
}

bool request__take(void)
{
	return atomic_load_explicit(&is_requested, memory_order_relaxed) &&
	       atomic_exchange(&is_requested, false);
}
