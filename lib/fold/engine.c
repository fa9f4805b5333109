// SPDX-License-Identifier: GPL-2.0-only
#include "fold/engine.h"

#include <sys/param.h>

#include "fold/notices/notices.h"
#include "perfdata/features.h"
#include "profile/copy.h"
#include "profile/rebuild.h"

#define LAUNCHER_GONE (-2)

static bool wants_debug_info(const struct view *view)
{
	return !view->no_inline || view->srcline;
}

/* A recording that does not name its machine is nearly always of this one. */
static const char *machine_name(const struct engine *engine)
{
	return header__string(&engine->session->header, FEATURE_ARCH) ?: engine->host.machine;
}

static int init_stacks(struct engine *engine)
{
	const struct header *header = &engine->session->header;
	struct engine_options *options = &engine->options;
	struct search_paths *paths = &options->paths;

	uname(&engine->host);
	paths->kernel_release = header__string(header, FEATURE_OSRELEASE) ?: engine->host.release;
	paths->same_machine = !strcmp(paths->kernel_release, engine->host.release) &&
			      !strcmp(machine_name(engine), engine->host.machine);
	jit__init(&engine->jit, &engine->profile, paths->same_machine,
		  session__is_live(engine->session));
	engine->symbolizer =
		symbolizer__new(paths, !options->view->no_inline, wants_debug_info(options->view));
	if (!engine->symbolizer ||
	    images__init(&engine->images, &engine->profile, engine->session, paths,
			 engine->symbolizer) ||
	    sites__init(&engine->sites, &engine->profile, &engine->images, &engine->jit,
			engine->symbolizer, &options->resolver, options->kallsyms))
		return -ENOMEM;
	return stacks__init(&engine->stacks, &engine->profile, &engine->sites, machine_name(engine),
			    header__lbr_depth(header));
}

int engine__init(struct engine *engine, const struct engine_options *options,
		 const struct session *session, struct sideband *sideband, struct error *error)
{
	const struct header *header = &session->header;

	*engine = (struct engine){
		.options = *options,
		.session = session,
		.sideband = sideband,
		.times_waits = options->times_waits,
		/* Samples that are decoded from a hardware trace come when the decoder gets to
		   them. */
		.can_follow = !options->unordered && !header->has_trace,
	};
	if (profile__init(&engine->profile))
		return -ENOMEM;
	engine->profile.timeline.budget = options->timeline;
	tally__init(&engine->tally, &engine->profile);
	machine__init(&engine->machine, &engine->profile, &engine->options.resolver);
	labeller__init(&engine->labeller, &engine->profile, options->view, &engine->tally.stats);
	losses__init(&engine->losses, &engine->tally.stats, header);
	evlist__init(&engine->evlist, &engine->tally, header, options->view, engine->times_waits,
		     options->off_cpu.wakers);
	if (off_cpu__init(&engine->off_cpu, &options->off_cpu, header, &engine->tally,
			  &engine->machine, &engine->stacks))
		return -ENOMEM;
	return evlist__check_fields(&engine->evlist, error) ?: init_stacks(engine);
}

void engine__exit(struct engine *engine)
{
	off_cpu__exit(&engine->off_cpu);
	losses__exit(&engine->losses);
	labeller__exit(&engine->labeller);
	evlist__exit(&engine->evlist);
	stacks__exit(&engine->stacks);
	sites__exit(&engine->sites);
	symbolizer__free(engine->symbolizer);
	jit__exit(&engine->jit);
	images__exit(&engine->images);
	machine__exit(&engine->machine);
	tally__exit(&engine->tally);
	profile__exit(&engine->profile);
}

static void follow_launcher(struct engine *engine, const struct record *record)
{
	struct bytes name = bytes__from(record->bytes, offsetof(struct perf_record_comm, comm));
	s32 pid = (s32)RECORD_U32(record, comm, pid);

	if (record->type != PERF_RECORD_COMM || !(record->misc & PERF_RECORD_MISC_COMM_EXEC))
		return;
	if (engine->launcher == pid)
		engine->launcher = LAUNCHER_GONE;
	else if (!engine->launcher && !strcmp(bytes__string(&name), engine->options.launcher))
		engine->launcher = pid;
}

static int process_record(struct engine *engine, const struct sideband_record *queued)
{
	const struct record *record = &queued->record;

	fold_stats__add(&engine->tally.stats, COUNT_RECORDED, queued->nr_samples);
	if (engine->options.writer)
		perf_writer__add(engine->options.writer, record);
	if (engine->options.launcher)
		follow_launcher(engine, record);
	if (engine->times_waits && off_cpu__process_record(&engine->off_cpu, record))
		return -ENOMEM;
	if (record->type == PERF_RECORD_HEADER_BUILD_ID)
		return images__add_build_ids(&engine->images, record->bytes);
	if (!record__changes_machine(record))
		return losses__process_record(&engine->losses, record);
	engine->last_change = queued->due;
	return jit__process_record(&engine->jit, record)	       ?:
		       images__process_record(&engine->images, record) ?:
		       machine__process_record(&engine->machine, record);
}

/* Processes the side-band records that are due by @time. */
static int advance(struct engine *engine, u64 time)
{
	const struct sideband_record *queued;
	int more;

	while ((more = sideband__next(engine->sideband, time, &queued)) > 0) {
		if (process_record(engine, queued))
			return -ENOMEM;
	}
	return more;
}

int engine__advance(struct engine *engine, u64 time)
{
	return time ? advance(engine, time - 1) : 0;
}

static int fold(struct engine *engine, struct evsel *evsel, const struct sample *sample);

int engine__observe(struct engine *engine, const struct sample *sample)
{
	u64 time = sample->time == NO_TIME ? 0 : sample->time;
	bool timed = engine->session->header.timed;

	/* Where records have no times, those that we can follow come before all samples. */
	if (unlikely(!timed && !time))
		time = 1;
	if (unlikely(sideband__is_due(engine->sideband, time)) && advance(engine, time))
		return -ENOMEM;
	/*
	 * perf delivers a sample that has no time at once, and one that is late when it comes. At
	 * the very time of a record, it may be on either side of that.
	 */
	engine->in_step = engine->can_follow && (time >= engine->now || !timed) &&
			  time > engine->last_change &&
			  sideband__keeps_step(engine->sideband, time);
	if (time > engine->now)
		engine->now = time;
	engine->tally.stats.counts[COUNT_GUESTS_SEEN] += is_guest_mode(sample->cpumode);

	struct evsel *evsel = evlist__find(&engine->evlist, sample);

	if (unlikely(!evsel))
		return -ENOMEM;
	if (!engine->times_waits)
		return 0;
	if (sideband__has_switches(engine->sideband, time))
		off_cpu__expect_records(&engine->off_cpu);

	const struct resolver *resolver = &engine->options.resolver;
	int early = off_cpu__observe(&engine->off_cpu, evsel, sample, engine->in_step);

	if (early <= 0)
		return early;
	return resolver->is_filtered(resolver->state) ? 0 : fold(engine, evsel, sample);
}

static int weigh(struct engine *engine, struct evsel *evsel, const struct sample *sample,
		 const struct placed_sample *placed)
{
	struct tally *tally = &engine->tally;

	if (unlikely(!evsel->has_events) && evlist__add_events(&engine->evlist, evsel))
		return -ENOMEM;
	if (tally__add(tally, placed, evsel->events[BY_PERIOD], sample->period))
		return -ENOMEM;
	if (evsel->events[BY_LATENCY] >= 0)
		return tally__add(tally, placed, evsel->events[BY_LATENCY], sample->weight);
	if (evsel->events[BY_FIELD] < 0)
		return 0;

	bool negative;
	u64 value = field__number(evsel->weight_field, sample, &negative);

	tally->stats.counts[COUNT_NEGATIVE] += negative;
	return tally__add(tally, placed, evsel->events[BY_FIELD], negative ? 0 : value);
}

/* A first sample is mostly the kernel's. While perf reads kallsyms for it, we can read too. */
static int expect_images(struct engine *engine)
{
	array__for_each(queued, sideband__pending(engine->sideband)) {
		if (images__expect(&engine->images, &queued->record))
			return -ENOMEM;
	}
	return 0;
}

static void keep_chain(struct engine *engine, const struct sample *sample)
{
	const address_list *chain = stacks__unwound(&engine->stacks);

	if (chain->nr && !engine->options.keep_stacks)
		perf_writer__set_chain(engine->options.writer, sample, chain->at, chain->nr);
}

static int fold(struct engine *engine, struct evsel *evsel, const struct sample *sample)
{
	if (unlikely(engine->launcher > 0 && sample->pid == engine->launcher)) {
		if (engine->options.writer)
			perf_writer__drop(engine->options.writer, sample);
		return 0;
	}

	struct placed_sample placed = { .time = sample->time, .cpu = sample->cpu, .count = 1 };
	struct fold_stats *stats = &engine->tally.stats;
	struct sample_context context;
	int replaced = unlikely(engine->jit.processes.nr) ? jit__advance(&engine->jit, sample) : 0;

	if (replaced > 0)
		machine__end_epoch(&engine->machine, sample->pid);
	if (replaced < 0 || machine__resolve(&engine->machine, sample, engine->in_step, &context))
		return -ENOMEM;
	if (unlikely(!engine->has_folded) && engine->options.unfiltered && expect_images(engine))
		return -ENOMEM;
	engine->has_folded = true;

	int stack = stacks__read(&engine->stacks, &evsel->callchain, &context, &placed.flaw);
	int labels = labeller__find(&engine->labeller, evsel, sample);

	if (stack < 0 || labels < 0)
		return -ENOMEM;
	if (engine->options.writer)
		keep_chain(engine, sample);
	placed.stack = stack;
	placed.thread = context.thread;
	placed.labels = labels;
	stats->counts[COUNT_FOLDED]++;
	stats->counts[COUNT_GUESTS_FOLDED] += is_guest_mode(sample->cpumode);
	/* A wait may begin before --time. */
	time_span__add(&stats->times, MAX(sample->time, engine->off_cpu.waits.ranges.at[0].from));

	int taken =
		engine->times_waits ? off_cpu__take(&engine->off_cpu, evsel, sample, &placed) : 0;

	if (taken)
		return taken < 0 ? taken : 0;
	return weigh(engine, evsel, sample, &placed);
}

int engine__fold(struct engine *engine, const struct sample *sample)
{
	struct evsel *evsel = evlist__find(&engine->evlist, sample);

	if (unlikely(!evsel))
		return -ENOMEM;

	int admitted = engine->times_waits ? off_cpu__admits(&engine->off_cpu, evsel, sample) : 1;

	return admitted > 0 ? fold(engine, evsel, sample) : admitted;
}

static int add_notices(struct engine *engine, const struct tally *tally, struct profile *profile)
{
	const struct view *view = engine->options.view;
	struct time_span times =
		engine->was_cut ? tally->stats.times : sideband__times(engine->sideband);
	struct error ignored;
	int event = view__event(view, profile, &ignored);

	/* A bad choice is reported when the profile is written. */
	if (event < 0)
		return event == -ENOMEM ? event : 0;

	const struct event_tally *sums = &tally->events.at[event];
	struct notice_input input = {
		.profile = profile,
		.event = event,
		.tally = sums,
		.stats = &tally->stats,
		.session = engine->session,
		.images = &engine->images,
		.jit = &engine->jit,
		.symbolizer = engine->symbolizer,
		.wants_debug_info = wants_debug_info(view),
		.given_vmlinux = engine->options.paths.vmlinux,
		.duration = times.last - times.first,
		.nr_throttled = losses__nr_throttled(&engine->losses),
		.filtered_event =
			view->event ? NULL : evlist__left_out_before(&engine->evlist, sums->rank),
	};

	return notices__add_for_recording(&input)      ?:
		       notices__add_for_images(&input) ?:
							 notices__fit_remedies(&input);
}

/* Makes a whole @profile of @tally, which fills it. Waits that have not ended count up to @end. */
static int complete(struct engine *engine, struct tally *tally, struct profile *profile, u64 end,
		    struct error *error)
{
	if (!engine->has_folded)
		return 0;

	int err = engine->times_waits ? off_cpu__report(&engine->off_cpu, tally, end, error) : 0;

	return err									       ?:
		       tally__finish(tally)						       ?:
		       symbolizer__name(engine->symbolizer, profile)			       ?:
		       header__describe(&engine->session->header, profile, tally->stats.times) ?:
		       evlist__describe(&engine->evlist, profile)			       ?:
		       add_notices(engine, tally, profile)				       ?:
		       (engine->options.off_cpu.wakers ? wakers__finish(profile) : 0);
}

int engine__name(struct engine *engine)
{
	return off_cpu__flush(&engine->off_cpu)	    ?:
		       tally__flush(&engine->tally) ?:
		       jit__settle(&engine->jit)    ?:
		       symbolizer__name(engine->symbolizer, &engine->profile);
}

int engine__snapshot(struct engine *engine, u64 time, struct profile *profile, struct error *error)
{
	struct tally tally CLEANUP(tally__exit) = {};

	if (engine__advance(engine, time) || engine__name(engine) ||
	    profile__copy(profile, &engine->profile) ||
	    tally__copy(&tally, profile, &engine->tally) ||
	    tally__add_slices(&tally, &engine->tally))
		return -ENOMEM;
	return complete(engine, &tally, profile, time, error);
}

int engine__finish(struct engine *engine, const char *partial, struct profile *profile,
		   struct error *error)
{
	struct profile *ours = &engine->profile;

	/* We have read further than perf: the waits end with its last sample. */
	if (partial) {
		sideband__cancel(engine->sideband);
		off_cpu__stop(&engine->off_cpu);
	}
	if (advance(engine, NO_TIME) || off_cpu__flush(&engine->off_cpu) ||
	    jit__settle(&engine->jit) || tally__add_slices(&engine->tally, &engine->tally))
		return -ENOMEM;

	u64 end = partial ? 0 : sideband__times(engine->sideband).last;

	/* perf passes over some damage in silence, such as a last record that is cut. */
	partial = partial ?: engine->session->damage;
	if (!partial && sideband__error(engine->sideband))
		partial = "the recording is damaged or cut short";
	if (partial && profile__set(ours, &ours->facts, FACT_PARTIAL, partial) < 0)
		return -ENOMEM;

	int err = off_cpu__notice_silence(&engine->off_cpu, end) ?:
			  complete(engine, &engine->tally, ours, end, error);

	profile__swap(profile, ours);
	return err;
}
