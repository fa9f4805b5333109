/* SPDX-License-Identifier: GPL-2.0-only */
/* The weight of one event on the chosen functions: by listing, by line and by instruction. */
#ifndef FLAME_ANNOTATE_SHEET_H
#define FLAME_ANNOTATE_SHEET_H

#include "annotate/choice.h"
#include "annotate/index.h"
#include "annotate/shares.h"

#define NO_LISTING UINT32_MAX

/* A listing; or what a function has outside its listings, of which only lines are known. */
struct part {
	function_id function;
	listing_id listing;
};

/* A whole part has only ->part. A line has a function, and an instruction has none. */
struct cell {
	struct part part;
	function_id function;
	string_id file;
	u32 number; /* of the line; or the row of the instruction, plus one */
};

struct sheet {
	const struct profile *profile;
	const struct view *view;
	const struct choice *choice;
	struct listing_index index;
	TABLE(struct cell) cells;
	struct shares shares; /* by cell */
	/*
	 * The cells of parts that have weight, hottest first. Each is followed by those of its
	 * lines: by function, with its own first, then by file and number.
	 */
	ARRAY(u32) order;
	TABLE(struct source_line) source;
};

/* Returns 0 or -ENOMEM; sheet__exit() follows either, and is safe on all zeros. */
int sheet__init(struct sheet *sheet, const struct profile *profile, const struct choice *choice,
		const struct view *view, event_id event);
void sheet__exit(struct sheet *sheet);

/* NULL if it has no weight. */
const struct share *sheet__share(struct sheet *sheet, struct cell cell);

/* The text of a line, or NULL. */
const char *sheet__source(struct sheet *sheet, listing_id listing, string_id file, u32 number);

/* What @part lacks, or "". */
const char *sheet__remark(const struct sheet *sheet, struct part part);

#endif
