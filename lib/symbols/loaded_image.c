// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/loaded_image.h"

#include "elf/sections.h"
#include "symbols/go_names.h"
#include "symbols/search.h"

/* Takes the result of reading a part that we can do without. Returns 0 or -ENOMEM. */
static int optional(struct loaded_image *image, int err)
{
	if (err == -EFBIG)
		image->state = IMAGE_TOO_LARGE;
	return err == -ENOMEM ? err : 0;
}

static int read_user_symbols(struct loaded_image *image, bool lacks_dwarf)
{
	bool stripped = !elf__has_symtab(image->debug.elf) && !elf__has_symtab(image->code.elf);

	if (segments__read(&image->segments, image->code.elf) ||
	    (stripped && optional(image, elf_file__open_mini(&image->mini, image->code.elf))))
		return -ENOMEM;
	if ((stripped || lacks_dwarf) &&
	    go_table__init(&image->go, image->code.elf, &image->segments))
		image->state = IMAGE_HAS_DEBUG_INFO;
	if (symbol_table__add_file(&image->symbols, image->debug.elf) ||
	    symbol_table__add_file(&image->symbols, image->mini.elf) ||
	    symbol_table__add_file(&image->symbols, image->code.elf) ||
	    (stripped && symbol_table__add_go(&image->symbols, &image->go)))
		return -ENOMEM;
	symbol_table__sort(&image->symbols);
	if (symbol_table__add_stubs(&image->stubs, &image->symbols, image->code.elf))
		return -ENOMEM;
	symbol_table__sort(&image->stubs);
	return 0;
}

/* Not from the symbol table, since on arm64 it is in no section of code. */
static u64 find_kernel_text(Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *symbols = elf_getdata(elf__find_section(elf, ".symtab", &header), NULL);
	GElf_Sym symbol;

	for (int i = symbols ? (int)header.sh_info : 0; gelf_getsym(symbols, i, &symbol); i++) {
		if (!strcmp(elf_strptr(elf, header.sh_link, symbol.st_name) ?: "", "_text"))
			return symbol.st_value;
	}
	return NO_ADDRESS;
}

/* @dwarf is the file whose DWARF will be read, or NULL. */
static int read_kernel_symbols(struct loaded_image *image, const struct image_ref *ref,
			       struct elf_file *dwarf)
{
	struct elf_file *file = dwarf ?: image->debug.elf ? &image->debug : &image->code;
	int err = 0;

	if (image_ref__is_core_kernel(ref))
		image->kernel_text = find_kernel_text(file->elf);
	else /* A module's symbols alone would add nothing to the hints that they are found by. */
		err = dwarf ? elf_file__relocate(dwarf) : -ENOENT;
	if (!err)
		err = symbol_table__add_file(&image->symbols, file->elf);
	symbol_table__sort(&image->symbols);
	return err;
}

static int load(struct loaded_image *image, const struct search_paths *paths,
		const struct image_ref *ref, bool wants_dwarf, bool lines)
{
	int err = image_file__open(&image->code, paths, ref);

	if (err) {
		image->state = err == -ESTALE ? IMAGE_CHANGED : IMAGE_NOT_FOUND;
		return err;
	}

	bool own_dwarf = elf__has_dwarf(image->code.elf);
	GElf_Shdr link;

	image->language = elf__language(image->code.elf);
	image->state =
		elf__find_section(image->code.elf, ".gnu_debuglink", &link) ||
				elf__find_section(image->code.elf, ".gnu_debugaltlink", &link) ?
			IMAGE_NO_DEBUG_FILE :
			IMAGE_NO_DEBUG_INFO;
	if ((!elf__has_symtab(image->code.elf) || (wants_dwarf && !own_dwarf)) &&
	    optional(image, image_file__open_debug(&image->debug, paths, ref, &image->code)))
		return -ENOMEM;

	struct elf_file *dwarf = own_dwarf ? &image->code : &image->debug;

	if (image->code.inflates_too_far || image->debug.inflates_too_far)
		image->state = IMAGE_TOO_LARGE;
	if (!wants_dwarf || !elf__has_dwarf(dwarf->elf))
		dwarf = NULL;
	err = ref->kind == IMAGE_KERNEL ? read_kernel_symbols(image, ref, dwarf) :
					  read_user_symbols(image, wants_dwarf && !dwarf);
	if (err || !dwarf)
		return err;
	err = debug_info__init(&image->info, dwarf, paths, ref, lines);
	if (!err)
		image->state = IMAGE_HAS_DEBUG_INFO;
	return err;
}

int loaded_image__init(struct loaded_image *image, const struct search_paths *paths,
		       const struct image_ref *ref, bool inlines, bool lines)
{
	*image = (struct loaded_image){ .kernel_text = NO_ADDRESS };
	return optional(image, load(image, paths, ref, inlines || lines, lines));
}

void loaded_image__exit(struct loaded_image *image)
{
	debug_info__exit(&image->info);
	symbol_table__exit(&image->symbols);
	symbol_table__exit(&image->stubs);
	array__exit(&image->segments);
	image->go = (struct go_table){};
	elf_file__close(&image->mini);
	elf_file__close(&image->debug);
	elf_file__close(&image->code);
}

int loaded_image__find_unit(struct loaded_image *image, u64 address, Dwarf_Off *unit)
{
	*unit = 0;
	if (!image->info.elf || symbol_table__find(&image->stubs, address))
		return 0;
	return optional(image, debug_info__find_unit(&image->info, address, unit));
}

u64 loaded_image__size(const struct loaded_image *image)
{
	const struct elf_file *files[] = { &image->code, &image->debug, &image->mini,
					   &image->info.alt };
	u64 sum = image->info.inflated.size;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		size_t size = 0;

		elf_rawfile(files[i]->elf, &size);
		sum += size;
	}
	return sum;
}

bool loaded_image__was_rewritten(const struct loaded_image *image)
{
	return elf_file__was_rewritten(&image->code) || elf_file__was_rewritten(&image->debug) ||
	       elf_file__was_rewritten(&image->info.alt);
}

int loaded_image__address_in(struct loaded_image *image, const char *symbol, u32 distance,
			     u64 *address)
{
	struct symbol_table *table = &image->symbols;
	u64 start;
	int err = table->nr ? symbol_table__address(table, symbol, &start) : -ENOENT;

	*address = NO_ADDRESS;
	if (!err && symbol_table__find(table, start + distance) == symbol_table__find(table, start))
		*address = start + distance;
	return err == -ENOMEM ? err : 0;
}
