// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/debug_info.h"

#include <dwarf.h>
#include <limits.h>
#include <setjmp.h>
#include <sys/param.h>

#include "elf/sections.h"
#include "symbols/search.h"

static __thread jmp_buf *escape;

/* libdw's default is to exit. */
static void __attribute__((noreturn)) out_of_memory(void)
{
	longjmp(*escape, 1);
}

int dwarf__begin(Elf *elf, Dwarf **dwarf)
{
	if (*dwarf || !elf)
		return 0;
	errno = 0;
	*dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (!*dwarf)
		return libelf__error(-ENOENT);
	dwarf_new_oom_handler(*dwarf, out_of_memory);
	return 0;
}

int dwarf__read(Dwarf *dwarf, int (*read)(Dwarf *dwarf, void *context), void *context)
{
	jmp_buf here, *outer = escape;

	escape = &here;
	if (setjmp(here)) {
		escape = outer;
		return -ENOMEM;
	}

	int err = read(dwarf, context);

	escape = outer;
	return err;
}

int debug_info__read(struct debug_info *info, int (*read)(Dwarf *dwarf, void *context),
		     void *context)
{
	struct dwarf_reader *reader = info->readers;

	pthread_mutex_lock(&info->lock);
	while (reader->busy)
		reader++;
	reader->busy = true;

	int err = dwarf__begin(info->elf, &reader->dwarf) ?:
							    dwarf__begin(info->alt.elf, &reader->alt);

	pthread_mutex_unlock(&info->lock);
	if (!err) {
		if (reader->alt)
			dwarf_setalt(reader->dwarf, reader->alt);
		err = dwarf__read(reader->dwarf, read, context);
	}
	pthread_mutex_lock(&info->lock);
	reader->busy = false;
	pthread_mutex_unlock(&info->lock);
	return err;
}

static int add_range(struct debug_info *info, u64 start, u64 end, Dwarf_Off unit)
{
	struct unit_range range = { start, end, unit };

	if (!info->ranges_left)
		return -EFBIG;
	info->ranges_left--;
	if (start < info->code_start || start >= end)
		return 0;
	return array__push(&info->ranges, range) < 0 ? -ENOMEM : 0;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return order(a->unit, b->unit);
}

/* Each unit with a copy of a template claims the one that was kept, which is the first's. */
static void sort_ranges(struct debug_info *info)
{
	u64 covered = 0;
	u32 kept = 0;

	array__sort(&info->ranges, compare_ranges);
	array__for_each(range, &info->ranges) {
		if (range->end <= covered)
			continue;
		if (range->start < covered)
			range->start = covered;
		covered = range->end;
		info->ranges.at[kept++] = *range;
	}
	info->ranges.nr = kept;
}

static int read_aranges(Dwarf *dwarf, void *context)
{
	struct debug_info *info = context;
	Dwarf_Aranges *aranges;
	Dwarf_Addr start;
	Dwarf_Word length;
	Dwarf_Off unit;
	size_t nr;
	int err = 0;

	errno = 0;
	if (dwarf_getaranges(dwarf, &aranges, &nr))
		return libelf__error(0);
	for (size_t i = 0; !err && i < nr; i++) {
		if (!dwarf_getarangeinfo(dwarf_onearange(aranges, i), &start, &length, &unit))
			err = add_range(info, start, start + length, unit);
	}
	sort_ranges(info);
	return err;
}

struct unit_scan {
	struct debug_info *info;
	TABLE(Dwarf_Off) listed;
};

static int read_unlisted_units(Dwarf *dwarf, void *context)
{
	struct unit_scan *scan = context;
	Dwarf_Addr base, start, end;
	Dwarf_Die top;
	u8 type;

	array__for_each(range, &scan->info->ranges) {
		if (table__intern(&scan->listed, &range->unit, sizeof(range->unit)) < 0)
			return -ENOMEM;
	}
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, &type, &top, NULL);) {
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;

		Dwarf_Off unit = dwarf_dieoffset(&top);
		int row = table__find(&scan->listed, &unit, sizeof(unit));

		if (row == -ENOMEM)
			return row;
		for (ptrdiff_t at = 0;
		     row < 0 && (at = dwarf_ranges(&top, at, &base, &start, &end)) > 0;) {
			int err = add_range(scan->info, start, end, unit);

			if (err)
				return err;
		}
	}
	return 0;
}

/* clang and Go write no .debug_aranges, and their objects may be linked with some that do. */
static int add_unlisted_units(struct debug_info *info)
{
	struct unit_scan scan = { .info = info };
	int err = debug_info__read(info, read_unlisted_units, &scan);

	table__exit(&scan.listed);
	sort_ranges(info);
	info->all_units = true;
	return err;
}

static int compare_with_range(const void *key, const void *item)
{
	const struct unit_range *range = item;
	u64 address = *(const u64 *)key;

	return address < range->start ? -1 : address >= range->end;
}

static Dwarf_Off unit_at(const struct debug_info *info, u64 address)
{
	const struct unit_range *range = NULL;

	if (info->ranges.nr)
		range = bsearch(&address, info->ranges.at, info->ranges.nr, sizeof(*range),
				compare_with_range);
	return range ? range->unit : 0;
}

int debug_info__find_unit(struct debug_info *info, u64 address, Dwarf_Off *unit)
{
	*unit = unit_at(info, address);
	if (*unit || info->all_units)
		return 0;

	int err = add_unlisted_units(info);

	*unit = unit_at(info, address);
	return err;
}

static int measure_unit(Dwarf *dwarf, void *context)
{
	Dwarf_Off unit = *(Dwarf_Off *)context, next;
	Dwarf_Die top;

	if (!dwarf_offdie(dwarf, unit, &top) ||
	    dwarf_nextcu(dwarf, unit - dwarf_cuoffset(&top), &next, NULL, NULL, NULL, NULL))
		return 0;
	/* A skeleton stands for a unit in a file of its own. */
	return dwarf_haschildren(&top) > 0 ? (int)MIN(next - unit, INT_MAX) : INT_MAX;
}

int debug_info__unit_size(struct debug_info *info, Dwarf_Off unit)
{
	return unit ? debug_info__read(info, measure_unit, &unit) : 0;
}

static u64 lowest_code(Elf *elf)
{
	u64 lowest = UINT64_MAX;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
		    header.sh_addr < lowest)
			lowest = header.sh_addr;
	}
	return lowest;
}

static struct line_sections line_sections(Elf *elf)
{
	return (struct line_sections){
		.line = debug_sections__bytes(elf, "line"),
		.line_str = debug_sections__bytes(elf, "line_str"),
		.str = debug_sections__bytes(elf, "str"),
		.big_endian = elf__is_big_endian(elf),
	};
}

static int prepare(struct debug_info *info, Elf *elf, bool lines)
{
	const char *const kinds[] = { "abbrev",
				      "addr",
				      "aranges",
				      "info",
				      "line_str",
				      "ranges",
				      "rnglists",
				      "str",
				      "str_offsets",
				      "types",
				      lines ? "line" : NULL,
				      NULL };

	return debug_sections__prepare(elf, kinds, &info->inflated);
}

int debug_info__init(struct debug_info *info, const struct elf_file *file,
		     const struct search_paths *paths, const struct image_ref *ref, bool lines)
{
	GElf_Shdr header;
	Elf_Data *link =
		elf_rawdata(elf__find_section(file->elf, ".gnu_debugaltlink", &header), NULL);
	int err = 0;

	*info = (struct debug_info){
		.elf = file->elf,
		.path = file->path,
		.paths = paths,
		.ref = ref,
		.code_start = lowest_code(file->elf),
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	if (link)
		err = image_file__open_alt(&info->alt, paths, ref, file, link) ?:
			      prepare(info, info->alt.elf, false);
	if (!err)
		err = prepare(info, file->elf, lines);
	info->ranges_left = file->status.st_size + info->inflated.size;
	if (!err)
		err = debug_info__read(info, read_aranges, info);
	if (!err && !info->ranges.nr)
		err = add_unlisted_units(info);
	if (!err && info->ranges.nr) {
		info->lines = line_sections(info->elf);
		info->addresses = debug_sections__bytes(info->elf, "addr");
		info->range_lists = debug_sections__bytes(info->elf, "ranges");
		return 0;
	}
	debug_info__exit(info);
	return err == -ENOMEM || err == -EFBIG ? err : -ENOENT;
}

void debug_info__exit(struct debug_info *info)
{
	for (size_t i = 0; i < ARRAY_SIZE(info->readers); i++) {
		dwarf_end(info->readers[i].dwarf);
		dwarf_end(info->readers[i].alt);
	}
	elf_file__close(&info->alt);
	inflated__exit(&info->inflated);
	array__exit(&info->ranges);
	*info = (struct debug_info){};
}
