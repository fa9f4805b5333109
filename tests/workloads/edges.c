// SPDX-License-Identifier: GPL-2.0-only
/* edges NAME [ARGUMENT...]: runs main;NAME, each of which makes a stack that is hard to follow. */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "spin.h"

static volatile sig_atomic_t signalled;
static volatile long sink;

FUNCTION void work(void)
{
	SPIN(2);
}

FUNCTION void on_alarm(int number)
{
	work();
	signalled = number;
}

FUNCTION void interrupted(void)
{
	while (!signalled)
		continue;
}

FUNCTION void in_handler(char **args)
{
	signal(SIGALRM, on_alarm);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 10000 }, NULL);
	interrupted();
	sink = (long)args;
}

FUNCTION void in_vdso(char **args)
{
	struct timespec now;

	for (int i = 0; i < 2000000; i++)
		clock_gettime(CLOCK_MONOTONIC_COARSE + i % 2, &now);
	sink = (long)args;
}

FUNCTION void in_kernel(char **args)
{
	static char buffer[65536];
	int fd = open("/dev/urandom", O_RDONLY);

	for (int i = 0; i < 300; i++)
		if (fd < 0 || read(fd, buffer, sizeof(buffer)) < 0)
			err(1, "%s", args[-1]);
	close(fd);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
FUNCTION void descend(long depth)
{
	if (depth > 1)
		descend(depth - 1);
	else
		work();
	sink = depth;
}

FUNCTION void recursion(char **args)
{
	descend(strtol(args[0], NULL, 0));
}

/* With an argument most of the locals stay untouched, and the kernel stops its dump at them. */
FUNCTION void big_frame(char **args)
{
	volatile char locals[16384];

	for (size_t i = 0; i < (args[0] ? 1 : sizeof(locals)); i++)
		locals[i] = 1;
	work();
	sink = (unsigned char)locals[0];
}

FUNCTION __attribute__((noreturn)) void never_returns(void)
{
	work();
	exit(0);
}

/* Built with -fno-toplevel-reorder -fno-align-functions, its return address is the next symbol. */
FUNCTION void ends_in_call(char **args)
{
	sink = (long)args;
	never_returns();
}

FUNCTION void then_exec(char **args)
{
	work();
	execv(args[0], args);
	err(1, "%s", args[0]);
}

/* Prints where each library was. */
FUNCTION void libraries(char **args)
{
	for (; *args; args++) {
		void *library = dlopen(*args, RTLD_NOW);
		void (*enter)(void) = library ? (void (*)(void))dlsym(library, "enter") : NULL;

		if (!enter)
			errx(1, "%s", dlerror());
		printf("%p\n", (void *)enter);
		enter();
		dlclose(library);
	}
}

FUNCTION void *thread_main(void *name)
{
	prctl(PR_SET_NAME, name);
	work();
	return NULL;
}

FUNCTION void threads(char **args)
{
	for (; *args; args++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, thread_main, *args) || pthread_join(thread, NULL))
			errx(1, "no thread");
	}
}

/* Says when it has been busy for a while, and goes on until it is stopped. */
FUNCTION void until_stopped(char **args)
{
	work();
	fprintf(stderr, "%s\n", args[0]);
	for (int i = 0; i < 1000; i++)
		work();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(char **args);
	} edges[] = {
#define EDGE(name) { #name, name }
		EDGE(in_handler), EDGE(in_vdso),       EDGE(in_kernel), EDGE(recursion),
		EDGE(big_frame),  EDGE(ends_in_call),  EDGE(then_exec), EDGE(libraries),
		EDGE(threads),	  EDGE(until_stopped),
	};

	for (size_t i = 0; argc > 1 && i < sizeof(edges) / sizeof(*edges); i++) {
		if (!strcmp(argv[1], edges[i].name)) {
			edges[i].run(argv + 2);
			return 0;
		}
	}
	errx(2, "usage: edges NAME [ARGUMENT...]");
}
