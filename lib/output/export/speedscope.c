// SPDX-License-Identifier: GPL-2.0-only
/* speedscope's own format: a sampled profile for each thread. Its frames are our names. */
#include "output/export/lanes.h"
#include "output/json.h"
#include "output/number.h"

#define MAX_KEPT_TEXT (16 << 20)

struct kept_stack {
	u32 start, length; /* 0 if it is not kept */
};

struct speedscope {
	struct lanes lanes;
	struct outbuf text; /* the current stack, with a comma after each frame */
	ARRAY(u32) lengths; /* of the text, before each frame */

	/* The same stacks come again and again, in no order. */
	struct outbuf kept_text;
	ARRAY(struct kept_stack) kept; /* by total */
};

static void speedscope__exit(struct speedscope *writer)
{
	lanes__exit(&writer->lanes);
	outbuf__exit(&writer->text);
	array__exit(&writer->lengths);
	outbuf__exit(&writer->kept_text);
	array__exit(&writer->kept);
}

static int spell_stack(struct speedscope *writer, const struct total *total, struct outbuf *out)
{
	struct stack_walk *walk = &writer->lanes.walk;
	struct outbuf *text = &writer->text;
	int kept = stack_walk__move(walk, total);

	if (kept < 0 || array__reserve(&writer->lengths, walk->path.nr))
		return -ENOMEM;
	if ((u32)kept < writer->lengths.nr)
		text->length = writer->lengths.at[kept];
	for (writer->lengths.nr = kept; writer->lengths.nr < walk->path.nr; writer->lengths.nr++) {
		writer->lengths.at[writer->lengths.nr] = text->length;
		outbuf__decimal(text, stack_walk__frame(walk, writer->lengths.nr)->name);
		outbuf__putc(text, ',');
	}
	outbuf__putc(out, '[');
	outbuf__write(out, text->data, text->length - !!text->length);
	outbuf__putc(out, ']');
	return text->error ?: out->error;
}

static int put_stack(struct speedscope *writer, const struct total *total, struct outbuf *out)
{
	struct kept_stack *kept = &writer->kept.at[total - writer->lanes.naming.profile->totals.at];
	struct outbuf *text = &writer->kept_text;

	if (!kept->length) {
		if (text->length > MAX_KEPT_TEXT)
			return spell_stack(writer, total, out);
		kept->start = text->length;
		if (spell_stack(writer, total, text))
			return -ENOMEM;
		kept->length = text->length - kept->start;
	}
	outbuf__write(out, text->data + kept->start, kept->length);
	return out->error;
}

static int put_name(const struct lanes *lanes, const struct lane *lane, struct outbuf *out)
{
	const struct thread *thread = &lanes->naming.profile->threads.at[lane->thread];
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__puts(&name, lane->name);
	if (lane->cpu >= 0)
		outbuf__printf(&name, " (CPU %d)", lane->cpu);
	else if (lane->thread && thread->tid >= 0)
		outbuf__printf(&name, " (%u/%d)", lane->pid, thread->tid);
	json__put_string(out, outbuf__string(&name) ?: "");
	return name.error;
}

static int put_lane(struct speedscope *writer, const struct lane *lane, struct outbuf *out)
{
	const struct metric *metric = &writer->lanes.metric;
	bool known_unit = metric__is_in(metric, UNIT_NANOSECONDS) || metric__is_in(metric, "bytes");

	outbuf__puts(out, "\n{\"type\":\"sampled\",\"name\":");

	int err = put_name(&writer->lanes, lane, out);

	json__string(out, ",\"unit\":", known_unit ? metric->unit : "none");
	outbuf__puts(out, ",\"startValue\":0,\"endValue\":");
	number__put_scaled(out, lane->value, metric->decimals, false);
	outbuf__puts(out, ",\"samples\":[");
	for (u32 i = 0; !err && i < lane->nr_steps; i++) {
		json__separate(out, i);
		err = put_stack(writer, lane->steps[i].total, out);
	}
	outbuf__puts(out, "],\"weights\":[");
	for (u32 i = 0; i < lane->nr_steps; i++) {
		json__separate(out, i);
		number__put_scaled(out, metric__value(metric, lane->steps[i].amount),
				   metric->decimals, false);
	}
	outbuf__puts(out, "]}");
	return err;
}

int speedscope__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct speedscope writer CLEANUP(speedscope__exit) = { .text.fd = OUTBUF_MEMORY,
							       .kept_text.fd = OUTBUF_MEMORY };
	const struct lanes *lanes = &writer.lanes;
	int err = lanes__init(&writer.lanes, job, error) ?:
			  array__resize(&writer.kept, job->profile->totals.nr);

	if (err)
		return err;
	outbuf__puts(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\"");
	json__string(out, ",\"exporter\":", EXPORTER);
	json__string(out, ",\"name\":", export__title(job));
	json__number(out, ",\"activeProfileIndex\":", lanes->heaviest);
	outbuf__puts(out, ",\"profiles\":[");
	for (u32 i = 0; !err && i < lanes->nr; i++) {
		json__separate(out, i);
		err = put_lane(&writer, &lanes->at[i], out);
	}
	outbuf__puts(out, "],\"shared\":{\"frames\":[");
	for (string_id name = 0; name < lanes->naming.names.nr; name++) {
		json__separate(out, name);
		json__string(out, "\n{\"name\":", naming__text(&lanes->naming, name));
		outbuf__putc(out, '}');
	}
	outbuf__puts(out, "]}}\n");
	return err;
}
