// SPDX-License-Identifier: GPL-2.0-only
/* The Trace Event Format: a function is a slice for as long as samples in a row hold it. */
#include <sys/param.h>

#include "output/export/lanes.h"
#include "output/json.h"
#include "output/number.h"

/* Some 50 MB. The viewers take a minute over much more, and then run out of memory. */
#define MAX_SLICES 500000

struct slice {
	string_id name;
	u8 kind;
	u32 parent; /* plus one */
	u64 start, end;
	struct amount amount;
};

/* From a waker to the end of the sleep that it has ended. */
struct flow {
	u64 time;
	const struct lane *sleeper;
	const struct location *waker;
};

/* Where a thread is drawn. */
struct track_of {
	struct thread thread;
	u64 tid;
};

struct chrome {
	struct lanes lanes;
	u32 stride; /* this many steps become one */
	ARRAY(struct slice) slices; /* of all lanes, each before those inside it */
	ARRAY(u32) lane_ends; /* in the slices */
	ARRAY(struct flow) flows;
	TABLE(struct track_of) tracks;
	u32 depth, top; /* of the open slices; the innermost, plus one */
};

static void chrome__exit(struct chrome *writer)
{
	lanes__exit(&writer->lanes);
	array__exit(&writer->slices);
	array__exit(&writer->lane_ends);
	array__exit(&writer->flows);
	table__exit(&writer->tracks);
}

static void close_above(struct chrome *writer, u32 depth, u64 time)
{
	for (; writer->depth > depth; writer->depth--) {
		struct slice *slice = &writer->slices.at[writer->top - 1];

		slice->end = time;
		writer->top = slice->parent;
		if (slice->parent)
			amount__add(&writer->slices.at[slice->parent - 1].amount, slice->amount);
	}
}

/* Makes the open slices those of @total: the others ended at @end, and new ones begin at @start. */
static int open_path(struct chrome *writer, const struct total *total, u64 end, u64 start)
{
	struct stack_walk *walk = &writer->lanes.walk;
	int kept = stack_walk__move(walk, total);

	if (kept < 0)
		return kept;
	if (start > end)
		close_above(writer, 0, end);

	/* Another address in the same function is the same slice. */
	u32 same = writer->depth;

	for (u32 depth = same, at = writer->top; depth > (u32)kept; depth--) {
		const struct slice *slice = &writer->slices.at[at - 1];

		if (depth > walk->path.nr ||
		    slice->name != stack_walk__frame(walk, depth - 1)->name)
			same = depth - 1;
		at = slice->parent;
	}
	for (close_above(writer, same, end); writer->depth < walk->path.nr; writer->depth++) {
		const struct named_frame *frame = stack_walk__frame(walk, writer->depth);
		struct slice slice = { .name = frame->name,
				       .kind = frame->kind,
				       .parent = writer->top,
				       .start = start };

		if (array__push(&writer->slices, slice) < 0)
			return -ENOMEM;
		writer->top = writer->slices.nr;
	}
	return 0;
}

/* The steps from @first on as one, with the stack that is at the middle of their weight. */
static struct lane_step join_steps(const struct lane_step *first, u32 nr)
{
	struct lane_step joined = { .time = first->time };
	const struct lane_step *middle = first;

	for (u32 i = 0; i < nr; i++)
		amount__add(&joined.amount, first[i].amount);
	for (u64 rest = joined.amount.weight / 2;
	     middle < first + nr - 1 && middle->amount.weight <= rest; middle++)
		rest -= middle->amount.weight;
	joined.total = middle->total;
	return joined;
}

static bool is_over_budget(const struct chrome *writer)
{
	return writer->slices.nr > MAX_SLICES && writer->stride <= INT32_MAX;
}

static int cut_lane(struct chrome *writer, const struct lane *lane)
{
	const struct lanes *lanes = &writer->lanes;
	const struct profile *profile = lanes->naming.profile;
	bool is_exact = lanes->has_times && !profile->timeline.shift && writer->stride == 1;
	u64 end = 0;

	for (u32 i = 0, nr; i < lane->nr_steps && !is_over_budget(writer); i += nr) {
		nr = lane->nr_steps - i < writer->stride ? lane->nr_steps - i : writer->stride;

		struct lane_step step = join_steps(&lane->steps[i], nr);
		u64 length = lanes->is_time ? step.amount.weight :
					      lanes->interval * (step.amount.count ?: 1);
		const struct location *leaf =
			&profile->locations.at[profile->stacks.at[step.total->stack].location];
		bool is_wait = is_exact && profile->images.at[leaf->image].kind == IMAGE_OFF_CPU;

		/* A timer's jitter is no pause. A wait has none. */
		u64 jitter = is_wait ? 0 : lanes->interval / 2;
		u64 start = i && step.time <= saturating_add(end, jitter) ? end : step.time;

		if (!lanes->is_time && i + nr < lane->nr_steps &&
		    lane->steps[i + nr].time - start < length + lanes->interval / 2)
			length = lane->steps[i + nr].time - start;
		if (open_path(writer, step.total, end, start))
			return -ENOMEM;
		if (writer->top)
			amount__add(&writer->slices.at[writer->top - 1].amount, step.amount);
		end = saturating_add(start, length);

		/* A sleep that --range or --time has cut short is not followed by [runnable]. */
		bool is_followed = i + 1 < lane->nr_steps && lane->steps[i + 1].time == end;

		if (is_wait && is_followed && leaf->flags & LOCATION_THREAD &&
		    array__push(&writer->flows, (struct flow){ end, lane, leaf }) < 0)
			return -ENOMEM;
	}
	close_above(writer, 0, end);
	return array__push(&writer->lane_ends, writer->slices.nr) < 0 ? -ENOMEM : 0;
}

/* A try that fails has cost no more than the budget. */
static int cut_slices(struct chrome *writer)
{
	for (writer->stride = 1;; writer->stride *= 2) {
		writer->slices.nr = writer->lane_ends.nr = writer->flows.nr = 0;
		array__for_each(lane, &writer->lanes) {
			if (cut_lane(writer, lane))
				return -ENOMEM;
		}
		if (!is_over_budget(writer))
			return 0;
	}
}

static void put_ids(const struct lane *lane, struct outbuf *out)
{
	json__number(out, ",\"pid\":", lane->pid);
	json__number(out, ",\"tid\":", lane->tid);
}

static void put_name(const char *what, const struct lane *lane, struct outbuf *out)
{
	json__string(out, "\n{\"ph\":\"M\",\"cat\":\"__metadata\",\"ts\":0,\"name\":", what);
	put_ids(lane, out);
	json__string(out, ",\"args\":{\"name\":", lane->name);
	outbuf__puts(out, "}}");
}

static void put_slice(const struct lanes *lanes, const struct lane *lane, const struct slice *slice,
		      struct outbuf *out)
{
	json__string(out, ",\n{\"ph\":\"X\",\"name\":", naming__text(&lanes->naming, slice->name));
	json__string(out, ",\"cat\":", lanes__category(slice->kind));
	put_ids(lane, out);
	outbuf__puts(out, ",\"ts\":");
	number__put_scaled(out, slice->start, 3, false);
	outbuf__puts(out, ",\"dur\":");
	number__put_scaled(out, slice->end - slice->start, 3, false);
	json__number(out, ",\"args\":{\"samples\":", slice->amount.count);
	if (!lanes->is_time && !lanes->metric.is_count) {
		outbuf__puts(out, ",\"weight\":");
		number__put_scaled(out, slice->amount.weight, lanes->metric.decimals, false);
	}
	outbuf__puts(out, "}}");
}

/* DevTools ties a flow to the slice that has its time, its thread and its category. */
static void put_moment(const char *members, const struct lane *lane, u64 time, struct outbuf *out)
{
	outbuf__printf(out, ",\n{\"name\":\"wake\",\"cat\":\"%s\",%s",
		       lanes__category(IMAGE_OFF_CPU), members);
	put_ids(lane, out);
	outbuf__puts(out, ",\"ts\":");
	number__put_scaled(out, time, 3, false);
}

/* A flow leads from a slice to a slice, and a waker may have none: it gets an empty one. */
static int put_flows(struct chrome *writer, struct outbuf *out)
{
	const struct profile *profile = writer->lanes.naming.profile;

	array__for_each(lane, &writer->lanes) {
		struct track_of track = { profile->threads.at[lane->thread], lane->tid };

		if (table__intern(&writer->tracks, &track, sizeof(track.thread)) < 0)
			return -ENOMEM;
	}
	array__for_each(flow, &writer->flows) {
		const struct frame *frame = &profile->frames.at[flow->waker->frame];
		struct thread thread = { (s32)(flow->waker->offset >> 32), (s32)flow->waker->offset,
					 profile->functions.at[frame->function].name };
		u32 nr_known = writer->tracks.nr, id = flow - writer->flows.at + 1;
		int row = table__intern(&writer->tracks,
					&((struct track_of){ thread, (u32)thread.tid }),
					sizeof(thread));

		if (row < 0)
			return row;

		/* DevTools drops a flow that takes no time. */
		u64 start = flow->time - MIN(flow->time, 1000);
		struct lane waker = { .pid = thread.pid,
				      .tid = writer->tracks.at[row].tid,
				      .name = profile__text(profile, thread.name) };

		if (row == (int)nr_known) {
			outbuf__putc(out, ',');
			put_name("thread_name", &waker, out);
		}
		put_moment("\"ph\":\"X\",\"dur\":0", &waker, start, out);
		outbuf__putc(out, '}');
		put_moment("\"ph\":\"s\"", &waker, start, out);
		outbuf__printf(out, ",\"id\":%u}", id);
		put_moment("\"ph\":\"f\",\"bp\":\"e\"", flow->sleeper, flow->time, out);
		outbuf__printf(out, ",\"id\":%u}", id);
	}
	return 0;
}

/* Viewers add times as doubles, and a slice that then ends after its parent is dropped. */
static void round_to_microseconds(struct chrome *writer)
{
	if (writer->lanes.interval < 10000)
		return;
	array__for_each(slice, &writer->slices) {
		slice->start -= slice->start % 1000;
		slice->end -= slice->end % 1000;
	}
	array__for_each(flow, &writer->flows)
		flow->time -= flow->time % 1000;
}

int chrome__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct chrome writer CLEANUP(chrome__exit) = {};
	const struct lanes *lanes = &writer.lanes;
	int err = lanes__init(&writer.lanes, job, error) ?: cut_slices(&writer);

	if (!err && writer.stride > 1)
		err = profile__noticef(
			job->profile, "slices", 0, 0, "Narrow it with --time, --pid or --focus",
			"The trace keeps one stack in %u, since its viewers cannot load many more slices",
			writer.stride);
	if (err)
		return err;
	round_to_microseconds(&writer);
	outbuf__puts(out, "{\"traceEvents\":[");
	for (u32 i = 0, next = 0; i < lanes->nr; i++) {
		const struct lane *lane = &lanes->at[i];

		json__separate(out, i);
		put_name("thread_name", lane, out);
		if (lane->is_main) {
			outbuf__putc(out, ',');
			put_name("process_name", lane, out);
		}
		/* Before all slices: DevTools takes a flow's direction from the order of its ends.
		 */
		if (!i && put_flows(&writer, out))
			return -ENOMEM;
		while (next < writer.lane_ends.at[i])
			put_slice(lanes, lane, &writer.slices.at[next++], out);
	}
	json__string(out, "],\n\"otherData\":{\"version\":", EXPORTER);
	json__string(out, ",\"title\":", export__title(job));
	json__string(out, ",\"event\":", lanes->metric.event_name);
	outbuf__puts(out, "}}\n");
	return 0;
}
