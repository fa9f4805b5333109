// SPDX-License-Identifier: GPL-2.0-only
/*
 * A filter that keeps every sample and prints how perf called it. The argument
 * fail-start or fail-stop makes that call fail.
 */
#include <errno.h>
#include <perf/perf_dlfilter.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct perf_dlfilter_fns perf_dlfilter_fns;

static int samples, stop_result;

int start(void **data, void *ctx)
{
	int argc, result = 0;
	char **argv = perf_dlfilter_fns.args(ctx, &argc);

	printf("start%s", isatty(STDOUT_FILENO) ? " on a terminal" : "");
	for (int i = 0; i < argc; i++) {
		printf(" [%s]", argv[i]);
		if (!strcmp(argv[i], "fail-start"))
			result = -EINVAL;
		if (!strcmp(argv[i], "fail-stop"))
			stop_result = -EIO;
	}
	printf("\n");
	return result;
}

int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	samples++;
	return 0;
}

int stop(void *data, void *ctx)
{
	printf("stop after %d\n", samples);
	return stop_result;
}
