// SPDX-License-Identifier: GPL-2.0-only
#include "input/pprof/tables.h"

#include <limits.h>

#include "base/demangle.h"
#include "input/perf_names.h"

#define MAX_LINES 1024 /* of a location: one function, and those inlined into it */

const char *pprof_tables__word(const struct pprof_tables *tables, u64 index)
{
	int id = pprof_tables__string(tables, index);

	return id < 0 || tables->profile->strings.at[id].length > PATH_MAX ?
		       NULL :
		       profile__text(tables->profile, id);
}

static int add_row(pprof_table *table, struct pprof_row row)
{
	u32 nr = table->nr;

	if (table__intern(table, &row, sizeof(row.id)) < 0)
		return -ENOMEM;
	return row.id && table->nr > nr ? 0 : -EBADMSG;
}

static int read_string(struct pprof_tables *tables, struct byte_cursor bytes)
{
	const char *text = (const char *)bytes.at;
	int id = string_pool__add_bytes(&tables->profile->strings, text,
					strnlen(text, bytes.end - bytes.at));

	return id < 0 || array__push(&tables->strings, id) < 0 ? -ENOMEM : 0;
}

/* Long ones are none of ours, and we read no others. */
static int read_comments(struct pprof_tables *tables, struct byte_cursor indices)
{
	while (protobuf__has_more(&indices)) {
		int id = pprof_tables__string(tables, protobuf__varint(&indices));

		if (id < 0)
			return id;
		if (tables->profile->strings.at[id].length <= PATH_MAX &&
		    array__push(&tables->comments, id) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int read_mapping(struct pprof_tables *tables, struct byte_cursor message)
{
	struct protobuf_numbers mapping;

	if (!protobuf__numbers(message, &mapping))
		return -EBADMSG;

	const char *path = pprof_tables__word(tables, mapping.of[MAPPING_FILE]);
	const char *build_id = pprof_tables__word(tables, mapping.of[MAPPING_BUILD_ID]);

	if (!path || !build_id)
		return -EBADMSG;

	enum image_kind kind = perf_names__image_kind(path, mapping.of[MAPPING_START]);
	u64 bias = *path && kind == IMAGE_USER ?
			   mapping.of[MAPPING_START] - mapping.of[MAPPING_OFFSET] :
			   0;
	int image = profile__image(tables->profile, path, build_id, kind, bias);

	return image < 0 ? image :
			   add_row(&tables->mappings, (struct pprof_row){ mapping.of[MAPPING_ID],
									  image, .bias = bias });
}

/* Profilers of C++ and Rust leave demangling to the reader. */
static int readable_name(struct profile *profile, string_id name)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *text = profile__text(profile, name);

	if (text[0] != '_' || (text[1] != 'Z' && text[1] != 'R') ||
	    profile->strings.at[name].length > MAX_MANGLED_LENGTH)
		return (int)name;
	demangle(&out, text);
	return outbuf__string(&out) ? profile__string(profile, out.data) : -ENOMEM;
}

static int read_function(struct pprof_tables *tables, struct byte_cursor message)
{
	struct protobuf_numbers function;
	bool whole = protobuf__numbers(message, &function);
	int name = pprof_tables__string(tables, function.of[FUNCTION_NAME] ?:
							function.of[FUNCTION_SYSTEM_NAME]);
	int file = pprof_tables__string(tables, function.of[FUNCTION_FILE]);

	if (!whole || name < 0 || file < 0)
		return -EBADMSG;
	name = readable_name(tables->profile, name);
	return name < 0 ? name :
			  add_row(&tables->functions, (struct pprof_row){ function.of[FUNCTION_ID],
									  name, .file = file });
}

/* The frame of a line that was inlined into @outer. An empty @message is a place with no name. */
static int add_frame(struct pprof_tables *tables, struct byte_cursor message, image_id image,
		     frame_id outer)
{
	struct profile *profile = tables->profile;
	struct protobuf_numbers line;
	struct pprof_row row = {};

	if (!protobuf__numbers(message, &line))
		return -EBADMSG;
	if (line.of[LINE_FUNCTION]) {
		int index = pprof_table__find(&tables->functions, line.of[LINE_FUNCTION]);

		if (index < 0)
			return index;
		row = tables->functions.at[index];
	}

	struct function named = { .name = row.ours, .image = image };
	int function = named.name ? table__intern(&profile->functions, &named, sizeof(named)) :
				    profile__unnamed_function(profile, image);
	u32 number = line.of[LINE_NUMBER] <= UINT32_MAX ? line.of[LINE_NUMBER] : 0;

	return function < 0 ? function :
			      profile__frame(profile, (struct frame){ outer, function, row.file,
								      number, !!outer });
}

/* A location's lines come innermost first. */
static int add_frames(struct pprof_tables *tables, struct byte_cursor message, image_id image)
{
	struct byte_cursor lines[MAX_LINES];
	int nr = 0, frame = 0;

	for (struct protobuf_field field; protobuf__find(&message, LOCATION_LINE, &field);) {
		if (nr == MAX_LINES)
			return lines__fail(
				tables->lines, -EFBIG,
				"has a location with more than the limit of 1,024 lines");
		lines[nr++] = field.bytes;
	}
	if (!nr)
		lines[nr++] = (struct byte_cursor){};
	while (nr && frame >= 0)
		frame = add_frame(tables, lines[--nr], image, frame);
	return frame;
}

static int read_location(struct pprof_tables *tables, struct byte_cursor message)
{
	struct protobuf_numbers numbers;
	struct pprof_row mapping = {};

	if (!protobuf__numbers(message, &numbers))
		return -EBADMSG;

	/* pprof itself takes a mapping that is not there for none. */
	int index = pprof_table__find(&tables->mappings, numbers.of[LOCATION_MAPPING]);

	if (index >= 0)
		mapping = tables->mappings.at[index];

	int frame = index == -ENOMEM ? index : add_frames(tables, message, mapping.ours);
	u64 address = numbers.of[LOCATION_ADDRESS];
	struct location location = { address ? address - mapping.bias : 0, mapping.ours, frame, 0 };
	int id = frame < 0 ? frame : profile__location(tables->profile, location);

	return id < 0 ? id :
			add_row(&tables->locations,
				(struct pprof_row){ numbers.of[LOCATION_ID], .ours = id });
}

/* Each refers only to those before it, but a file may have them in any order. */
static const struct {
	u32 number;
	int (*read)(struct pprof_tables *tables, struct byte_cursor message);
} parts[] = {
	{ STRING, read_string },     { COMMENT, read_comments },  { MAPPING, read_mapping },
	{ FUNCTION, read_function }, { LOCATION, read_location },
};

int pprof_tables__init(struct pprof_tables *tables, struct lines *lines, struct profile *profile)
{
	struct span bytes = lines__waiting(lines);

	*tables = (struct pprof_tables){
		.lines = lines,
		.profile = profile,
		.file = { (const u8 *)bytes.start, (const u8 *)bytes.end, false },
	};

	int err = protobuf__numbers(tables->file, &tables->header) ? 0 : -EBADMSG;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		struct byte_cursor file = tables->file;

		for (struct protobuf_field field;
		     !err && protobuf__find(&file, parts[i].number, &field);)
			err = parts[i].read(tables, field.bytes);
	}
	if (!err && pprof_tables__string(tables, 0) != 0)
		return -EBADMSG;
	return err;
}

void pprof_tables__exit(struct pprof_tables *tables)
{
	array__exit(&tables->strings);
	array__exit(&tables->comments);
	table__exit(&tables->mappings);
	table__exit(&tables->functions);
	table__exit(&tables->locations);
}
