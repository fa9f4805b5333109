// SPDX-License-Identifier: GPL-2.0-only
#include "command/interruption.h"

#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

static const int caught[] = { SIGINT, SIGTERM, SIGALRM };
static struct sigaction old_actions[ARRAY_SIZE(caught)];
static volatile sig_atomic_t running, interrupted, timed_out;
static bool is_caught;

static void note(int signal, siginfo_t *info, void *context UNUSED)
{
	int saved_errno = errno;

	/* What the terminal sends reaches the child by itself. */
	bool pass_on = signal == SIGALRM ? !interrupted : info->si_code != SI_KERNEL;

	timed_out |= !interrupted && signal == SIGALRM && info->si_code == SI_KERNEL;
	interrupted = 1;
	if (running && pass_on)
		kill(running, signal == SIGALRM ? SIGINT : signal);
	errno = saved_errno;
}

static bool parent_is_perf(void)
{
	char link[32], path[PATH_MAX];

	snprintf(link, sizeof(link), "/proc/%d/exe", getppid());
	return realpath(link, path) && !fnmatch("perf?([-_][0-9]*)", basename(path), FNM_EXTMATCH);
}

void interruption__catch(void)
{
	struct sigaction action = { .sa_sigaction = note, .sa_flags = SA_SIGINFO };

	if (is_caught)
		return;
	is_caught = true;
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaction(caught[i], &action, &old_actions[i]);
	/* A signal sent to "perf flame" ends that perf alone, and we would record for ever. */
	if (parent_is_perf())
		prctl(PR_SET_PDEATHSIG, SIGALRM);
}

void interruption__forward(pid_t child)
{
	running = child;
	if (child && interrupted)
		kill(child, SIGINT);
}

void interruption__schedule(double seconds)
{
	struct itimerval timer = { .it_value.tv_sec = (time_t)seconds };

	timer.it_value.tv_usec = (suseconds_t)((seconds - (double)timer.it_value.tv_sec) * 1e6);
	setitimer(ITIMER_REAL, &timer, NULL);
}

bool interruption__happened(void)
{
	return interrupted;
}

bool interruption__was_scheduled(void)
{
	return timed_out;
}

void interruption__release(void)
{
	prctl(PR_SET_PDEATHSIG, 0);
	interruption__schedule(0);
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaction(caught[i], &old_actions[i], NULL);
	interrupted = timed_out = 0;
	is_caught = false;
}
