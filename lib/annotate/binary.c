// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/binary.h"

#include "elf/sections.h"

/* A module's sections have addresses only in the file that holds its DWARF. */
static Elf *layout_of(const struct binary *binary)
{
	return binary->image.debug.dwfl ? binary->image.debug.elf : binary->image.code.elf;
}

/* Where section @index of a module's code is, or NO_ADDRESS if it is no code. */
static u64 module_section(const struct binary *binary, size_t index)
{
	Elf *code = binary->image.code.elf;
	GElf_Shdr header;
	const char *name = elf__section_name(code, elf_getscn(code, index), &header);
	Elf *layout = layout_of(binary);

	if (!(header.sh_flags & SHF_EXECINSTR))
		return NO_ADDRESS;
	/* Stripping may have renumbered them. */
	for (Elf_Scn *section = NULL; (section = elf_nextscn(layout, section));) {
		if (!strcmp(elf__section_name(layout, section, &header), name))
			return header.sh_addr;
	}
	return NO_ADDRESS;
}

/* Reads a section of relocations, and keeps those from @low up to @high. */
static int read_relocations(struct binary *binary, Elf_Scn *section, const GElf_Shdr *header,
			    u64 low, u64 high)
{
	Elf *elf = binary->image.code.elf;
	Elf_Scn *table = elf_getscn(elf, header->sh_link);
	Elf_Data *data = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
	u64 base = binary->is_module ? module_section(binary, header->sh_info) : 0;
	GElf_Shdr table_header;
	GElf_Ehdr file;
	GElf_Rela entry;

	if (base == NO_ADDRESS || !gelf_getshdr(table, &table_header) || !gelf_getehdr(elf, &file))
		return 0;
	for (int i = 0; gelf_getrela(data, i, &entry) && work_quota__spend(&binary->quota, 64);
	     i++) {
		struct relocation row = { base + entry.r_offset, entry.r_addend, NULL };
		GElf_Sym symbol;

		if (row.address < low || row.address >= high)
			continue;
		if (GELF_R_SYM(entry.r_info) &&
		    gelf_getsym(symbols, GELF_R_SYM(entry.r_info), &symbol)) {
			row.name = elf_strptr(elf, table_header.sh_link, symbol.st_name);
			row.target = binary->is_module ? module_section(binary, symbol.st_shndx) :
							 NO_ADDRESS;
			/* On x86 an operand counts from its own end. */
			if (row.target != NO_ADDRESS)
				row.target += symbol.st_value + entry.r_addend +
					      (file.e_machine == EM_X86_64 ? 4 : 0);
		} else if (binary->is_module) {
			continue;
		}
		if (array__push(&binary->relocations, row) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int compare_relocations(const void *left, const void *right)
{
	const struct relocation *a = left, *b = right;

	return order(a->address, b->address);
}

static int read_all_relocations(struct binary *binary)
{
	Elf *elf = binary->image.code.elf;
	GElf_Shdr header, got = { .sh_size = UINT64_MAX };

	if (!binary->is_module && !elf__find_section(elf, ".got", &got))
		return 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
		    read_relocations(binary, section, &header, got.sh_addr,
				     got.sh_addr + got.sh_size))
			return -ENOMEM;
	}
	array__sort(&binary->relocations, compare_relocations);
	return 0;
}

int binary__init(struct binary *binary, const struct search_paths *paths,
		 const struct profile *profile, image_id id)
{
	const struct image *image = &profile->images.at[id];

	*binary = (struct binary){
		.paths = paths,
		.ref = { .path = profile__text(profile, image->path),
			 .build_id = profile__text(profile, image->build_id),
			 .kind = image->kind },
		.is_module =
			image->kind == IMAGE_KERNEL && !profile__is_core_kernel(profile, image),
	};
	if (loaded_image__init(&binary->image, paths, &binary->ref, true, true))
		return -ENOMEM;
	binary->quota_left = QUOTA_FREE + QUOTA_PER_BYTE * (s64)loaded_image__size(&binary->image);
	work_quota__init(&binary->quota, &binary->quota_left);
	return binary->image.symbols.nr ? read_all_relocations(binary) : 0;
}

void binary__exit(struct binary *binary)
{
	loaded_image__exit(&binary->image);
	array__exit(&binary->relocations);
}

/*
 * The profile does not say where the kernel was loaded. A symbol fits if it has the name, but for
 * a suffix that a comparison may have dropped, and is long enough. Two that fit are no answer.
 */
static u64 find_in_kernel(const struct binary *binary, const struct profile *profile,
			  const struct location *location, const char *name)
{
	const struct symbol_table *table = &binary->image.symbols;
	u64 found[2] = { NO_ADDRESS, NO_ADDRESS }; /* with a suffix, and without */
	size_t length = strlen(name);

	array__for_each(symbol, table) {
		u64 distance = location__distance(location, profile, symbol->start);

		if (distance >= symbol->end - symbol->start ||
		    strncmp(symbol->name, name, length) != 0 || !strchr(".", symbol->name[length]))
			continue;

		u64 *address = &found[!symbol->name[length]];

		if (*address != NO_ADDRESS && *address != symbol->start + distance)
			return NO_ADDRESS;
		*address = symbol->start + distance;
	}
	return found[found[1] != NO_ADDRESS];
}

int binary__find_symbol(struct binary *binary, const struct profile *profile,
			const struct location *location, struct listing *listing)
{
	const char *name = profile__text(profile, profile->functions.at[listing->function].name);
	bool is_kernel = binary->ref.kind == IMAGE_KERNEL;
	u64 address = is_kernel ? find_in_kernel(binary, profile, location, name) :
				  segments__address(&binary->image.segments, location->offset);
	const struct symbol *symbol = binary__symbol_at(binary, address);

	if (!symbol || symbol->end - symbol->start > UINT32_MAX)
		return -ENOENT;
	listing->address = symbol->start;
	listing->size = symbol->end - symbol->start;
	listing->start = is_kernel ? symbol->start : location->offset - (address - symbol->start);
	if (is_kernel || *binary->ref.build_id || profile->frames.at[location->frame].line)
		return 0;

	/* With neither a build id nor a line, only the name can show that this is another file. */
	struct outbuf actual CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	binary__put_name(binary, symbol, &actual);
	if (!outbuf__string(&actual))
		return -ENOMEM;
	return strcmp(actual.data, name) != 0 ? -ENOENT : 0;
}

const u8 *binary__code(const struct binary *binary, u64 address, u32 size)
{
	Elf *layout = layout_of(binary), *code = binary->image.code.elf;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(layout, section));) {
		const char *name = elf__section_name(layout, section, &header);
		u64 offset = address - header.sh_addr;

		if (!(header.sh_flags & SHF_EXECINSTR) || offset >= header.sh_size)
			continue;

		Elf_Data *data = elf_rawdata(
			layout == code ? section : elf__find_section(code, name, &header), NULL);

		if (data && data->d_buf && offset < data->d_size && size <= data->d_size - offset)
			return (const u8 *)data->d_buf + offset;
	}
	return NULL;
}

const struct symbol *binary__symbol_at(const struct binary *binary, u64 address)
{
	if (address == NO_ADDRESS)
		return NULL;
	return symbol_table__find(&binary->image.stubs, address) ?:
		       symbol_table__find(&binary->image.symbols, address);
}

void binary__put_name(struct binary *binary, const struct symbol *symbol, struct outbuf *out)
{
	bool is_stub = symbol == symbol_table__find(&binary->image.stubs, symbol->start);

	symbol_table__name(is_stub ? &binary->image.stubs : &binary->image.symbols, symbol,
			   &binary->quota, out);
}

const struct relocation *binary__relocation(const struct binary *binary, u64 start, u64 end)
{
	u32 low = 0, high = binary->relocations.nr;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (binary->relocations.at[middle].address < start)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == binary->relocations.nr || binary->relocations.at[low].address >= end)
		return NULL;
	return &binary->relocations.at[low];
}
