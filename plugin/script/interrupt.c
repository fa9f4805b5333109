// SPDX-License-Identifier: GPL-2.0-only
#include "interrupt.h"

#include <signal.h>

static struct sigaction perfs_action;
static volatile sig_atomic_t interrupted;
static bool watching;

static void set_blocked(int how)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	pthread_sigmask(how, &set, NULL);
}

void interrupt__hold(void)
{
	set_blocked(SIG_BLOCK);
}

static void pass_on(int number)
{
	interrupted = 1;
	perfs_action.sa_handler(number);
}

void interrupt__watch(void)
{
	struct sigaction ours = { .sa_handler = pass_on, .sa_flags = SA_RESTART };

	watching = !sigaction(SIGINT, NULL, &perfs_action) &&
		   !(perfs_action.sa_flags & SA_SIGINFO) && perfs_action.sa_handler != SIG_DFL &&
		   perfs_action.sa_handler != SIG_IGN;
	if (watching)
		sigaction(SIGINT, &ours, NULL);
	set_blocked(SIG_UNBLOCK);
}

bool interrupt__finish(void)
{
	if (watching)
		signal(SIGINT, SIG_DFL);
	return interrupted;
}
