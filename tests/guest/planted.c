// SPDX-License-Identifier: GPL-2.0-only
/*
 * planted spin|waits|naps|faults|vectors [ROUNDS]: work whose stacks are known. A round takes a
 * tenth of a second by the clock, however slow the machine. Each thread of "waits" prints its name
 * and the nanoseconds that it has waited; the main one, those that it has spun.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(clang-diagnostic-unknown-attributes): it is built with gcc */
#define FUNCTION static __attribute__((noipa))
#define INLINE static inline __attribute__((always_inline))
#define ROUND 100000000L
#define PAGES_A_ROUND 200

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static int rounds = 10, ends[2];

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

FUNCTION void leaf(void)
{
	for (volatile long turn = 0; turn < 300000; turn++)
		;
}

FUNCTION void burn(long nanoseconds)
{
	for (long end = now() + nanoseconds; now() < end;)
		leaf();
}

FUNCTION void hot(void)
{
	burn(ROUND * 3 / 4);
}

FUNCTION void cold(void)
{
	burn(ROUND / 4);
}

FUNCTION void spin(void)
{
	for (int i = 0; i < rounds; i++) {
		hot();
		cold();
	}
}

/* With SVE, the size of this frame depends on that of the CPU's vectors. */
FUNCTION __attribute__((optimize("omit-frame-pointer"))) void vectors(void)
{
#ifdef __ARM_FEATURE_SVE
	__SVInt8_t kept;

	asm volatile("" : "=w"(kept));
	spin();
	asm volatile("" : : "w"(kept));
#endif
}

FUNCTION void touch_pages(void)
{
	size_t page = getpagesize(), size = page * PAGES_A_ROUND * rounds;
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page)
		memory[at] = 1;
}

/* A round of each thread. They return how long they have waited. */
FUNCTION long nap(void)
{
	long start = now();

	usleep(ROUND / 1000);
	return now() - start;
}

INLINE void send_byte(void)
{
	if (write(ends[1], "", 1) != 1)
		abort();
}

FUNCTION long produce(void)
{
	long waited = nap();

	send_byte();
	return waited;
}

FUNCTION long consume(void)
{
	long start = now();
	char byte;

	if (read(ends[0], &byte, 1) != 1)
		abort();
	return now() - start;
}

FUNCTION void release(void)
{
	pthread_mutex_unlock(&mutex);
}

FUNCTION long hold(void)
{
	pthread_mutex_lock(&mutex);
	pthread_barrier_wait(&barrier);

	long waited = nap();

	release();
	pthread_barrier_wait(&barrier);
	return waited;
}

FUNCTION long acquire(void)
{
	long start = now();

	pthread_mutex_lock(&mutex);
	return now() - start;
}

FUNCTION long contend(void)
{
	pthread_barrier_wait(&barrier);

	long waited = acquire();

	pthread_mutex_unlock(&mutex);
	pthread_barrier_wait(&barrier);
	return waited;
}

static struct role {
	const char *name;
	long (*round)(void);
	pthread_t thread;
} roles[] = {
	{ "sleeper", nap }, { "producer", produce },  { "consumer", consume },
	{ "holder", hold }, { "contender", contend },
};

FUNCTION void *play(void *argument)
{
	const struct role *role = argument;
	long waited = 0;

	pthread_setname_np(pthread_self(), role->name);
	for (int i = 0; i < rounds; i++)
		waited += role->round();
	printf("%s %ld\n", role->name, waited);
	return NULL;
}

/* A main thread that is @busy meanwhile gives the timers something to interrupt. */
FUNCTION void waits(bool busy)
{
	struct role *end = roles + sizeof(roles) / sizeof(*roles);

	if (pipe(ends) || pthread_barrier_init(&barrier, NULL, 2))
		abort();
	for (struct role *role = roles; role < end; role++)
		pthread_create(&role->thread, NULL, play, role);

	long start = now();

	if (busy)
		spin();
	printf("main %ld\n", now() - start);
	for (struct role *role = roles; role < end; role++)
		pthread_join(role->thread, NULL);
}

int main(int argc, char **argv)
{
	if (argc > 2)
		rounds = (int)strtol(argv[2], NULL, 10);
	if (argc < 2 || !strcmp(argv[1], "spin"))
		spin();
	else if (!strcmp(argv[1], "waits") || !strcmp(argv[1], "naps"))
		waits(!strcmp(argv[1], "waits"));
	else if (!strcmp(argv[1], "vectors"))
		vectors();
	else
		touch_pages();
	return 0;
}
/* NOLINTEND(clang-diagnostic-unknown-attributes) */
