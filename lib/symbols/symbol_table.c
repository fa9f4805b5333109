// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/symbol_table.h"

#include "base/demangle.h"

#define AMBIGUOUS UINT64_MAX
/* Symbols nest two or three deep. This bounds the work that a hostile file can cause. */
#define MAX_NESTING 64
#define MAX_KERNEL_NAME 512 /* KSYM_NAME_LEN */

static bool names_code(const GElf_Sym *symbol, const char *name)
{
	int type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);

	if (!name || !*name)
		return false;
	if (type != STT_NOTYPE)
		return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
	/* Labels count, but not "$x" and its like, which mark the kind of instructions. */
	return visibility != STV_HIDDEN && visibility != STV_INTERNAL && name[0] != '$' &&
	       strncmp(name, ".L", 2) != 0;
}

static int add_section(struct symbol_table *table, Elf *elf, Elf_Scn *section, size_t strings)
{
	Elf_Data *data = elf_getdata(section, NULL);
	int indices = elf_scnshndx(section);
	Elf_Data *extended = indices > 0 ? elf_getdata(elf_getscn(elf, indices), NULL) : NULL;
	size_t known = SHN_UNDEF;
	GElf_Shdr home = {};
	Elf32_Word index;
	GElf_Sym symbol;
	GElf_Ehdr file;

	if (!gelf_getehdr(elf, &file))
		return 0;
	for (int i = 1; gelf_getsymshndx(data, extended, i, &symbol, &index); i++) {
		if (symbol.st_shndx != SHN_XINDEX)
			index = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : SHN_UNDEF;
		if (index != known && !gelf_getshdr(elf_getscn(elf, index), &home))
			home.sh_flags = 0;
		known = index;
		if (!(home.sh_flags & SHF_EXECINSTR))
			continue;

		const char *name = elf_strptr(elf, strings, symbol.st_name);
		u64 start = symbol.st_value + (file.e_type == ET_REL ? home.sh_addr : 0);

		if (!names_code(&symbol, name))
			continue;
		/* The low bit marks Thumb code. */
		if (file.e_machine == EM_ARM)
			start &= ~1ULL;

		struct symbol row = {
			.start = start,
			.end = symbol.st_size ? start + symbol.st_size :
						home.sh_addr + home.sh_size,
			.name = name,
			.order = table->nr,
			.binding = GELF_ST_BIND(symbol.st_info),
			.sized = symbol.st_size,
			.indirect = GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC,
		};

		if (row.start < row.end && array__push(table, row) < 0)
			return -ENOMEM;
	}
	return 0;
}

int symbol_table__add_file(struct symbol_table *table, Elf *elf)
{
	static const GElf_Word types[] = { SHT_SYMTAB, SHT_DYNSYM };
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
			if (!gelf_getshdr(section, &header) || header.sh_type != types[i])
				continue;
			if (add_section(table, elf, section, header.sh_link))
				return -ENOMEM;
			break;
		}
	}
	return 0;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->sized != b->sized)
		return b->sized - a->sized;
	return order(a->order, b->order);
}

/* Goes outwards from the symbol before @row until one covers @address. Rows count from 1. */
static u32 covering_row(const struct symbol_table *table, u32 row, u64 address)
{
	for (int depth = 0; row && depth < MAX_NESTING; depth++) {
		if (address < table->at[row - 1].end)
			return row;
		row = table->at[row - 1].outer;
	}
	return 0;
}

void symbol_table__sort(struct symbol_table *table)
{
	u32 kept = 0, first = 0; /* the first of the latest aliases, counting from 1 */

	array__sort(table, compare_symbols);
	for (u32 i = 0; i < table->nr; i++) {
		struct symbol symbol = table->at[i], *last = first ? &table->at[first - 1] : NULL;

		if (last && last->start == symbol.start) {
			if (symbol.sized && symbol.end > last->end)
				last->end = symbol.end;
			table->at[i] = table->at[kept];
			table->at[kept++] = symbol;
			continue;
		}
		/* A symbol with no size ends where the next one starts. */
		if (last && !last->sized && last->end > symbol.start)
			last->end = symbol.start;
		symbol.outer = covering_row(table, first, symbol.start);
		if (symbol.outer && !symbol.sized) {
			/* A local label does not split the function that holds it. */
			if (symbol.binding == STB_LOCAL)
				continue;
			symbol.end = table->at[symbol.outer - 1].end;
		}
		table->at[i] = table->at[kept];
		table->at[kept++] = symbol;
		first = kept;
	}
	table->nr_labels = table->nr - kept;
	table->nr = kept;
}

/* How many symbols start below @address. */
static u32 count_below(const struct symbol_table *table, u64 address)
{
	u32 low = 0, high = table->nr;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (table->at[middle].start < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct symbol *symbol_table__find(const struct symbol_table *table, u64 address)
{
	u32 row = count_below(table, address + 1);

	if (row > 1 && table->at[row - 2].start == table->at[row - 1].start)
		row = count_below(table, table->at[row - 1].start) + 1;
	row = covering_row(table, row, address);
	return row ? &table->at[row - 1] : NULL;
}

/* Higher is better: not weak, global, few leading underscores, long with its version. */
static u64 rank(const struct symbol *symbol, const char *name, size_t length)
{
	u64 binding = symbol->binding == STB_GLOBAL ? 2 : symbol->binding != STB_WEAK;
	size_t underscores = 0;

	while (underscores < length && underscores < 255 && name[underscores] == '_')
		underscores++;
	return binding << 40 | (u64)(255 - underscores) << 32 |
	       (u32)(length + strlen(strchrnul(symbol->name, '@')));
}

void symbol_table__name(const struct symbol_table *table, const struct symbol *first,
			struct work_quota *quota, struct outbuf *out)
{
	size_t start = out->length;
	u64 best = 0;

	for (const struct symbol *alias = first; alias < table->at + table->nr; alias++) {
		size_t end = out->length;

		if (alias->start != first->start || alias->sized != first->sized ||
		    !work_quota__spend(quota, 1 + strlen(alias->name)))
			break;
		demangle(out, alias->name);
		if (alias->stub)
			outbuf__puts(out, "@plt");
		if (out->error)
			return;

		size_t length = out->length - end;
		u64 score = rank(alias, out->data + end, length);

		if (score > best) {
			best = score;
			memmove(out->data + start, out->data + end, length);
			end = start + length;
		}
		out->length = end;
	}
}

static int index_names(struct symbol_table *table)
{
	for (u32 i = 0; i < table->nr + table->nr_labels; i++) {
		const struct symbol *symbol = &table->at[i];
		int id = string_pool__add_bytes(&table->names, symbol->name,
						strnlen(symbol->name, MAX_KERNEL_NAME));

		if (id == (int)table->addresses.nr)
			id = array__push(&table->addresses, symbol->start);
		if (id < 0)
			return id;
		if (table->addresses.at[id] != symbol->start)
			table->addresses.at[id] = AMBIGUOUS;
	}
	return 0;
}

int symbol_table__address(struct symbol_table *table, const char *name, u64 *address)
{
	if (!table->names.nr && index_names(table))
		return -ENOMEM;

	int id = string_pool__add(&table->names, name);

	if (id < 0)
		return id;
	if (id >= (int)table->addresses.nr || table->addresses.at[id] == AMBIGUOUS)
		return -ENOENT;
	*address = table->addresses.at[id];
	return 0;
}

void symbol_table__exit(struct symbol_table *table)
{
	array__exit(table);
	string_pool__exit(&table->names);
	array__exit(&table->addresses);
}
