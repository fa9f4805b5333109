// SPDX-License-Identifier: GPL-2.0-only
#include "embed/format.h"

#include "profile/listing.h"

#define LOW_HALF (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0)
#define HIGH_HALF (4 - LOW_HALF)

#define NAMED_ROWS(text, member, first_row)                         \
	.name = (text), .offset = offsetof(struct profile, member), \
	.row_size = sizeof(*((struct profile *)0)->member.at), .first = (first_row)
#define ROWS(member, first_row) NAMED_ROWS(#member, member, first_row)
#define FIELD(row, member) .name = #member, .offset = offsetof(struct row, member)
#define ID(row, member, table) FIELD(row, member), .type = COLUMN_ID, .target = (table)
#define TEXT(row, member) ID(row, member, TABLE_STRINGS)
/* Addresses are stored in halves: the upper ones repeat, and JavaScript has no fast 64 bits. */
#define HALF(row, member, half) .name = #member, .offset = offsetof(struct row, member) + (half)

/* clang-format off */
const struct embed_table embed_tables[NR_TABLES] = {
	[TABLE_STRINGS] = { ROWS(strings, 1) },
	[TABLE_IMAGES] = { ROWS(images, 1), .columns = {
		{ TEXT(image, path) },
		{ TEXT(image, build_id) },
		{ FIELD(image, kind), .limit = NR_IMAGE_KINDS },
		{ HALF(image, bias, LOW_HALF) },
		{ HALF(image, bias, HIGH_HALF) },
	} },
	[TABLE_FUNCTIONS] = { ROWS(functions, 1), .columns = {
		{ TEXT(function, name) },
		{ ID(function, image, TABLE_IMAGES) },
		{ FIELD(function, flags) },
	} },
	[TABLE_FRAMES] = { ROWS(frames, 1), .columns = {
		{ ID(frame, outer, TABLE_FRAMES) },
		{ ID(frame, function, TABLE_FUNCTIONS) },
		{ TEXT(frame, file) },
		{ FIELD(frame, line) },
		{ FIELD(frame, inlined), .limit = 2 },
	} },
	[TABLE_LOCATIONS] = { ROWS(locations, 1), .columns = {
		{ HALF(location, offset, LOW_HALF) },
		{ HALF(location, offset, HIGH_HALF) },
		{ ID(location, image, TABLE_IMAGES) },
		{ ID(location, frame, TABLE_FRAMES), .least = 1 },
		{ FIELD(location, flags) },
	} },
	[TABLE_STACKS] = { ROWS(stacks, 1), .columns = {
		{ ID(stack, parent, TABLE_STACKS) },
		{ ID(stack, location, TABLE_LOCATIONS), .least = 1 },
	} },
	[TABLE_THREADS] = { ROWS(threads, 1), .columns = {
		{ FIELD(thread, pid) },
		{ FIELD(thread, tid) },
		{ TEXT(thread, name) },
	} },
	[TABLE_LABELS] = { ROWS(labels, 1), .columns = {
		{ ID(labels, rest, TABLE_LABELS) },
		{ TEXT(labels, key) },
		{ TEXT(labels, value) },
	} },
	[TABLE_EVENTS] = { ROWS(events, 0), .columns = {
		{ TEXT(event, name) },
		{ TEXT(event, measure) },
		{ TEXT(event, unit) },
		{ FIELD(event, decimals), .limit = EMBED_MAX_DECIMALS + 1 },
	} },
	[TABLE_TOTALS] = { ROWS(totals, 0), .columns = {
		{ ID(total, stack, TABLE_STACKS) },
		{ ID(total, thread, TABLE_THREADS) },
		{ ID(total, event, TABLE_EVENTS) },
		{ ID(total, labels, TABLE_LABELS) },
		{ FIELD(total, count), .type = COLUMN_WIDE },
		{ FIELD(total, weight), .type = COLUMN_WEIGHT },
	} },
	[TABLE_TIMELINE] = { NAMED_ROWS("timeline", timeline.entries, 0), .columns = {
		{ FIELD(timeline_entry, time), .type = COLUMN_TIME },
		{ ID(timeline_entry, total, TABLE_TOTALS) },
		{ FIELD(timeline_entry, cpu) },
		{ FIELD(timeline_entry, count) },
		{ FIELD(timeline_entry, weight), .type = COLUMN_WEIGHT },
	} },
	[TABLE_FACTS] = { ROWS(facts, 0), .columns = {
		{ TEXT(pair, key) },
		{ TEXT(pair, value) },
	} },
	[TABLE_SETTINGS] = { ROWS(settings, 0), .columns = {
		{ TEXT(pair, key) },
		{ TEXT(pair, value) },
	} },
	[TABLE_NOTICES] = { ROWS(notices, 0), .columns = {
		{ TEXT(notice, kind) },
		{ TEXT(notice, cause) },
		{ TEXT(notice, remedy) },
		{ FIELD(notice, part), .type = COLUMN_WIDE },
		{ FIELD(notice, whole), .type = COLUMN_WIDE },
	} },
	[TABLE_LISTINGS] = { ROWS(listings, 0), .optional = true, .columns = {
		{ FIELD(listing, start), .type = COLUMN_WIDE },
		{ ID(listing, function, TABLE_FUNCTIONS) },
		{ FIELD(listing, size) },
		{ HALF(listing, address, LOW_HALF) },
		{ HALF(listing, address, HIGH_HALF) },
		{ TEXT(listing, remark) },
	} },
	[TABLE_INSTRUCTIONS] = { ROWS(instructions, 0), .optional = true, .columns = {
		{ ID(instruction, listing, TABLE_LISTINGS) },
		{ FIELD(instruction, distance) },
		{ ID(instruction, frame, TABLE_FRAMES), .least = 1 },
		{ TEXT(instruction, text) },
		{ FIELD(instruction, target) },
	} },
	[TABLE_SOURCE_LINES] = { ROWS(source_lines, 0), .optional = true, .columns = {
		{ ID(source_line, listing, TABLE_LISTINGS) },
		{ TEXT(source_line, file) },
		{ FIELD(source_line, number) },
		{ TEXT(source_line, text) },
	} },
};
/* clang-format on */

int embed__damaged(struct error *error, const char *what)
{
	return error__set(error, -EINVAL, "the embedded profile is damaged (%s)", what);
}

static bool in_range(const struct profile *profile, const struct embed_table *table,
		     const struct embed_column *column)
{
	const struct array *rows = embed_table__rows(table, profile);
	const struct embed_table *target = &embed_tables[column->target];
	u32 limit = column->limit;

	if (column->type == COLUMN_ID)
		limit = embed_table__rows(target, profile)->nr;
	else if (!limit)
		return true;
	for (u32 row = table->first; row < rows->nr; row++) {
		u32 value = *(u32 *)(rows->at + (size_t)row * table->row_size + column->offset);

		if (value < column->least || value >= (target == table ? row : limit))
			return false;
	}
	return true;
}

/*
 * A call tree has a node for each inlined frame of each stack, so those count as items.
 * Filters and views walk those of each location, even if no stack has it.
 */
static int check_frames(const struct profile *profile, u64 *items, struct error *error)
{
	u32 *depths = calloc(profile->frames.nr, sizeof(*depths));
	u64 of_stacks = 0, of_locations = 0;
	bool nested = false, flagged = true;

	if (!depths)
		return -ENOMEM;
	for (u32 i = 1; i < profile->frames.nr; i++) {
		const struct frame *frame = &profile->frames.at[i];

		if (frame->outer) {
			depths[i] = depths[frame->outer] + 1;
			flagged &= frame->inlined;
			nested = true;
		}
	}
	for (u32 i = 1; nested && i < profile->stacks.nr; i++)
		of_stacks += depths[profile->locations.at[profile->stacks.at[i].location].frame];
	for (u32 i = 1; nested && i < profile->locations.nr; i++)
		of_locations += depths[profile->locations.at[i].frame];
	array__for_each(instruction, &profile->instructions)
		*items += depths[instruction->frame];
	*items += of_stacks > of_locations ? of_stacks : of_locations;
	free(depths);
	return flagged ? 0 : embed__damaged(error, "frames");
}

static int check_labels(const struct profile *profile, struct error *error)
{
	for (u32 i = 1; i < profile->labels.nr; i++) {
		u32 nr = 0;

		for (labels_id at = i; at; at = profile->labels.at[at].rest) {
			if (++nr > EMBED_MAX_LABELS)
				return embed__damaged(error, "labels");
		}
	}
	return 0;
}

int embed__check(const struct profile *profile, u64 *items, struct error *error)
{
	*items = 0;
	for (const struct embed_table *table = embed_tables; table < embed_tables + NR_TABLES;
	     table++) {
		*items += embed_table__rows(table, profile)->nr - table->first;
		embed_table__for_each_column(column, table) {
			if (!in_range(profile, table, column))
				return embed__damaged(error, table->name);
		}
	}
	if (profile->timeline.shift > 63)
		return embed__damaged(error, "timeline");
	if (profile->facts.nr > EMBED_MAX_PAIRS)
		return embed__damaged(error, "facts");
	if (profile->settings.nr > EMBED_MAX_PAIRS)
		return embed__damaged(error, "settings");
	if (!profile__has_ordered_listings(profile))
		return embed__damaged(error, "listings");
	return check_labels(profile, error) ?: check_frames(profile, items, error);
}
