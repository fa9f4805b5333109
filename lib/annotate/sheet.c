// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/sheet.h"

#define SOURCE_KEY offsetof(struct source_line, text)

static int link_cell(struct sheet *sheet, location_id location, struct cell cell, bool is_self)
{
	int id = table__intern(&sheet->cells, &cell, sizeof(cell));

	return id < 0 ? id : shares__link(&sheet->shares, location, id, is_self);
}

/*
 * An instruction knows every call that it was inlined through, but a filter may have hidden the
 * innermost from its samples. Returns the first of @whole's frames that @sampled has kept.
 */
static frame_id first_kept(const struct profile *profile, frame_id whole, frame_id sampled)
{
	const struct frame *frames = profile->frames.at, *kept = &frames[sampled];

	for (frame_id at = whole; at && kept->line; at = frames[at].outer) {
		if (frames[at].file == kept->file && frames[at].line == kept->line)
			return at;
	}
	return whole;
}

static int link_location(struct sheet *sheet, location_id id)
{
	const struct profile *profile = sheet->profile;
	frame_id innermost = profile->locations.at[id].frame;
	struct part part = { profile__outer_function(profile, innermost), NO_LISTING };

	if (!sheet->choice->ranks.at[part.function])
		return 0;

	int row = listing_index__find(&sheet->index, &profile->locations.at[id]), err = 0;

	if (row >= 0) {
		part.listing = profile->instructions.at[row].listing;
		innermost = first_kept(profile, profile->instructions.at[row].frame, innermost);
		err = link_cell(sheet, id, (struct cell){ part, .number = row + 1 }, true);
	}
	while (sheet->view->no_inline && profile->frames.at[innermost].outer)
		innermost = profile->frames.at[innermost].outer;
	for (frame_id at = innermost; !err && at; at = profile->frames.at[at].outer) {
		const struct frame *frame = &profile->frames.at[at];

		if (frame->line && frame->function)
			err = link_cell(
				sheet, id,
				(struct cell){ part, frame->function, frame->file, frame->line },
				at == innermost);
	}
	return err ?: link_cell(sheet, id, (struct cell){ .part = part }, true);
}

static u32 function_order(const struct cell *cell)
{
	return cell->function == cell->part.function ? 1 : cell->function * 2;
}

static int compare_cells(const void *left, const void *right, void *context)
{
	const struct sheet *sheet = context;
	const struct cell *a = &sheet->cells.at[*(const u32 *)left];
	const struct cell *b = &sheet->cells.at[*(const u32 *)right];
	const u32 *ranks = sheet->choice->ranks.at;

	return order(ranks[a->part.function], ranks[b->part.function]) ?:
		       order(a->part.listing, b->part.listing)	       ?:
		       order(function_order(a), function_order(b))     ?:
		       order(a->file, b->file)			       ?:
									 order(a->number, b->number);
}

static int weigh(struct sheet *sheet, event_id event)
{
	struct share_scale *scales = calloc(sheet->profile->events.nr, sizeof(*scales));

	if (!scales)
		return -ENOMEM;
	scales[event] = (struct share_scale){ { 1, 1 } };

	int err = shares__sum(&sheet->shares, sheet->profile, scales,
			      view__counts_samples(sheet->view));

	free(scales);
	return err;
}

int sheet__init(struct sheet *sheet, const struct profile *profile, const struct choice *choice,
		const struct view *view, event_id event)
{
	*sheet = (struct sheet){ .profile = profile, .view = view, .choice = choice };

	int err = listing_index__init(&sheet->index, profile) ?:
			  array__append(&sheet->source, &profile->source_lines);

	for (location_id id = 1; !err && id < profile->locations.nr; id++)
		err = link_location(sheet, id);
	/* After a first look-up, no other can run out of memory. */
	if (err || weigh(sheet, event) ||
	    table__find(&sheet->source, &(struct source_line){}, SOURCE_KEY) == -ENOMEM ||
	    table__find(&sheet->cells, &(struct cell){}, sizeof(struct cell)) == -ENOMEM)
		return -ENOMEM;
	for (u32 id = 0; id < sheet->cells.nr; id++) {
		const struct cell *cell = &sheet->cells.at[id];

		if ((cell->function || !cell->number) && share__total(&sheet->shares.at[id]) > 0 &&
		    array__push(&sheet->order, id) < 0)
			return -ENOMEM;
	}
	if (sheet->order.nr)
		qsort_r(sheet->order.at, sheet->order.nr, sizeof(u32), compare_cells, sheet);
	return 0;
}

void sheet__exit(struct sheet *sheet)
{
	listing_index__exit(&sheet->index);
	table__exit(&sheet->cells);
	shares__exit(&sheet->shares);
	array__exit(&sheet->order);
	table__exit(&sheet->source);
}

const struct share *sheet__share(struct sheet *sheet, struct cell cell)
{
	int id = table__find(&sheet->cells, &cell, sizeof(cell));

	return id >= 0 && share__total(&sheet->shares.at[id]) > 0 ? &sheet->shares.at[id] : NULL;
}

const char *sheet__source(struct sheet *sheet, listing_id listing, string_id file, u32 number)
{
	struct source_line key = { listing, file, number, 0 };
	int id = table__find(&sheet->source, &key, SOURCE_KEY);

	return id < 0 ? NULL : profile__text(sheet->profile, sheet->source.at[id].text);
}

const char *sheet__remark(const struct sheet *sheet, struct part part)
{
	const struct listing *listings = sheet->profile->listings.at;

	if (part.listing != NO_LISTING)
		return profile__text(sheet->profile, listings[part.listing].remark);
	for (u32 next = sheet->index.first.at[part.function]; next;
	     next = sheet->index.next.at[next - 1]) {
		if (!listings[next - 1].size)
			return profile__text(sheet->profile, listings[next - 1].remark);
	}
	return "";
}
