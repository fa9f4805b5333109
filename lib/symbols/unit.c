// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/unit.h"

#include <dwarf.h>

#include "symbols/die_name.h"
#include "symbols/split_unit.h"
#include "symbols/symbolizer.h"

#define RANGE_STEPS 16 /* of quota */

struct level {
	Dwarf_Die die;
	u32 scope;
};

struct known_name {
	const void *origin;
	int name;
};

struct walk {
	struct hit_batch *batch;
	const struct debug_info *info;
	bool inlines, lines;
	struct die_namer namer;
	TABLE(struct known_name) names;
	struct outbuf text;

	/* Of the current unit. */
	struct hit *hits, *end;
	u32 nr_unplaced;
	const char *directory;
	struct split_unit split;
	struct line_table table;
	ARRAY(string_id) paths; /* of its files; 0 until needed */
	ARRAY(Dwarf_Die) dies; /* of its scopes */
	ARRAY(struct level) levels;
};

static struct hit *first_hit_from(const struct walk *walk, u64 address)
{
	struct hit *low = walk->hits, *high = walk->end;

	while (low < high) {
		struct hit *middle = low + (high - low) / 2;

		if (middle->address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Moves the hits of @outer that @die covers into a new scope. Returns it, 0 if none, or -ENOMEM. */
static int claim_hits(struct walk *walk, Dwarf_Die *die, u32 outer, bool note_copy)
{
	u32 scope = walk->batch->scopes.nr, nr = 0;
	struct work_quota *quota = &walk->batch->quota;
	struct range_cursor range = {};

	while (work_quota__spend(quota, RANGE_STEPS) &&
	       split_unit__next_range(&walk->split, die, &range)) {
		if (range.start < walk->info->code_start || range.start == range.end)
			continue;
		if (note_copy && die_namer__add_copy(&walk->namer, die, range.start))
			return -ENOMEM;
		note_copy = false;
		for (struct hit *hit = first_hit_from(walk, range.start);
		     hit < walk->end && hit->address < range.end; hit++) {
			work_quota__spend(quota, 1);
			if (hit->scope == outer) {
				hit->scope = scope;
				nr++;
			}
		}
	}
	if (!nr)
		return 0;
	if (!outer)
		walk->nr_unplaced -= nr;
	if (array__push(&walk->dies, *die) < 0)
		return -ENOMEM;
	return array__push(&walk->batch->scopes, (struct scope){ .outer = outer });
}

/*
 * Returns the scope for the children of @level, -ENOENT to skip them, or -ENOMEM.
 * Few functions are inside types or other functions, which are most of a unit,
 * so only a @thorough walk looks there.
 */
static int visit(struct walk *walk, struct level *level, bool thorough)
{
	int scope = 0;

	switch (dwarf_tag(&level->die)) {
	case DW_TAG_subprogram:
		scope = claim_hits(walk, &level->die, 0, !thorough && !level->scope);
		break;
	case DW_TAG_inlined_subroutine:
		if (level->scope)
			scope = claim_hits(walk, &level->die, level->scope, false);
		break;
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
		return (int)level->scope;
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_interface_type:
		break;
	default:
		return -ENOENT;
	}
	return scope || thorough ? scope : -ENOENT;
}

static int walk_unit(struct walk *walk, Dwarf_Die *top, bool thorough)
{
	struct level level = {};

	walk->levels.nr = 0;
	if (dwarf_child(top, &level.die))
		return 0;
	for (;;) {
		int scope = visit(walk, &level, thorough);
		Dwarf_Die child;

		if (scope == -ENOMEM)
			return scope;
		if (scope >= 0 && walk->levels.nr < MAX_INLINE_DEPTH &&
		    !dwarf_child(&level.die, &child)) {
			if (array__push(&walk->levels, level) < 0)
				return -ENOMEM;
			level = (struct level){ child, scope };
			continue;
		}
		while (dwarf_siblingof(&level.die, &level.die)) {
			if (!walk->levels.nr)
				return 0;
			level = walk->levels.at[--walk->levels.nr];
		}
	}
}

/* Returns the id of ->text, or -ENOMEM. */
static int intern_text(struct walk *walk)
{
	const char *text = outbuf__string(&walk->text);

	if (!work_quota__spend(&walk->batch->quota, walk->text.length))
		return 0;
	return text ? string_pool__add(&walk->batch->strings, text) : -ENOMEM;
}

static int function_name(struct walk *walk, Dwarf_Die *die)
{
	Dwarf_Die origin = *die;

	die__to_origin(&origin);

	struct known_name unknown = { origin.addr, -ENOENT };
	int row = table__intern(&walk->names, &unknown, sizeof(unknown.origin));

	if (row < 0)
		return row;
	if (walk->names.at[row].name < 0) {
		walk->text.length = 0;
		die_namer__name(&walk->namer, die, &walk->text);
		walk->names.at[row].name = intern_text(walk);
	}
	return walk->names.at[row].name;
}

static int file_name(struct walk *walk, u64 file)
{
	if (file >= walk->paths.nr)
		return 0;
	if (!walk->paths.at[file]) {
		walk->text.length = 0;
		line_table__put_path(&walk->table, file, walk->directory, &walk->text);

		int id = intern_text(walk);

		if (id < 0)
			return id;
		walk->paths.at[file] = id;
	}
	return (int)walk->paths.at[file];
}

static int describe_scopes(struct walk *walk)
{
	struct scope *scope = walk->batch->scopes.at + walk->batch->scopes.nr - walk->dies.nr;

	for (u32 i = 0; i < walk->dies.nr && !walk->batch->quota.exhausted; i++, scope++) {
		Dwarf_Die *die = &walk->dies.at[i];
		int name = function_name(walk, die), file = 0;

		if (walk->lines && scope->outer) {
			file = file_name(walk, die__number(die, DW_AT_call_file, UINT64_MAX));
			scope->call_line = die__number(die, DW_AT_call_line, 0);
		}
		if (name < 0 || file < 0)
			return -ENOMEM;
		scope->name = name;
		scope->call_file = file;
	}
	return 0;
}

static int find_lines(struct walk *walk, Dwarf_Die *top)
{
	struct work_quota *quota = &walk->batch->quota;
	struct line_table *table = &walk->table;
	struct line_row last = { .ends_sequence = true };
	struct hit *hit = walk->end;

	walk->paths.nr = 0;
	if (line_table__open(table, &walk->info->lines,
			     die__number(top, DW_AT_stmt_list, UINT64_MAX)) ||
	    array__resize(&walk->paths, table->files.nr))
		return -ENOMEM;
	work_quota__spend(quota, table->size);
	for (; !quota->exhausted && line_table__next(table); last = table->row) {
		u64 address = table->row.address;

		if (last.ends_sequence)
			hit = address < walk->info->code_start ? walk->end :
								 first_hit_from(walk, address);
		for (; hit < walk->end && hit->address < address && work_quota__spend(quota, 1);
		     hit++) {
			int file = file_name(walk, last.file);

			if (file < 0)
				return file;
			hit->file = file;
			hit->line = last.line;
		}
	}
	return 0;
}

static int read_scopes(struct walk *walk, Dwarf_Die *top)
{
	int err = walk_unit(walk, top, false);

	if (!err && walk->nr_unplaced)
		err = walk_unit(walk, top, true);
	return err ?: describe_scopes(walk);
}

/* Names are cached by the addresses of DIEs, which end with a split unit. */
static void close_unit(struct walk *walk)
{
	die_namer__exit(&walk->namer);
	table__exit(&walk->names);
	split_unit__exit(&walk->split);
}

static int read_unit(struct walk *walk, Dwarf_Die *top)
{
	struct split_unit *split = &walk->split;
	struct hit_batch *batch = walk->batch;
	int err = 0;

	walk->nr_unplaced = walk->end - walk->hits;
	walk->directory = die__string(top, DW_AT_comp_dir);
	walk->dies.nr = 0;
	if (walk->lines)
		err = find_lines(walk, top);
	if (err || !walk->inlines)
		return err;
	err = split_unit__init(split, walk->info, top);
	if (err == -ENOMEM)
		return err;
	batch->too_large |= err == -EFBIG;
	for (struct hit *hit = walk->hits; err == -ENOENT && hit < walk->end; hit++)
		hit->state = LOCATION_NO_SPLIT_UNIT;
	if (!split->dwarf)
		return read_scopes(walk, top);
	work_quota__allow(&batch->quota, byte_range__size(split->dies));
	work_quota__spend(&batch->quota, split->inflated.size);
	err = read_scopes(walk, &split->top);
	close_unit(walk);
	return err;
}

static int read_units(Dwarf *dwarf, void *context)
{
	struct walk *walk = context;
	struct hit *end = walk->batch->hits + walk->batch->nr_hits;
	Dwarf_Die top;

	for (walk->hits = walk->batch->hits; walk->hits < end && !walk->batch->quota.exhausted;
	     walk->hits = walk->end) {
		Dwarf_Off unit = walk->hits->unit;

		for (walk->end = walk->hits; walk->end < end && walk->end->unit == unit;)
			walk->end++;
		if (unit && dwarf_offdie(dwarf, unit, &top) && read_unit(walk, &top))
			return -ENOMEM;
	}
	return 0;
}

int hit_batch__read_units(struct hit_batch *batch, struct debug_info *info,
			  const struct symbol_table *symbols, bool inlines, bool lines)
{
	struct walk walk = {
		.batch = batch,
		.info = info,
		.inlines = inlines,
		.lines = lines,
		.namer = { .symbols = symbols, .quota = &batch->quota },
		.text.fd = OUTBUF_MEMORY,
	};
	int err = array__resize(&batch->scopes, 1) ?: debug_info__read(info, read_units, &walk);

	close_unit(&walk);
	outbuf__exit(&walk.text);
	line_table__exit(&walk.table);
	array__exit(&walk.paths);
	array__exit(&walk.dies);
	array__exit(&walk.levels);
	return err ? -ENOMEM : 0;
}
