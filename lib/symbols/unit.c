// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/unit.h"

#include <dwarf.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "symbols/die_name.h"
#include "symbols/elf_file.h"

#define MAX_DEPTH 1024

struct level {
	Dwarf_Die die;
	u32 scope;
};

struct known_name {
	const void *key; /* a DIE, or a file name of libdw's */
	string_id name;
};

struct walk {
	struct hit_batch *batch;
	u64 code_start;
	bool inlines, lines;
	struct die_namer namer;
	TABLE(struct known_name) names;
	struct outbuf text;

	/* Of the current unit. */
	struct hit *hits, *end;
	u32 nr_unplaced;
	const char *directory;
	Dwarf_Files *files;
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
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		if (start < walk->code_start)
			continue;
		if (note_copy && die_namer__add_copy(&walk->namer, die, start))
			return -ENOMEM;
		note_copy = false;
		for (struct hit *hit = first_hit_from(walk, start);
		     hit < walk->end && hit->address < end; hit++) {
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
		if (scope >= 0 && walk->levels.nr < MAX_DEPTH && !dwarf_child(&level.die, &child)) {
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

/* The id of the name that @key has, -ENOENT if it is yet to be made, or -ENOMEM. */
static int recall(struct walk *walk, const void *key)
{
	int row = table__find(&walk->names, &key, sizeof(key));

	walk->text.length = 0;
	return row < 0 ? row : (int)walk->names.at[row].name;
}

/* Makes ->text the name of @key. Returns its id or -ENOMEM. */
static int remember(struct walk *walk, const void *key)
{
	const char *text = outbuf__string(&walk->text);
	int id = text ? string_pool__add(&walk->batch->strings, text) : -ENOMEM;
	struct known_name known = { key, id };

	return id < 0 || table__intern(&walk->names, &known, sizeof(key)) < 0 ? -ENOMEM : id;
}

static int function_name(struct walk *walk, Dwarf_Die *die)
{
	Dwarf_Die origin = *die;

	die__to_origin(&origin);

	int id = recall(walk, origin.addr);

	if (id != -ENOENT)
		return id;
	die_namer__name(&walk->namer, die, &walk->text);
	return remember(walk, origin.addr);
}

/* Joins @path to the compile directory, and drops the "." parts. ".." may cross a link, so stays.
 */
static void source_path__put(struct outbuf *out, const char *directory, const char *path)
{
	size_t length = directory ? strlen(directory) : 0;

	/* libdw has joined the names that are directly in the compile directory. */
	if (length && path[0] != '/' &&
	    (strncmp(path, directory, length) != 0 || path[length] != '/')) {
		outbuf__write(out, directory, length - (directory[length - 1] == '/'));
		outbuf__putc(out, '/');
		while (!strncmp(path, "./", 2))
			path += 2;
	}
	for (const char *dot; (dot = strstr(path, "/./")); path = dot + 2)
		outbuf__write(out, path, dot - path);
	outbuf__puts(out, path);
}

static int file_name(struct walk *walk, const char *path)
{
	int id = path ? recall(walk, path) : 0;

	if (id != -ENOENT)
		return id;
	source_path__put(&walk->text, walk->directory, path);
	return remember(walk, path);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) ? otherwise : value;
}

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

static int describe_scopes(struct walk *walk)
{
	struct scope *scope = walk->batch->scopes.at + walk->batch->scopes.nr - walk->dies.nr;

	for (u32 i = 0; i < walk->dies.nr; i++, scope++) {
		Dwarf_Die *die = &walk->dies.at[i];
		int name = function_name(walk, die), file = 0;

		if (walk->files && scope->outer) {
			Dwarf_Word index = number_of(die, DW_AT_call_file, UINT_MAX);

			file = file_name(walk, dwarf_filesrc(walk->files, index, NULL, NULL));
			scope->call_line = number_of(die, DW_AT_call_line, 0);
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
	if (dwarf_getsrcfiles(top, &walk->files, NULL))
		return 0;
	for (struct hit *hit = walk->hits; hit < walk->end; hit++) {
		Dwarf_Line *row = dwarf_getsrc_die(top, hit->address);
		int line, file = file_name(walk, dwarf_linesrc(row, NULL, NULL));

		if (file < 0)
			return file;
		hit->file = file;
		hit->line = dwarf_lineno(row, &line) ? 0 : line;
	}
	return 0;
}

/* Replaces a skeleton by its unit in the .dwo file. libdw opens that, with no care of its own. */
static void to_split_unit(const struct walk *walk, Dwarf_Die *top)
{
	const char *name = string_of(top, DW_AT_dwo_name) ?: string_of(top, DW_AT_GNU_dwo_name);
	char path[PATH_MAX];
	Dwarf_Die split;

	if (!name || (name[0] != '/' && !walk->directory) ||
	    snprintf(path, sizeof(path), "%s/%s", name[0] == '/' ? "" : walk->directory, name) >=
		    (int)sizeof(path))
		return;

	int fd = open_plain_file(path);

	if (fd < 0)
		return;
	close(fd);
	if (!dwarf_cu_info(top->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) && split.addr)
		*top = split;
}

static int read_unit(struct walk *walk, Dwarf_Die *top)
{
	int err = 0;

	walk->nr_unplaced = walk->end - walk->hits;
	walk->directory = string_of(top, DW_AT_comp_dir);
	walk->files = NULL;
	walk->dies.nr = 0;
	if (walk->lines)
		err = find_lines(walk, top);
	if (err || !walk->inlines)
		return err;
	to_split_unit(walk, top);
	err = walk_unit(walk, top, false);
	if (!err && walk->nr_unplaced)
		err = walk_unit(walk, top, true);
	return err ?: describe_scopes(walk);
}

static int read_units(Dwarf *dwarf, void *context)
{
	struct walk *walk = context;
	struct hit *end = walk->batch->hits + walk->batch->nr_hits;
	Dwarf_Die top;

	for (walk->hits = walk->batch->hits; walk->hits < end; walk->hits = walk->end) {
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
		.code_start = info->code_start,
		.inlines = inlines,
		.lines = lines,
		.namer.symbols = symbols,
		.text.fd = OUTBUF_MEMORY,
	};
	int err = array__resize(&batch->scopes, 1) ?: debug_info__read(info, read_units, &walk);

	die_namer__exit(&walk.namer);
	table__exit(&walk.names);
	outbuf__exit(&walk.text);
	array__exit(&walk.dies);
	array__exit(&walk.levels);
	return err ? -ENOMEM : 0;
}
