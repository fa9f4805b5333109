// SPDX-License-Identifier: GPL-2.0-only
/* Sources: jit-interface.txt and jitdump-specification.txt in perf's Documentation. */
#include "symbols/jit_code.h"

#include <libiberty/safe-ctype.h>
#include <sys/param.h>

#include "base/text.h"

#define MIN_ORDER 6
#define MAX_ORDER 40
/* Bounds a look-up: an address that was used more often than this has lost its oldest names. */
#define MAX_BIN_DEPTH 4096

#define DUMP_MAGIC 0x4a695444
#define DUMP_CYCLE_COUNTS 1 /* a flag: its times are not those of any clock */

struct dump_header {
	u32 magic, version, size, machine, padding, pid;
	u64 time, flags;
};

enum {
	DUMP_LOAD,
	DUMP_MOVE
};

struct dump_prefix {
	u32 kind, size;
	u64 time;
};

struct dump_record {
	struct dump_prefix prefix;
	u32 pid, tid;
	u64 address;
	union {
		struct {
			u64 start, size, index;
			char name[8]; /* its start; the code follows it */
		} load;
		struct {
			u64 from, to, size, index;
		} move;
	};
};

static int add(struct jit_code *code, struct jit_piece piece, const char *name, size_t length)
{
	if (!piece.size || piece.size > 1ULL << MAX_ORDER || !length)
		return 0;

	u32 order = 64 - __builtin_clzll((piece.size - 1) | ((1 << MIN_ORDER) - 1));
	struct jit_bin key = { piece.start >> order, order, 0 };
	int id = string_pool__add_bytes(&code->names, name, MIN(length, MAX_JIT_NAME));
	int bin = table__intern(&code->bins, &key, offsetof(struct jit_bin, newest));

	if (id < 0 || bin < 0)
		return -ENOMEM;
	piece.name = id;
	piece.older = code->bins.at[bin].newest;
	if (array__push(code, piece) < 0)
		return -ENOMEM;
	code->bins.at[bin].newest = code->nr;
	code->orders |= 1ULL << order;
	return 0;
}

struct lookup {
	u64 address, time;
	const struct jit_piece *best, *last_seen;
	bool contested;
};

static void search_bin(struct jit_code *code, struct jit_bin key, struct lookup *lookup)
{
	/* Every bin is hashed already, so this needs no memory. */
	int bin = table__find(&code->bins, &key, offsetof(struct jit_bin, newest));
	u32 row = bin < 0 ? 0 : code->bins.at[bin].newest;

	for (int i = 0; row && i < MAX_BIN_DEPTH; i++, row = code->at[row - 1].older) {
		const struct jit_piece *piece = &code->at[row - 1];

		if (lookup->address - piece->start >= piece->size)
			continue;
		lookup->contested |= lookup->last_seen && lookup->last_seen->name != piece->name;
		lookup->last_seen = piece;
		if (piece->since > lookup->time)
			continue;
		if (!lookup->best || piece > lookup->best)
			lookup->best = piece;
		if (lookup->contested)
			break;
	}
}

const struct jit_piece *jit_code__find(struct jit_code *code, u64 address, u64 time,
				       bool *contested)
{
	struct lookup lookup = { .address = address, .time = time };

	for (u64 orders = code->orders; orders; orders &= orders - 1) {
		u32 order = __builtin_ctzll(orders);

		search_bin(code, (struct jit_bin){ address >> order, order, 0 }, &lookup);
		search_bin(code, (struct jit_bin){ (address >> order) - 1, order, 0 }, &lookup);
	}
	if (contested)
		*contested = lookup.contested;
	return lookup.best;
}

/* "START SIZE NAME", in hex. What is not that is passed over. */
static int read_line(struct jit_code *code, const char *line, const char *end, u64 now)
{
	u64 numbers[2];

	for (int i = 0; i < 2; i++) {
		char *rest;

		while (ISBLANK(*line))
			line++;
		if (!ISXDIGIT(*line))
			return 0;
		numbers[i] = strtoull(line, &rest, 16);
		line = rest;
		if (!ISBLANK(*line))
			return 0;
	}
	while (ISBLANK(*line))
		line++;
	while (end > line && ISSPACE(end[-1]))
		end--;
	return add(code,
		   (struct jit_piece){ .start = numbers[0], .size = numbers[1], .since = now },
		   line, strnlen(line, end - line));
}

int jit_code__read_map(struct jit_code *code, struct byte_range *bytes, u64 now)
{
	int err = 0;

	for (const u8 *end; !err && (end = memchr(bytes->at, '\n', byte_range__size(*bytes)));
	     bytes->at = end + 1) {
		const char *line = (const char *)bytes->at;

		if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
			line += strlen(BYTE_ORDER_MARK);
		err = read_line(code, line, (const char *)end, now);
	}
	return err;
}

static int read_record(struct jit_code *code, struct byte_range bytes)
{
	struct byte_range name = byte_range__from(bytes, offsetof(struct dump_record, load.name));
	struct dump_record record = {};

	memcpy(&record, bytes.at, MIN(sizeof(record), byte_range__size(bytes)));

	struct jit_piece piece = { record.load.start, record.load.size, record.prefix.time, 0, 0 };

	if (record.prefix.kind == DUMP_LOAD)
		return add(code, piece, (const char *)name.at,
			   strnlen((const char *)name.at, byte_range__size(name)));
	if (record.prefix.kind != DUMP_MOVE)
		return 0;

	const struct jit_piece *moved = jit_code__find(code, record.move.from, UINT64_MAX, NULL);
	const char *text = moved ? jit_code__name(code, moved) : "";

	piece.start = record.move.to;
	piece.size = record.move.size;
	return add(code, piece, text, strlen(text));
}

int jit_code__read_dump(struct jit_code *code, struct byte_range *bytes, bool at_start, u64 *skip)
{
	struct dump_header header;
	struct dump_prefix prefix;

	if (at_start) {
		if (byte_range__size(*bytes) < sizeof(header))
			return 0;
		memcpy(&header, bytes->at, sizeof(header));
		if (header.magic != DUMP_MAGIC || header.size < sizeof(header) ||
		    header.flags & DUMP_CYCLE_COUNTS)
			return -EINVAL;
		*skip = header.size;
	}
	for (;;) {
		u64 passed = MIN(*skip, byte_range__size(*bytes));

		bytes->at += passed;
		*skip -= passed;
		if (byte_range__size(*bytes) < sizeof(prefix))
			return 0;
		memcpy(&prefix, bytes->at, sizeof(prefix));
		if (prefix.size < sizeof(prefix))
			return -EINVAL;

		u64 needed = MIN(prefix.size, sizeof(struct dump_record) + MAX_JIT_NAME);

		if (byte_range__size(*bytes) < needed)
			return 0;
		if (read_record(code, (struct byte_range){ bytes->at, bytes->at + needed }))
			return -ENOMEM;
		*skip = prefix.size;
	}
}

void jit_code__exit(struct jit_code *code)
{
	array__exit(code);
	table__exit(&code->bins);
	string_pool__exit(&code->names);
	code->orders = 0;
}
