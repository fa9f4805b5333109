// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/go_names.h"

/* A step of the quota is so many bytes of code: real lists change far less often than each. */
#define CODE_PER_STEP 16

int symbol_table__add_go(struct symbol_table *symbols, const struct go_table *table)
{
	struct go_function function;

	for (u32 i = 0; i < table->nr_functions; i++) {
		if (!go_table__function(table, i, &function))
			continue;

		struct symbol symbol = { .start = function.start,
					 .end = function.end,
					 .name = function.name,
					 .order = symbols->nr,
					 .sized = true };

		if (array__push(symbols, symbol) < 0)
			return -ENOMEM;
	}
	return 0;
}

struct go_reader {
	struct hit_batch *batch;
	const struct go_table *table;
	struct go_function function;
	bool inlines, lines;
	struct go_call calls[MAX_INLINE_DEPTH]; /* of the hit at hand, innermost first */
};

static int add_string(struct go_reader *reader, const char *text, string_id *id)
{
	int added = work_quota__spend(&reader->batch->quota, strlen(text)) ?
			    string_pool__add(&reader->batch->strings, text) :
			    0;

	*id = added;
	return added < 0 ? added : 0;
}

/* Pays for a pass over the function's lists, up to @address. */
static bool may_read(struct go_reader *reader, u64 address)
{
	return work_quota__spend(&reader->batch->quota,
				 1 + (address - reader->function.start) / CODE_PER_STEP);
}

static int find_line(struct go_reader *reader, u64 address, string_id *file, u32 *line)
{
	if (!reader->lines || !may_read(reader, address))
		return 0;
	return add_string(reader, go_table__line(reader->table, &reader->function, address, line),
			  file);
}

static int read_hit(struct go_reader *reader, struct hit *hit)
{
	struct go_call *calls = reader->calls;
	u32 nr = 0;

	if (find_line(reader, hit->address, &hit->file, &hit->line))
		return -ENOMEM;
	for (u64 address = hit->address;
	     reader->inlines && may_read(reader, address) &&
	     go_table__inlined_call(reader->table, &reader->function, address, &calls[nr]);
	     address = calls[nr++].address) {
		/* A loop. */
		if (nr + 1 == MAX_INLINE_DEPTH)
			return 0;
	}

	int scope = nr ? array__push(&reader->batch->scopes, (struct scope){}) : 0;

	while (nr-- && scope >= 0) {
		struct scope inner = { .outer = scope };

		if (add_string(reader, calls[nr].name, &inner.name) ||
		    find_line(reader, calls[nr].address, &inner.call_file, &inner.call_line))
			return -ENOMEM;
		scope = array__push(&reader->batch->scopes, inner);
	}
	hit->scope = scope;
	return scope < 0 ? scope : 0;
}

int hit_batch__read_go(struct hit_batch *batch, const struct go_table *table, bool inlines,
		       bool lines)
{
	struct go_reader reader = {
		.batch = batch, .table = table, .inlines = inlines, .lines = lines
	};
	int err = array__resize(&batch->scopes, 1);

	for (u32 i = 0; !err && i < batch->nr_hits; i++) {
		if (go_table__find(table, batch->hits[i].address, &reader.function))
			err = read_hit(&reader, &batch->hits[i]);
	}
	return err;
}
