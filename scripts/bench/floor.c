// SPDX-License-Identifier: GPL-2.0-only
/* A filter that drops every sample: what perf costs by itself. */
#include <perf/perf_dlfilter.h>

int filter_event(void *data __attribute__((unused)),
		 const struct perf_dlfilter_sample *sample __attribute__((unused)),
		 void *ctx __attribute__((unused)))
{
	return 1;
}
