// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Firefox Profiler's processed format, which unlike the Gecko format has weights and
 * inlined frames. The profiler upgrades every older version as it loads it. Tables are
 * objects of columns, and each thread has its own; only the strings are shared.
 */
#include "output/export/lanes.h"
#include "output/json.h"
#include "output/number.h"

#define PROCESSED_VERSION 56
#define GECKO_VERSION 31
#define NONE UINT32_MAX

struct stack_row {
	u32 prefix, frame;
};

struct frame_row {
	u32 function, line, inline_depth, category;
};

struct function_row {
	u32 name, resource, file;
};

struct resource_row {
	u32 library, name;
};

struct known_row {
	const struct lane *lane; /* whose table it is in */
	u32 row;
};

struct firefox {
	struct lanes lanes;
	TABLE(image_id) libraries;

	/* Of the current thread. */
	TABLE(struct stack_row) stacks;
	TABLE(struct frame_row) frames;
	TABLE(struct function_row) functions;
	TABLE(struct resource_row) resources;
	ARRAY(u32) path; /* its stack rows */

	ARRAY(struct known_row) known; /* frames, by place in the naming's lists */
	ARRAY(struct known_row) known_stacks; /* by total */
};

static void forget_thread(struct firefox *writer)
{
	table__exit(&writer->stacks);
	table__exit(&writer->frames);
	table__exit(&writer->functions);
	table__exit(&writer->resources);
	stack_walk__restart(&writer->lanes.walk);
}

static void firefox__exit(struct firefox *writer)
{
	forget_thread(writer);
	lanes__exit(&writer->lanes);
	table__exit(&writer->libraries);
	array__exit(&writer->path);
	array__exit(&writer->known);
	array__exit(&writer->known_stacks);
}

static int find_function(struct firefox *writer, string_id name, const struct frame *frame)
{
	struct naming *naming = &writer->lanes.naming;
	const struct profile *profile = naming->profile;
	image_id image = profile->functions.at[frame->function].image;
	const char *path = profile__text(profile, profile->images.at[image].path);
	struct function_row function = { name, NONE, NONE };

	if (*path) {
		int library = table__intern(&writer->libraries, &image, sizeof(image));
		int title = string_pool__add(&naming->names, basename(path));
		struct resource_row row = { library, title };
		int resource = table__intern(&writer->resources, &row, sizeof(row));

		if (library < 0 || title < 0 || resource < 0)
			return -ENOMEM;
		function.resource = resource;
	}
	if (frame->file) {
		int file = string_pool__add(&naming->names, profile__text(profile, frame->file));

		if (file < 0)
			return file;
		function.file = file;
	}
	return table__intern(&writer->functions, &function, sizeof(function));
}

static int find_frame(struct firefox *writer, const struct lane *lane, u32 place)
{
	const struct naming *naming = &writer->lanes.naming;

	if (place >= writer->known.nr && array__resize(&writer->known, naming->lists.nr))
		return -ENOMEM;
	if (writer->known.at[place].lane == lane)
		return (int)writer->known.at[place].row;

	const struct named_frame *named = &naming->lists.at[place];
	const struct frame *frame = &naming->profile->frames.at[named->frame];
	int function = find_function(writer, named->name, frame);
	struct frame_row row = { function, frame->line ?: NONE, 0, named->kind };

	/* The frames of a location are found in their order. */
	if (named->inlined && named[-1].name != NAMING_END)
		row.inline_depth = writer->frames.at[writer->known.at[place - 1].row].inline_depth;
	row.inline_depth += named->inlined;

	int id = function < 0 ? function : table__intern(&writer->frames, &row, sizeof(row));

	writer->known.at[place] = (struct known_row){ lane, id };
	return id;
}

static void put_index(struct outbuf *out, u32 index, const char *none)
{
	if (index == NONE)
		outbuf__puts(out, none);
	else
		outbuf__decimal(out, index);
}

static int find_stack(struct firefox *writer, const struct lane *lane, const struct total *total,
		      struct known_row *known)
{
	struct stack_walk *walk = &writer->lanes.walk;
	int kept = stack_walk__move(walk, total);

	if (kept < 0)
		return kept;

	u32 stack = kept ? writer->path.at[kept - 1] : NONE;

	for (writer->path.nr = kept; writer->path.nr < walk->path.nr;) {
		int frame = find_frame(writer, lane, walk->path.at[writer->path.nr]);
		struct stack_row row = { stack, frame };
		int id = frame < 0 ? frame : table__intern(&writer->stacks, &row, sizeof(row));

		if (id < 0 || array__push(&writer->path, id) < 0)
			return -ENOMEM;
		stack = id;
	}
	*known = (struct known_row){ lane, stack };
	return 0;
}

static int put_samples(struct firefox *writer, const struct lane *lane, struct outbuf *out)
{
	const struct metric *metric = &writer->lanes.metric;
	const struct total *totals = writer->lanes.naming.profile->totals.at;
	bool is_time = metric__is_in(metric, UNIT_NANOSECONDS);

	json__number(out, ",\n\"samples\":{\"length\":", lane->nr_steps);
	json__string(out, ",\"weightType\":",
		     is_time			    ? "tracing-ms" :
		     metric__is_in(metric, "bytes") ? "bytes" :
						      "samples");
	outbuf__puts(out, ",\"stack\":[");
	for (u32 i = 0; i < lane->nr_steps; i++) {
		const struct total *total = lane->steps[i].total;
		struct known_row *known = &writer->known_stacks.at[total - totals];

		if (known->lane != lane && find_stack(writer, lane, total, known))
			return -ENOMEM;
		json__separate(out, i);
		put_index(out, known->row, "null");
	}
	outbuf__puts(out, "],\"time\":[");
	for (u32 i = 0; i < lane->nr_steps; i++) {
		json__separate(out, i);
		number__put_scaled(out, lane->steps[i].time, 6, false);
	}
	outbuf__puts(out, "],\"weight\":[");
	for (u32 i = 0; i < lane->nr_steps; i++) {
		json__separate(out, i);
		number__put_scaled(out, metric__value(metric, lane->steps[i].amount),
				   is_time ? 6 : metric->decimals, false);
	}
	outbuf__puts(out, "]}");
	return 0;
}

/* A column of @nr values, @stride bytes apart. @none stands for NONE, and for all if no @values. */
static void put_column(struct outbuf *out, const char *name, u32 nr, const void *values,
		       size_t offset, size_t stride, const char *none)
{
	outbuf__printf(out, ",\"%s\":[", name);
	for (u32 i = 0; i < nr; i++) {
		json__separate(out, i);
		put_index(out, values ? *(const u32 *)(values + i * stride + offset) : NONE, none);
	}
	outbuf__putc(out, ']');
}

#define COLUMN(name, table, member, none)                                                    \
	put_column(out, name, (table).nr, (table).at, offsetof(typeof(*(table).at), member), \
		   sizeof(*(table).at), none)
#define CONSTANT(name, table, value) put_column(out, name, (table).nr, NULL, 0, 0, value)

static void put_tables(const struct firefox *writer, struct outbuf *out)
{
	json__number(out, ",\n\"stackTable\":{\"length\":", writer->stacks.nr);
	COLUMN("prefix", writer->stacks, prefix, "null");
	COLUMN("frame", writer->stacks, frame, "null");

	json__number(out, "},\n\"frameTable\":{\"length\":", writer->frames.nr);
	COLUMN("func", writer->frames, function, "null");
	COLUMN("line", writer->frames, line, "null");
	COLUMN("inlineDepth", writer->frames, inline_depth, "null");
	COLUMN("category", writer->frames, category, "null");
	CONSTANT("subcategory", writer->frames, "0");
	CONSTANT("address", writer->frames, "-1");
	CONSTANT("nativeSymbol", writer->frames, "null");
	CONSTANT("innerWindowID", writer->frames, "0");
	CONSTANT("column", writer->frames, "null");

	json__number(out, "},\n\"funcTable\":{\"length\":", writer->functions.nr);
	COLUMN("name", writer->functions, name, "null");
	COLUMN("resource", writer->functions, resource, "-1");
	COLUMN("fileName", writer->functions, file, "null");
	CONSTANT("isJS", writer->functions, "false");
	CONSTANT("relevantForJS", writer->functions, "false");
	CONSTANT("lineNumber", writer->functions, "null");
	CONSTANT("columnNumber", writer->functions, "null");

	json__number(out, "},\n\"resourceTable\":{\"length\":", writer->resources.nr);
	COLUMN("lib", writer->resources, library, "null");
	COLUMN("name", writer->resources, name, "null");
	CONSTANT("host", writer->resources, "null");
	CONSTANT("type", writer->resources, "1"); /* a library */

	outbuf__puts(out, "},\n\"nativeSymbols\":{\"length\":0,\"libIndex\":[],\"address\":[],"
			  "\"name\":[],\"functionSize\":[]},\n"
			  "\"markers\":{\"length\":0,\"data\":[],\"name\":[],\"startTime\":[],"
			  "\"endTime\":[],\"phase\":[],\"category\":[]}");
}

static int put_thread(struct firefox *writer, const struct lane *lane, struct outbuf *out)
{
	json__string(out, "\n{\"name\":", lane->name);
	if (lane->is_main)
		json__string(out, ",\"processName\":", lane->name);
	outbuf__printf(out, ",\"pid\":\"%u\"", lane->pid);
	json__number(out, ",\"tid\":", lane->tid);
	outbuf__printf(out, ",\"isMainThread\":%s,", lane->tid == lane->pid ? "true" : "false");
	outbuf__puts(out, "\"processType\":\"default\",\"processStartupTime\":0,"
			  "\"processShutdownTime\":null,\"registerTime\":0,"
			  "\"unregisterTime\":null,\"pausedRanges\":[]");
	if (put_samples(writer, lane, out))
		return -ENOMEM;
	put_tables(writer, out);
	outbuf__putc(out, '}');
	forget_thread(writer);
	return out->error;
}

static void put_meta(const struct output_job *job, const struct lanes *lanes, struct outbuf *out)
{
	static const char *const colors[KIND_ROOT + 1] = {
		[IMAGE_USER] = "yellow", [IMAGE_KERNEL] = "orange", [IMAGE_JIT] = "green",
		[IMAGE_MARKER] = "grey", [IMAGE_OFF_CPU] = "blue",  [KIND_ROOT] = "purple",
	};
	static const char *const facts[][2] = {
		{ FACT_ARCH, ",\"abi\":" },
		{ FACT_KERNEL, ",\"oscpu\":" },
		{ FACT_CPU, ",\"CPUName\":" },
	};
	const struct profile *profile = job->profile;

	json__number(out, "{\"meta\":{\"preprocessedProfileVersion\":", PROCESSED_VERSION);
	json__number(out, ",\"version\":", GECKO_VERSION);
	json__string(out, ",\"product\":", export__title(job));
	json__string(out, ",\"importedFrom\":", EXPORTER);
	outbuf__puts(out, ",\"interval\":");
	number__put_scaled(out, lanes->interval, 6, false);
	outbuf__puts(out, ",\"startTime\":");
	number__put_scaled(out, export__fact(profile, FACT_DATE), 6, false);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		const char *value = profile__get(profile, &profile->facts, facts[i][0]);

		if (value)
			json__string(out, facts[i][1], value);
	}
	outbuf__puts(out,
		     ",\"processType\":0,\"stackwalk\":1,\"symbolicated\":true,"
		     "\"symbolicationNotSupported\":true,\"usesOnlyOneStackType\":true,"
		     "\"sourceCodeIsNotOnSearchfox\":true,\"markerSchema\":[],\"categories\":[");
	for (size_t kind = 0; kind < ARRAY_SIZE(colors); kind++) {
		json__separate(out, kind);
		json__string(out, "{\"name\":", lanes__category(kind));
		json__string(out, ",\"color\":", colors[kind]);
		outbuf__puts(out, ",\"subcategories\":[\"Other\"]}");
	}
	outbuf__puts(out, "]}");
}

static void put_library(const struct profile *profile, const struct image *image,
			struct outbuf *out)
{
	const char *path = profile__text(profile, image->path);

	json__string(out, "\n{\"name\":", basename(path));
	json__string(out, ",\"debugName\":", basename(path));
	json__string(out, ",\"path\":", path);
	json__string(out, ",\"debugPath\":", path);
	json__string(out, ",\"arch\":", profile__get(profile, &profile->facts, FACT_ARCH) ?: "");
	json__string(out, ",\"codeId\":", profile__text(profile, image->build_id));
	outbuf__puts(out, ",\"breakpadId\":\"\"}");
}

int firefox__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct firefox writer CLEANUP(firefox__exit) = {};
	const struct lanes *lanes = &writer.lanes;
	int err = lanes__init(&writer.lanes, job, error) ?:
			  array__resize(&writer.known_stacks, job->profile->totals.nr);

	if (err)
		return err;
	put_meta(job, lanes, out);
	outbuf__puts(out, ",\"threads\":[");
	for (u32 i = 0; !err && i < lanes->nr; i++) {
		json__separate(out, i);
		err = put_thread(&writer, &lanes->at[i], out);
	}
	outbuf__puts(out, "],\"libs\":[");
	for (u32 i = 0; i < writer.libraries.nr; i++) {
		json__separate(out, i);
		put_library(job->profile, &job->profile->images.at[writer.libraries.at[i]], out);
	}
	outbuf__puts(out, "],\n\"shared\":{\"stringArray\":[");
	for (string_id name = 0; name < lanes->naming.names.nr; name++) {
		json__separate(out, name);
		json__put_string(out, naming__text(&lanes->naming, name));
	}
	outbuf__puts(out, "]}}\n");
	return err;
}
