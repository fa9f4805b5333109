// SPDX-License-Identifier: GPL-2.0-only
/* Source: pcHeader, moduledata, _func and inlinedCall in Go's src/runtime. */
#include "elf/go_table.h"

#include "elf/sections.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define MAX_HEADER_SIZE 256

/* Words of the module's descriptor. A slice is three: its address, length and capacity. */
enum {
	MODULE_HEADER,
	MODULE_NAMES,
	MODULE_UNIT_FILES = 4,
	MODULE_FILES = 7,
	MODULE_VALUES = 10,
	MODULE_FUNCTIONS = 13,
	MODULE_TEXT = 22,
	MODULE_FUNCTION_DATA_1_18 = 38,
	MODULE_FUNCTION_DATA = 40,
};

/* 32-bit words of a function's record. Its lists of values, then its data, follow the flags. */
enum {
	RECORD_NAME = 1,
	RECORD_FRAME_SIZES = 4,
	RECORD_FILES,
	RECORD_LINES,
	RECORD_NR_LISTS,
	RECORD_UNIT,
	RECORD_FLAGS_1_18,
	RECORD_FLAGS,
};

#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_SP 2
#define LIST_INLINED_CALLS 2
#define DATA_INLINED_CALLS 3

struct module {
	struct byte_range file, words;
	const struct segments *segments;
	u32 word_size;
	bool big_endian;
};

static u64 module__word(const struct module *module, u64 index)
{
	return byte_range__number_at(module->words, index * module->word_size, module->word_size,
				     module->big_endian);
}

/* The bytes that the word at @index points to. */
static struct byte_range module__bytes(const struct module *module, u32 index)
{
	return byte_range__from(module->file,
				segments__offset(module->segments, module__word(module, index)));
}

static struct byte_range module__slice(const struct module *module, u32 index, u32 item_size)
{
	struct byte_range bytes = module__bytes(module, index);

	byte_range__limit(&bytes, module__word(module, index + 1) * item_size);
	return bytes;
}

static u32 word(const struct go_table *table, struct byte_range words, u64 index)
{
	return byte_range__number_at(words, index * 4, 4, table->big_endian);
}

/* Returns whether @module is the descriptor: it points to a header, and just behind that. */
static bool read_module(struct go_table *table, const struct module *module)
{
	if (module__word(module, MODULE_NAMES) - module__word(module, MODULE_HEADER) - 1 >=
	    MAX_HEADER_SIZE)
		return false;

	struct byte_range header = module__bytes(module, MODULE_HEADER);
	u32 magic = byte_range__number(&header, 4, module->big_endian);
	const u8 *sizes = byte_range__take(&header, 4);
	u64 nr = byte_range__number(&header, module->word_size, module->big_endian);
	struct byte_range functions = module__slice(module, MODULE_FUNCTIONS, 1);

	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || !sizes || !sizes[2] ||
	    nr >= byte_range__size(functions) / 8)
		return false;
	*table = (struct go_table){
		.nr_functions = nr,
		.code = module__bytes(module, MODULE_TEXT),
		.text = module__word(module, MODULE_TEXT),
		.names = module__slice(module, MODULE_NAMES, 1),
		.unit_files = module__slice(module, MODULE_UNIT_FILES, 4),
		.files = module__slice(module, MODULE_FILES, 1),
		.values = module__slice(module, MODULE_VALUES, 1),
		.functions = functions,
		.function_data =
			module__bytes(module, magic == MAGIC_1_18 ? MODULE_FUNCTION_DATA_1_18 :
								    MODULE_FUNCTION_DATA),
		.big_endian = module->big_endian,
		.before_1_20 = magic == MAGIC_1_18,
		.quantum = sizes[2],
	};
	return true;
}

/* Not by the section .gopclntab: a C linker may merge that, and it does not lead to inlines. */
bool go_table__init(struct go_table *table, Elf *elf, const struct segments *segments)
{
	struct module module = { .segments = segments };
	GElf_Shdr header;
	size_t size;

	*table = (struct go_table){};
	if (!elf__find_section(elf, ".go.module", &header) &&
	    !elf__find_section(elf, ".noptrdata", &header))
		return false;
	module.file.at = (const u8 *)elf_rawfile(elf, &size);
	if (!module.file.at)
		return false;
	module.file.end = module.file.at + size;
	module.words = byte_range__from(module.file, header.sh_offset);
	module.word_size = gelf_getclass(elf) == ELFCLASS32 ? 4 : 8;
	module.big_endian = elf__is_big_endian(elf);
	byte_range__limit(&module.words, header.sh_size);
	do {
		if (read_module(table, &module))
			return true;
	} while (byte_range__take(&module.words, module.word_size));
	return false;
}

static struct byte_range from_flags(const struct go_table *table, struct byte_range record)
{
	return byte_range__from(record,
				4ULL * (table->before_1_20 ? RECORD_FLAGS_1_18 : RECORD_FLAGS));
}

/* The functions begin with pairs of a start and the offset of a record, and a last end. */
static u64 start_of(const struct go_table *table, u32 index)
{
	return table->text + word(table, table->functions, 2ULL * index);
}

bool go_table__function(const struct go_table *table, u32 index, struct go_function *function)
{
	struct byte_range record =
		byte_range__from(table->functions, word(table, table->functions, 2ULL * index + 1));

	*function = (struct go_function){
		.start = start_of(table, index),
		.end = start_of(table, index + 1),
		.name = byte_range__string_at(table->names, word(table, record, RECORD_NAME)),
		.starts_stack = byte_range__number_at(from_flags(table, record), 1, 1, false) &
				(FLAG_TOP_FRAME | FLAG_WRITES_SP),
		.record = record,
	};
	/* A record repeats its start. */
	return index < table->nr_functions && function->start < function->end && *function->name &&
	       table->text + word(table, record, 0) == function->start;
}

bool go_table__find(const struct go_table *table, u64 address, struct go_function *function)
{
	u32 low = 0, high = table->nr_functions;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (start_of(table, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && go_table__function(table, low - 1, function) && address < function->end;
}

/*
 * The word at @index of the record leads to a list of pairs: a change of the value, and for how
 * many instructions it then holds. Returns the value at @address, or -1.
 */
static s32 value_at(const struct go_table *table, const struct go_function *function, u64 index,
		    u64 address)
{
	u32 offset = word(table, function->record, index), value = -1;
	struct byte_range list = byte_range__from(table->values, offset);

	for (u64 end = function->start; offset;) {
		u32 change = byte_range__leb128(&list, false);
		u32 length = byte_range__leb128(&list, false);

		if (!length || (!change && end != function->start))
			break;
		value += (change >> 1) ^ -(change & 1);
		end += (u64)length * table->quantum;
		if (address < end)
			return (s32)value;
	}
	return -1;
}

s32 go_table__frame_size(const struct go_table *table, const struct go_function *function,
			 u64 address)
{
	s32 size = value_at(table, function, RECORD_FRAME_SIZES, address);

	return size < 0 ? -1 : size;
}

const char *go_table__line(const struct go_table *table, const struct go_function *function,
			   u64 address, u32 *line)
{
	s32 file = value_at(table, function, RECORD_FILES, address);
	s32 number = value_at(table, function, RECORD_LINES, address);
	u64 row = (u64)word(table, function->record, RECORD_UNIT) + file;

	*line = 0;
	if (file < 0 || number < 0)
		return "";
	*line = number;
	return byte_range__string_at(table->files, word(table, table->unit_files, row));
}

bool go_table__inlined_call(const struct go_table *table, const struct go_function *function,
			    u64 address, struct go_call *call)
{
	u64 lists = 1 + (table->before_1_20 ? RECORD_FLAGS_1_18 : RECORD_FLAGS);
	u32 nr_lists = word(table, function->record, RECORD_NR_LISTS);
	u32 nr_data = byte_range__number_at(from_flags(table, function->record), 3, 1, false);

	if (nr_lists <= LIST_INLINED_CALLS || nr_data <= DATA_INLINED_CALLS)
		return false;

	s32 index = value_at(table, function, lists + LIST_INLINED_CALLS, address);
	struct byte_range calls =
		byte_range__from(table->function_data, word(table, function->record,
							    lists + nr_lists + DATA_INLINED_CALLS));
	/* An entry has the name, and then the address, in these words. */
	u64 at = table->before_1_20 ? 5ULL * index + 3 : 4ULL * index + 1;

	if (index < 0)
		return false;

	u32 name = word(table, calls, at);

	call->name = byte_range__string_at(table->names, name);
	call->address = function->start + word(table, calls, at + 1);
	/* A Go that has moved its data in the descriptor leads to other bytes, which fail this. */
	return name && *call->name && !call->name[-1] && call->address < function->end &&
	       call->address != address;
}
