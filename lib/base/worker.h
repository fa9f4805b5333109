/* SPDX-License-Identifier: GPL-2.0-only */
/* Starts a thread in a program whose signals are not ours to take. */
#ifndef FLAME_BASE_WORKER_H
#define FLAME_BASE_WORKER_H

#include <pthread.h>

/* The thread takes no signal but its own faults. Returns 0 or a negative errno. */
int worker__start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
