// SPDX-License-Identifier: GPL-2.0-only
#include "folder.h"

#include "header.h"
#include "notices.h"

/* A live pipe says nothing of its machine; it is nearly always this one. */
static const char *machine_fact(const struct folder *folder, enum feature feature, const char *ours)
{
	return header__string(&folder->recording, feature) ?: ours;
}

static void set_paths(struct folder *folder, const struct perf_args *args)
{
	const struct utsname *host = &folder->host;

	uname(&folder->host);
	folder->paths = (struct search_paths){
		.symfs = args->symfs,
		/* perf sets it, after its config and --symfs. */
		.buildid_dir = getenv("PERF_BUILDID_DIR"),
		.vmlinux = args->vmlinux,
		.kernel_release = machine_fact(folder, FEATURE_OSRELEASE, host->release),
	};
	folder->paths.same_machine =
		!strcmp(folder->paths.kernel_release, host->release) &&
		!strcmp(machine_fact(folder, FEATURE_ARCH, host->machine), host->machine);
}

static bool wants_debug_info(const struct view *view)
{
	return !view->no_inline || view->srcline;
}

int folder__init(struct folder *folder, const struct options *options, const struct perf_args *args,
		 struct error *error)
{
	struct profile *profile = &folder->profile;
	struct recording *recording = &folder->recording;

	folder->options = options;
	folder->folds_early = !args->may_filter;
	folder->times_waits = options->off_cpu || options->wall;
	labeller__init(&folder->labeller, profile, &options->view);
	if (profile__init(profile) || recording__find(recording, args->input))
		return -ENOMEM;
	profile->timeline.budget = options->timeline;
	set_paths(folder, args);

	folder->tally.profile = profile;
	folder->sources = (struct sources){ options, recording, &folder->tally,
					    .tracepoints.recording = recording };
	if (!recording__is_live(recording) && sources__check_fields(&folder->sources, error))
		return -EINVAL;

	int status = survey__start(&folder->survey, recording);

	if (status)
		return status;
	if (folder->times_waits) {
		survey__wait(&folder->survey);
		off_cpu__init(&folder->off_cpu, &folder->tally, recording, options->wall,
			      folder->survey.nr_switches);
	}
	tasks__init(&folder->tasks, profile, args->unordered ? NULL : &folder->survey);
	folder->images = (struct images){
		.profile = profile,
		.recording = recording,
		.paths = &folder->paths,
		.symbolizer = symbolizer__new(&folder->paths, !options->view.no_inline,
					      wants_debug_info(&options->view)),
	};
	if (!folder->images.symbolizer)
		return -ENOMEM;
	return sites__init(&folder->sites, &folder->images, args->kallsyms) ?:
		       stacks__init(&folder->stacks, &folder->sites,
				    machine_fact(folder, FEATURE_ARCH, folder->host.machine),
				    header__lbr_depth(recording));
}

static int weigh(struct folder *folder, struct source *source,
		 const struct perf_dlfilter_sample *sample, const struct placed_sample *placed)
{
	if (unlikely(!source->has_events) && sources__add_events(&folder->sources, source))
		return -ENOMEM;
	if (tally__add(&folder->tally, placed, source->events[BY_PERIOD], sample->period))
		return -ENOMEM;
	if (source->events[BY_LATENCY] >= 0)
		return tally__add(&folder->tally, placed, source->events[BY_LATENCY],
				  sample->weight);
	if (source->events[BY_FIELD] < 0)
		return 0;

	bool negative;
	u64 value = field__number(source->weight_field, sample, &negative);

	folder->nr_negative += negative;
	return tally__add(&folder->tally, placed, source->events[BY_FIELD], negative ? 0 : value);
}

int folder__fold(struct folder *folder, const struct perf_dlfilter_sample *sample, void *ctx)
{
	struct source *source = sources__find(&folder->sources, sample, ctx);
	struct origin origin = { .sample = sample, .ctx = ctx };
	struct placed_sample placed = { .time = sample->time, .cpu = sample->cpu };

	if (!source || tasks__identify(&folder->tasks, &origin))
		return -ENOMEM;
	/* A first sample is mostly the kernel's, and perf then takes long to read kallsyms. */
	if (unlikely(!folder->nr_samples) && folder->folds_early &&
	    images__expect(&folder->images, &folder->tasks.pending))
		return -ENOMEM;

	int stack = stacks__read(&folder->stacks, &source->recipe, &origin, &placed.flaw);
	int labels =
		folder->labeller.is_needed ? labeller__find(&folder->labeller, source, sample) : 0;

	if (stack < 0 || labels < 0)
		return -ENOMEM;
	placed.stack = stack;
	placed.thread = origin.thread;
	placed.labels = labels;
	folder->nr_samples++;
	folder->nr_guests_folded += is_guest_mode(sample->cpumode);
	time_span__add(&folder->times, sample->time);

	int taken =
		folder->times_waits ? off_cpu__take(&folder->off_cpu, source, sample, &placed) : 0;

	if (taken)
		return taken < 0 ? taken : 0;
	return weigh(folder, source, sample, &placed);
}

int folder__preview(struct folder *folder, const struct perf_dlfilter_sample *sample, void *ctx)
{
	folder->nr_guests_seen += is_guest_mode(sample->cpumode);
	if (folder->times_waits || !folder->folds_early) {
		const struct source *source = sources__find(&folder->sources, sample, ctx);

		if (!source ||
		    (folder->times_waits && off_cpu__observe(&folder->off_cpu, source, sample)))
			return -ENOMEM;
	}
	/*
	 * Before its filters perf looks up the sample's symbol, which costs as much
	 * as all that we do. With no filter given it would drop only guests' samples.
	 */
	if (!folder->folds_early || !is_host_mode(sample->cpumode))
		return 0;
	return folder__fold(folder, sample, ctx) ?: 1;
}

static int add_notices(struct folder *folder)
{
	const struct view *view = &folder->options->view;
	struct error ignored;
	int event = view__event(view, &folder->profile, &ignored);

	/* A bad choice is reported when the profile is written. */
	if (event < 0)
		return event == -ENOMEM ? event : 0;

	struct notice_input input = {
		.profile = &folder->profile,
		.event = event,
		.tally = &folder->tally.events.at[event],
		.recording = &folder->recording,
		.survey = &folder->survey,
		.images = &folder->images,
		.wants_debug_info = wants_debug_info(view),
		.given_vmlinux = folder->paths.vmlinux,
		.nr_without_cpu = folder->labeller.nr_without_cpu,
		.nr_negative = folder->nr_negative,
		.nr_guests = folder->nr_guests_folded ? 0 : folder->nr_guests_seen,
		.nr_samples = folder->nr_samples,
		.filtered_event =
			view->event ? NULL :
				      sources__left_out_before(&folder->sources,
							       folder->tally.events.at[event].rank),
	};

	return notices__add_for_recording(&input) ?: notices__add_for_images(&input);
}

int folder__finish(struct folder *folder, const char *partial, struct error *error)
{
	struct profile *profile = &folder->profile;
	struct survey *survey = &folder->survey;
	int status;

	if (partial)
		survey__cancel(survey);
	survey__wait(survey);
	if (survey->error == -ENOMEM)
		return survey->error;

	/* perf passes over some damage in silence, such as a last record that is cut. */
	partial = partial ?: folder->recording.damage;
	if (!partial && survey->error)
		partial = "the recording is damaged or cut short";
	if (partial && profile__set(profile, &profile->facts, FACT_PARTIAL, partial) < 0)
		return -ENOMEM;
	if (!folder->nr_samples)
		return 0;
	if (recording__is_live(&folder->recording) &&
	    sources__check_fields(&folder->sources, error))
		return -EINVAL;
	if (folder->times_waits) {
		status = off_cpu__finish(&folder->off_cpu, partial ? 0 : survey->times.last, error);
		if (status)
			return status;
	}
	status = tally__finish(&folder->tally) ?:
			 symbolizer__finish(folder->images.symbolizer, profile);
	if (status)
		return status;
	return header__describe(&folder->recording, profile, folder->times) ?: add_notices(folder);
}

void folder__exit(struct folder *folder)
{
	survey__exit(&folder->survey);
	off_cpu__exit(&folder->off_cpu);
	sources__exit(&folder->sources);
	tally__exit(&folder->tally);
	stacks__exit(&folder->stacks);
	sites__exit(&folder->sites);
	if (folder->images.symbolizer)
		symbolizer__free(folder->images.symbolizer);
	images__exit(&folder->images);
	tasks__exit(&folder->tasks);
	recording__exit(&folder->recording);
	profile__exit(&folder->profile);
	labeller__exit(&folder->labeller);
}
