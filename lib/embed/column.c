// SPDX-License-Identifier: GPL-2.0-only
#include "embed/column.h"

#define NR_PROBES 128
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* How a value becomes a code. The first three are stored, as the parameter of 32-bit columns. */
enum coding {
	CODING_PLAIN,
	CODING_DELTA,
	CODING_BACK,
	CODING_WIDE,
	CODING_TIME,
	CODING_WEIGHT,
};

/* The cells of one column, and for weights those of their counts. */
struct cells {
	char *values, *counts;
	size_t stride;
	u32 first, end;
	bool wide_counts;
};

static struct cells find_cells(const struct profile *profile, const struct embed_table *table,
			       const struct embed_column *column)
{
	const struct array *rows = embed_table__rows(table, profile);
	const struct embed_column *counts = column - (column->type == COLUMN_WEIGHT);

	if (!rows->nr)
		return (struct cells){};
	return (struct cells){ .values = rows->at + column->offset,
			       .counts = rows->at + counts->offset,
			       .stride = table->row_size,
			       .first = table->first,
			       .end = rows->nr,
			       .wide_counts = counts->type == COLUMN_WIDE };
}

static inline u32 *narrow(const struct cells *cells, u32 row)
{
	return (u32 *)(cells->values + row * cells->stride);
}

static inline u64 *wide(const struct cells *cells, u32 row)
{
	return (u64 *)(cells->values + row * cells->stride);
}

static inline u64 count_of(const struct cells *cells, u32 row)
{
	const char *cell = cells->counts + row * cells->stride;

	return cells->wide_counts ? *(u64 *)cell : *(u32 *)cell;
}

static ALWAYS_INLINE u64 encode(const struct cells *cells, u32 row, enum coding coding,
				u64 parameter)
{
	bool first = row == cells->first;
	u32 step;

	switch (coding) {
	case CODING_PLAIN:
		return *narrow(cells, row);
	case CODING_DELTA:
		step = *narrow(cells, row) - (first ? 0 : *narrow(cells, row - 1));
		return step << 1 ^ -(step >> 31);
	case CODING_BACK:
		return row - *narrow(cells, row);
	case CODING_WIDE:
		return *wide(cells, row);
	case CODING_TIME:
		return *wide(cells, row) - (first ? parameter : *wide(cells, row - 1));
	default:
		return *wide(cells, row) - count_of(cells, row) * parameter;
	}
}

/* Returns whether the value fits its cell. */
static inline bool decode(const struct cells *cells, u32 row, enum coding coding, u64 parameter,
			  u64 code)
{
	bool first = row == cells->first;
	u64 base;

	switch (coding) {
	case CODING_PLAIN:
		*narrow(cells, row) = code;
		return code <= UINT32_MAX;
	case CODING_DELTA:
		*narrow(cells, row) =
			(first ? 0 : *narrow(cells, row - 1)) + (code >> 1 ^ -(code & 1));
		return code <= UINT32_MAX;
	case CODING_BACK:
		*narrow(cells, row) = row - code;
		return code <= UINT32_MAX;
	case CODING_WIDE:
		*wide(cells, row) = code;
		return true;
	case CODING_TIME:
		base = first ? parameter : *wide(cells, row - 1);
		return !__builtin_add_overflow(base, code, wide(cells, row));
	default:
		return !__builtin_mul_overflow(count_of(cells, row), parameter, &base) &&
		       !__builtin_add_overflow(base, code, wide(cells, row));
	}
}

/* The 32-bit coding that gives the fewest bits, judged by rows from all over the column. */
static enum coding shortest_coding(const struct cells *cells)
{
	u32 step = (cells->end - cells->first) / NR_PROBES | 1, least = UINT32_MAX;
	enum coding shortest = CODING_PLAIN;

	for (enum coding coding = CODING_PLAIN; coding <= CODING_BACK; coding++) {
		u32 bits = 0;

		for (u32 row = cells->first + 1; row < cells->end; row += step) {
			u64 code = encode(cells, row, coding, 0);

			if (code != encode(cells, row - 1, coding, 0))
				bits += 4 + 64 - __builtin_clzll(code | 1);
		}
		if (bits < least) {
			least = bits;
			shortest = coding;
		}
	}
	return shortest;
}

/* The most that every sample weighs at least. With a fixed period, nothing else remains. */
static u64 least_period(const struct cells *cells)
{
	u64 period = UINT64_MAX, product;

	for (u32 row = cells->first; row < cells->end && period; row++) {
		u64 count = count_of(cells, row), weight = *wide(cells, row);

		if (__builtin_mul_overflow(count, period, &product) || product > weight)
			period = weight / count;
	}
	return period == UINT64_MAX ? 0 : period;
}

/* Two equal codes in a row are followed by the number of further repeats. */
static ALWAYS_INLINE int write_codes(struct cells cells, enum coding coding, u64 parameter,
				     struct outbuf *out)
{
	u64 previous = 0;
	bool paired = false;

	outbuf__varint(out, parameter);
	for (u32 row = cells.first; row < cells.end;) {
		u64 code = encode(&cells, row, coding, parameter);

		if (coding == CODING_TIME && code > *wide(&cells, row))
			return -EINVAL;
		outbuf__varint(out, code);
		row++;
		paired = paired && code == previous;
		if (paired) {
			u32 start = row;

			while (row < cells.end && encode(&cells, row, coding, parameter) == code &&
			       (coding != CODING_TIME || code <= *wide(&cells, row)))
				row++;
			outbuf__varint(out, row - start);
		}
		paired = !paired;
		previous = code;
	}
	return out->error;
}

int column__write(const struct profile *profile, const struct embed_table *table,
		  const struct embed_column *column, struct outbuf *out)
{
	struct cells cells = find_cells(profile, table, column);

	/* Each call is compiled to a loop of its own. */
	if (column->type == COLUMN_WIDE)
		return write_codes(cells, CODING_WIDE, 0, out);
	if (column->type == COLUMN_TIME)
		return write_codes(cells, CODING_TIME, cells.end ? *wide(&cells, 0) : 0, out);
	if (column->type == COLUMN_WEIGHT)
		return write_codes(cells, CODING_WEIGHT, least_period(&cells), out);
	switch (shortest_coding(&cells)) {
	case CODING_DELTA:
		return write_codes(cells, CODING_DELTA, CODING_DELTA, out);
	case CODING_BACK:
		return write_codes(cells, CODING_BACK, CODING_BACK, out);
	default:
		return write_codes(cells, CODING_PLAIN, CODING_PLAIN, out);
	}
}

u64 byte_cursor__varint(struct byte_cursor *cursor)
{
	u64 value = 0;

	for (u32 shift = 0; cursor->at < cursor->end; shift += 7) {
		u64 byte = *cursor->at++;

		if (shift == 63 && byte > 1)
			break;
		value |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor->failed = true;
	return 0;
}

bool column__read(struct profile *profile, const struct embed_table *table,
		  const struct embed_column *column, struct byte_cursor cursor)
{
	struct cells cells = find_cells(profile, table, column);
	u64 parameter = byte_cursor__varint(&cursor), previous = 0;
	enum coding coding;
	bool paired = false;

	if (column->type == COLUMN_WIDE)
		coding = CODING_WIDE;
	else if (column->type == COLUMN_TIME)
		coding = CODING_TIME;
	else if (column->type == COLUMN_WEIGHT)
		coding = CODING_WEIGHT;
	else if (parameter <= CODING_BACK)
		coding = parameter;
	else
		return false;

	for (u32 row = cells.first; row < cells.end && !cursor.failed;) {
		u64 code = byte_cursor__varint(&cursor);

		paired = paired && code == previous;

		u64 repeats = paired ? byte_cursor__varint(&cursor) : 0;

		if (repeats >= cells.end - row)
			return false;
		for (u32 end = row + 1 + repeats; row < end; row++) {
			if (!decode(&cells, row, coding, parameter, code))
				return false;
		}
		paired = !paired;
		previous = code;
	}
	return !cursor.failed && cursor.at == cursor.end;
}
