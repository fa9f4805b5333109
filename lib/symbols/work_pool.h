/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs tasks on a few threads, which take no signals. */
#ifndef FLAME_SYMBOLS_WORK_POOL_H
#define FLAME_SYMBOLS_WORK_POOL_H

#include <pthread.h>

#include "base/types.h"

#define MAX_WORKERS 8

/* Part of the caller's own struct. It may be submitted again once it has started. */
struct work {
	void (*run)(struct work *task);
	struct work *next;
};

#define task__owner(task, type, member) ((type *)((char *)(task)-offsetof(type, member)))

struct work_pool {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct work *first, *last;
	u32 nr_running, nr_idle;
	u32 nr_threads, max_threads;
	bool closing;
	pthread_t threads[MAX_WORKERS - 1];
};

void work_pool__init(struct work_pool *pool);

/* Drops the tasks that have not started, and waits for the others. */
void work_pool__exit(struct work_pool *pool);

/* Tasks may call this too. An @urgent one goes before those that wait. */
void work_pool__submit(struct work_pool *pool, struct work *task, bool urgent);

/* Works along until all tasks are done, so they are even if no thread could be started. */
void work_pool__drain(struct work_pool *pool);

#endif
