// SPDX-License-Identifier: GPL-2.0-only
/* perf's filter ABI: what perf calls, and what we may ask of it. */
#include <perf/perf_dlfilter.h>

#include "run.h"

#define EXPORT __attribute__((visibility("default")))

/* perf fills it in when it loads us. */
EXPORT struct perf_dlfilter_fns perf_dlfilter_fns;

static struct resolved_address resolve(void *ctx, u64 address)
{
	/* With a size that covers the later ->priv, newer perfs allocate on every call. */
	struct perf_dlfilter_al al = { .size = offsetof(struct perf_dlfilter_al, comm) +
					       sizeof(al.comm) };

	if (perf_dlfilter_fns.resolve_address(ctx, address, &al))
		return (struct resolved_address){};
	return (struct resolved_address){
		.dso = al.dso,
		.build_id = al.buildid,
		.build_id_size = al.buildid_size,
		.offset = al.addr,
		.symbol = al.sym,
		.distance = al.symoff,
		.symbol_end = al.sym_end,
	};
}

static const char *comm(void *ctx)
{
	const struct perf_dlfilter_al *al = perf_dlfilter_fns.resolve_ip(ctx);

	return al && al->comm ? al->comm : "";
}

static bool is_filtered(void *ctx)
{
	const struct perf_dlfilter_al *al = perf_dlfilter_fns.resolve_ip(ctx);

	return !al || al->filtered;
}

static struct sample convert(const struct perf_dlfilter_sample *sample, void *ctx)
{
	return (struct sample){
		.attr = perf_dlfilter_fns.attr(ctx),
		.event = sample->event,
		.id = sample->id,
		.pid = sample->pid,
		.tid = sample->tid,
		.cpu = sample->cpu,
		.misc = sample->misc,
		.cpumode = sample->cpumode,
		.time = sample->time,
		.ip = sample->ip,
		.period = sample->period,
		.weight = sample->weight,
		.chain = (const u64 *)sample->raw_callchain,
		.nr_chain = sample->raw_callchain_nr,
		.branches = sample->brstack,
		.nr_branches = sample->brstack_nr,
		.raw = sample->raw_data,
		.raw_size = sample->raw_size,
	};
}

/* perf passes the same @ctx to every call. */
EXPORT int start(void **data UNUSED, void *ctx)
{
	int argc;
	char **argv = perf_dlfilter_fns.args(ctx, &argc);

	run__start(argc, argv, (struct resolver){ resolve, comm, is_filtered, ctx });
	return 0;
}

/* Of both, 1 has perf drop the sample, and a negative errno has it stop. */
EXPORT int filter_event_early(void *data UNUSED, const struct perf_dlfilter_sample *sample,
			      void *ctx)
{
	struct sample ours = convert(sample, ctx);

	return run__observe(&ours);
}

EXPORT int filter_event(void *data UNUSED, const struct perf_dlfilter_sample *sample, void *ctx)
{
	struct sample ours = convert(sample, ctx);

	return run__fold(&ours) ?: 1;
}

EXPORT const char *filter_description(const char **long_description)
{
	*long_description =
		"Folds the samples in memory and writes a flame graph to standard output: an SVG\n"
		"that is a picture anywhere and a profiler in a browser. See --dlarg=--help and\n"
		"perf-script-flame(1).";
	return "Draw a flame graph";
}
