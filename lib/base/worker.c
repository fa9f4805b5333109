// SPDX-License-Identifier: GPL-2.0-only
#include "base/worker.h"

#include <signal.h>

/* For the demangler, which recurses. It is only address space. */
#define STACK_SIZE (8 << 20)

int worker__start(pthread_t *thread, void *(*run)(void *), void *argument)
{
	pthread_attr_t attributes;
	sigset_t blocked, before;
	int err = pthread_attr_init(&attributes);

	if (err)
		return -err;
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	sigfillset(&blocked);
	/* A fault that is blocked ends the process without its handler. */
	sigdelset(&blocked, SIGBUS);
	sigdelset(&blocked, SIGSEGV);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	err = pthread_create(thread, &attributes, run, argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return -err;
}
