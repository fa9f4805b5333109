// SPDX-License-Identifier: GPL-2.0-only
#include "bus_error.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/types.h"

static struct sigaction earlier;

static void handle(int number, siginfo_t *info, void *context UNUSED)
{
	static const char text[] =
		"flame: the recording, a program or its debug file was cut short while it was being read, or its disk failed. Nothing was written\n";
	static bool told;

	if (info->si_code != BUS_ADRERR) {
		sigaction(number, &earlier, NULL);
		raise(number);
		return;
	}
	/* Several threads may be reading that file. */
	while (__atomic_test_and_set(&told, __ATOMIC_RELAXED))
		pause();
	(void)!write(STDERR_FILENO, text, sizeof(text) - 1);
	_exit(EXIT_FAILURE);
}

void bus_error__watch(void)
{
	struct sigaction ours = { .sa_sigaction = handle, .sa_flags = SA_SIGINFO };

	sigaction(SIGBUS, &ours, &earlier);
}
