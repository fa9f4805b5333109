// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/work_pool.h"

#include <sched.h>

#include "base/worker.h"

void work_pool__init(struct work_pool *pool)
{
	cpu_set_t cpus;
	u32 nr = sched_getaffinity(0, sizeof(cpus), &cpus) ? MAX_WORKERS : CPU_COUNT(&cpus);

	*pool = (struct work_pool){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.max_threads = (nr < MAX_WORKERS ? nr : MAX_WORKERS) - 1,
	};
}

/* Runs one task, or waits for a change. The lock is held before and after. */
static void step(struct work_pool *pool)
{
	struct work *task = pool->first;

	if (!task) {
		pool->nr_idle++;
		pthread_cond_wait(&pool->changed, &pool->lock);
		pool->nr_idle--;
		return;
	}
	pool->first = task->next;
	pool->nr_running++;
	pthread_mutex_unlock(&pool->lock);
	task->run(task);
	pthread_mutex_lock(&pool->lock);
	if (!--pool->nr_running && !pool->first)
		pthread_cond_broadcast(&pool->changed);
}

static void *work(void *context)
{
	struct work_pool *pool = context;

	pthread_mutex_lock(&pool->lock);
	while (!pool->closing)
		step(pool);
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

void work_pool__submit(struct work_pool *pool, struct work *task, bool urgent)
{
	pthread_mutex_lock(&pool->lock);

	bool backlog = pool->first || !pool->nr_idle;

	task->next = urgent ? pool->first : NULL;
	if (urgent || !pool->first)
		pool->first = task;
	else
		pool->last->next = task;
	if (!task->next)
		pool->last = task;
	if (backlog && pool->nr_threads < pool->max_threads && !pool->closing &&
	    !worker__start(&pool->threads[pool->nr_threads], work, pool))
		pool->nr_threads++;
	pthread_cond_signal(&pool->changed);
	pthread_mutex_unlock(&pool->lock);
}

void work_pool__drain(struct work_pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	while (pool->first || pool->nr_running)
		step(pool);
	pthread_mutex_unlock(&pool->lock);
}

void work_pool__exit(struct work_pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	pool->closing = true;
	pthread_cond_broadcast(&pool->changed);
	pthread_mutex_unlock(&pool->lock);
	for (u32 i = 0; i < pool->nr_threads; i++)
		pthread_join(pool->threads[i], NULL);
	pool->nr_threads = 0;
}
