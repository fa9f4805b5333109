// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/instructions.h"

#include <ctype.h>
#include <inttypes.h>

#include "annotate/objdump.h"
#include "base/demangle.h"
#include "symbols/go_names.h"

#define MNEMONIC_WIDTH 7
#define MAX_REPEATED_NAME 32 /* a longer one is left out of the jumps inside its function */

#define NO_OBJDUMP \
	"No instructions: there is no objdump for this machine's code. Install binutils, or binutils-multiarch."
#define NO_CODE "No instructions: only a debug file was found."
#define NO_LINES \
	"No source: there is no debug info for this code. Build with -g, or install the debug package."

struct lister {
	struct profile *profile;
	struct binary *binary;
	u32 first_row;
	ARRAY(struct code_range) ranges;
	struct disassembly disassembly;
	ARRAY(struct hit) hits; /* their locations are rows of instructions */
	struct hit_batch batch;
	ARRAY(u32) chain;
	struct outbuf text;
};

static void lister__exit(struct lister *lister)
{
	array__exit(&lister->ranges);
	disassembly__exit(&lister->disassembly);
	array__exit(&lister->hits);
	string_pool__exit(&lister->batch.strings);
	array__exit(&lister->batch.scopes);
	array__exit(&lister->chain);
	outbuf__exit(&lister->text);
}

/* With single spaces, but for those that line up the operands. */
static void put_words(struct outbuf *out, const char *text)
{
	for (; *text && !out->error; text++) {
		if (!isspace((u8)*text)) {
			outbuf__putc(out, *text);
			continue;
		}
		if (out->length && out->data[out->length - 1] != ' ')
			outbuf__putc(out, ' ');
		while (out->length && out->length < MNEMONIC_WIDTH && !out->error)
			outbuf__putc(out, ' ');
	}
}

/* Whether the address is that of a comment or of a load, where it is likely to be data. */
static bool is_mention(const char *before)
{
	size_t length = strlen(before);

	return (length > 1 && !strcmp(before + length - 2, "# ")) || !strncmp(before, "adr", 3) ||
	       !strncmp(before, "ldr", 3);
}

static bool is_call(const char *before)
{
	return strstr(before, "call") || !strncmp(before, "bl\t", 3) || !strncmp(before, "jal", 3);
}

/* Writes the target of @decoded, which ends at @end, and its name. Returns it as in the model. */
static u32 put_target(struct lister *lister, const struct listing *listing,
		      const struct decoded *decoded, u64 end)
{
	struct binary *binary = lister->binary;
	struct outbuf *out = &lister->text;
	u64 target = decoded->target;
	const struct relocation *relocation =
		binary->is_module ? binary__relocation(binary, decoded->address, end) :
				    binary__relocation(binary, target, target + 1);

	if (relocation)
		target = relocation->target;
	outbuf__printf(out, "%" PRIx64,
		       binary->is_module && target != NO_ADDRESS ? target : decoded->target);

	const struct symbol *symbol = binary__symbol_at(binary, target);
	bool mentions = is_mention(decoded->before);
	bool is_jump =
		target - listing->address < listing->size && !mentions && !is_call(decoded->before);

	if (symbol && (!mentions || target == symbol->start)) {
		outbuf__puts(out, " <");

		size_t start = out->length;

		binary__put_name(binary, symbol, out);
		if (is_jump && target != symbol->start && out->length - start > MAX_REPEATED_NAME)
			out->length = start;
		if (target != symbol->start)
			outbuf__printf(out, "+0x%" PRIx64, target - symbol->start);
		outbuf__putc(out, '>');
	} else if (relocation && relocation->name && *relocation->name) {
		outbuf__puts(out, " <");
		demangle(out, relocation->name);
		outbuf__putc(out, '>');
	}
	return is_jump ? target - listing->address + 1 : 0;
}

static int add_row(struct lister *lister, struct instruction row)
{
	struct hit hit = { .address =
				   lister->profile->listings.at[row.listing].address + row.distance,
			   .location = lister->profile->instructions.nr };

	if (loaded_image__find_unit(&lister->binary->image, hit.address, &hit.unit) ||
	    array__push(&lister->hits, hit) < 0 ||
	    array__push(&lister->profile->instructions, row) < 0)
		return -ENOMEM;
	return 0;
}

static int add_decoded(struct lister *lister, listing_id id, const struct decoded *decoded, u64 end)
{
	const struct listing *listing = &lister->profile->listings.at[id];
	struct instruction row = { .listing = id, .distance = decoded->address - listing->address };
	struct outbuf *out = &lister->text;

	out->length = 0;
	put_words(out, decoded->before);
	if (decoded->after) {
		row.target = put_target(lister, listing, decoded, end);
		put_words(out, decoded->after);
	}
	while (out->length && out->data[out->length - 1] == ' ')
		out->length--;

	int text = outbuf__string(out) ? profile__string(lister->profile, out->data) : -ENOMEM;

	row.text = text;
	return text < 0 ? text : add_row(lister, row);
}

static int remark(struct profile *profile, listing_id id, const char *text)
{
	int string = profile__string(profile, text);

	if (string >= 0 && !profile->listings.at[id].remark)
		profile->listings.at[id].remark = string;
	return string < 0 ? string : 0;
}

static int compare_with_decoded(const void *key, const void *item)
{
	u64 address = *(const u64 *)key, other = ((const struct decoded *)item)->address;

	return order(address, other);
}

static int add_rows(struct lister *lister, listing_id id)
{
	const struct listing *listing = &lister->profile->listings.at[id];
	const struct disassembly *all = &lister->disassembly;
	const struct decoded *decoded = all->nr ? bsearch(&listing->address, all->at, all->nr,
							  sizeof(*decoded), compare_with_decoded) :
						  NULL;
	u64 end = listing->address + listing->size;
	int err = 0;

	if (!decoded) {
		bool has_code = binary__code(lister->binary, listing->address, listing->size);

		/* Any byte may start an instruction. */
		for (u32 distance = 0; !err && distance < listing->size; distance++)
			err = add_row(lister, (struct instruction){ id, .distance = distance });
		return err ?: remark(lister->profile, id, has_code ? NO_OBJDUMP : NO_CODE);
	}
	for (const struct decoded *last = &all->at[all->nr - 1];
	     !err && decoded <= last && decoded->address < end; decoded++)
		err = add_decoded(lister, id, decoded,
				  decoded < last && decoded[1].address < end ? decoded[1].address :
									       end);
	return err;
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return order(a->unit, b->unit) ?: order(a->address, b->address);
}

static int add_frame(struct lister *lister, int outer, int function, string_id file, u32 line)
{
	int path =
		profile__string(lister->profile, string_pool__text(&lister->batch.strings, file));

	if (outer < 0 || function < 0 || path < 0)
		return -ENOMEM;
	return profile__frame(lister->profile,
			      (struct frame){ outer, function, path, line, outer != 0 });
}

/* The innermost frame of @hit, which is in @function; or -ENOMEM. */
static int frame_of(struct lister *lister, const struct hit *hit, int function)
{
	const struct scope *scopes = lister->batch.scopes.at;
	image_id image = lister->profile->functions.at[function].image;
	int outer = 0;

	lister->chain.nr = 0;
	for (u32 scope = hit->scope; scope && scopes[scope].outer; scope = scopes[scope].outer) {
		if (array__push(&lister->chain, scope) < 0)
			return -ENOMEM;
	}
	while (lister->chain.nr) {
		const struct scope *scope = &scopes[lister->chain.at[--lister->chain.nr]];
		const char *name = string_pool__text(&lister->batch.strings, scope->name);

		outer = add_frame(lister, outer, function, scope->call_file, scope->call_line);
		function = *name ? profile__function(lister->profile, name, image, 0) :
				   profile__unnamed_function(lister->profile, image);
	}
	return add_frame(lister, outer, function, hit->file, hit->line);
}

static int add_frames(struct lister *lister)
{
	struct loaded_image *image = &lister->binary->image;
	struct profile *profile = lister->profile;
	struct hit_batch *batch = &lister->batch;
	int frame = 0;

	if (!lister->hits.nr)
		return 0;
	array__sort(&lister->hits, compare_hits);
	*batch = (struct hit_batch){ .hits = lister->hits.at, .nr_hits = lister->hits.nr };
	work_quota__init(&batch->quota, &lister->binary->quota_left);
	if (string_pool__add(&batch->strings, "") < 0 ||
	    (image->info.elf ?
		     hit_batch__read_units(batch, &image->info, &image->symbols, true, true) :
		     image->go.nr_functions && hit_batch__read_go(batch, &image->go, true, true)))
		return -ENOMEM;
	array__for_each(hit, &lister->hits) {
		struct instruction *row = &profile->instructions.at[hit->location];

		if (batch->quota.exhausted)
			hit->scope = hit->file = hit->line = 0;
		if (hit == lister->hits.at || hit->scope != hit[-1].scope ||
		    hit->file != hit[-1].file || hit->line != hit[-1].line ||
		    row->listing != profile->instructions.at[hit[-1].location].listing)
			frame = frame_of(lister, hit,
					 (int)profile->listings.at[row->listing].function);
		if (frame < 0)
			return frame;
		row->frame = frame;
	}
	return 0;
}

/* Bytes that were not disassembled become runs of one frame. */
static void join_bytes(struct lister *lister)
{
	struct profile *profile = lister->profile;
	u32 nr = lister->first_row;

	for (u32 i = nr; i < profile->instructions.nr; i++) {
		struct instruction row = profile->instructions.at[i];

		if (row.text || !row.distance ||
		    row.frame != profile->instructions.at[nr - 1].frame)
			profile->instructions.at[nr++] = row;
	}
	profile->instructions.nr = nr;
}

static bool has_lines(const struct profile *profile, listing_id id)
{
	u32 end = profile__instruction_after(profile, id, UINT32_MAX);

	for (u32 i = profile__instruction_after(profile, id, -1); i < end; i++) {
		if (profile->frames.at[profile->instructions.at[i].frame].line)
			return true;
	}
	return false;
}

int instructions__add(struct profile *profile, struct binary *binary, listing_id first)
{
	struct lister lister CLEANUP(lister__exit) = { .profile = profile,
						       .binary = binary,
						       .first_row = profile->instructions.nr,
						       .text.fd = OUTBUF_MEMORY };

	for (listing_id id = first; id < profile->listings.nr; id++) {
		const struct listing *listing = &profile->listings.at[id];
		struct code_range range = { listing->address, listing->size,
					    binary__code(binary, listing->address, listing->size) };

		if (range.bytes && array__push(&lister.ranges, range) < 0)
			return -ENOMEM;
	}

	int err = disassembly__init(&lister.disassembly, binary->image.code.elf, lister.ranges.at,
				    lister.ranges.nr);

	for (listing_id id = first; !err && id < profile->listings.nr; id++)
		err = add_rows(&lister, id);
	err = err ?: add_frames(&lister);
	if (err)
		return err;
	join_bytes(&lister);
	for (listing_id id = first; !err && id < profile->listings.nr; id++) {
		if (!has_lines(profile, id) &&
		    !symbol_table__find(&binary->image.stubs, profile->listings.at[id].address))
			err = remark(profile, id, NO_LINES);
	}
	return err;
}
