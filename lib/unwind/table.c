// SPDX-License-Identifier: GPL-2.0-only
/* Finds the rule for an address: from CFI if there is any, else from what the code is. */
#include <gelf.h>

#include "base/table.h"
#include "elf/elf_file.h"
#include "elf/go_table.h"
#include "unwind/cursor.h"
#include "unwind/debug_frame.h"
#include "unwind/go_caller.h"
#include "unwind/landmarks.h"

/* A large program has a few hundred distinct rules: shared, they stay in the CPU's cache. */
struct shared_rule {
	struct unwind_rule key;
	const struct unwind_rule *rule;
};

struct unwind_table {
	const struct unwind_arch *arch;
	Elf *code;
	const char *bytes; /* of the whole file */
	size_t size;
	struct segments segments;
	struct landmarks landmarks;
	struct go_table go;

	Dwarf_CFI *eh_frame;
	struct cfi_guard eh_guard;
	struct debug_frame debug_frame;
	bool sought_debug_frame;
	int debug_frame_error;
	int (*open_debug)(void *context, Elf **elf);
	void *context;

	TABLE(struct shared_rule) rules;
	struct arena arena;
};

static const struct unwind_rule frame_pointer_rule = { .kind = RULE_FRAME_POINTER };

struct unwind_table *unwind_table__new(const struct unwind_arch *arch, Elf *code,
				       int (*open_debug)(void *context, Elf **elf), void *context)
{
	struct unwind_table *table = malloc(sizeof(*table));
	GElf_Ehdr header;

	if (!table)
		return NULL;
	*table = (struct unwind_table){
		.arch = arch, .code = code, .open_debug = open_debug, .context = context
	};
	if (!gelf_getehdr(code, &header) || header.e_machine != arch->elf_machine)
		return table;
	table->bytes = elf_rawfile(code, &table->size);
	errno = 0;
	table->eh_frame = dwarf_getcfi_elf(code);
	if ((!table->eh_frame && libelf__error(0)) || segments__read(&table->segments, code) ||
	    landmarks__init(&table->landmarks, code) ||
	    cfi_guard__init_eh_frame(&table->eh_guard, code)) {
		unwind_table__free(table);
		return NULL;
	}
	go_table__init(&table->go, code, &table->segments);
	return table;
}

void unwind_table__free(struct unwind_table *table)
{
	if (!table)
		return;
	if (table->eh_frame)
		dwarf_cfi_end(table->eh_frame);
	cfi_guard__exit(&table->eh_guard);
	debug_frame__exit(&table->debug_frame);
	array__exit(&table->segments);
	array__exit(&table->landmarks);
	table__exit(&table->rules);
	arena__exit(&table->arena);
	free(table);
}

static bool has_code(const struct unwind_table *table, u64 offset, struct machine_code code)
{
	return code.size && table->bytes && offset < table->size &&
	       code.size <= table->size - offset &&
	       !memcmp(table->bytes + offset, code.bytes, code.size);
}

/* The functions below return 0, -ENOMEM, or with @rule still zero, -ENOENT or -EFBIG (refused). */
static int from_cfi(struct unwind_table *table, Dwarf_CFI *cfi, struct cfi_guard *guard,
		    u64 address, struct unwind_rule *rule)
{
	int err = cfi_guard__check(guard, address);
	Dwarf_Frame *row;

	if (err || !cfi)
		return err ?: -ENOENT;
	errno = 0;
	if (dwarf_cfi_addrframe(cfi, address, &row))
		return libelf__error(-ENOENT);
	err = unwind_rule__compile(rule, table->arch, row, &table->arena);
	free(row);
	if (err)
		*rule = frame_pointer_rule;
	return err == -EINVAL ? -ENOENT : err;
}

static int from_eh_frame(struct unwind_table *table, u64 offset UNUSED, u64 address,
			 struct unwind_rule *rule)
{
	return from_cfi(table, table->eh_frame, &table->eh_guard, address, rule);
}

static int open_debug_frame(struct unwind_table *table)
{
	int err = debug_frame__init(&table->debug_frame, table->code);
	Elf *debug;

	if (err != -ENOENT || !table->open_debug)
		return err;
	err = table->open_debug(table->context, &debug);
	if (err)
		return err == -ENOMEM ? err : -ENOENT;
	return debug_frame__init(&table->debug_frame, debug);
}

static int from_debug_frame(struct unwind_table *table, u64 offset UNUSED, u64 address,
			    struct unwind_rule *rule)
{
	struct debug_frame *frame = &table->debug_frame;

	if (!table->sought_debug_frame)
		table->debug_frame_error = open_debug_frame(table);
	table->sought_debug_frame = true;
	return table->debug_frame_error ?:
					  from_cfi(table, frame->cfi, &frame->guard, address, rule);
}

/* Go saves the return address at the bottom of a frame, unless a call has pushed it. */
static int from_go(struct unwind_table *table, u64 offset UNUSED, u64 address,
		   struct unwind_rule *rule)
{
	struct go_function function;

	if (!go_table__find(&table->go, address, &function))
		return -ENOENT;

	s32 size = go_table__frame_size(&table->go, &function, address);

	if (function.starts_stack)
		rule->kind = RULE_OUTERMOST;
	else if (size < 0 || size > MAX_STACK_SIZE)
		return -ENOENT;
	else if (table->arch->lr && size)
		unwind_rule__set_link_at_bottom(rule, table->arch, size);
	else
		unwind_rule__set_frameless(rule, table->arch, size / table->arch->word);
	return 0;
}

/* lld describes no PLT, and GNU ld only x86's. */
static int from_stub(struct unwind_table *table, u64 offset UNUSED, u64 address,
		     struct unwind_rule *rule)
{
	const struct landmark *plt = landmarks__find(&table->landmarks, LANDMARK_LAZY_PLT, address);
	u32 pushed = 0;

	if (!plt && !landmarks__find(&table->landmarks, LANDMARK_FRAMELESS, address))
		return -ENOENT;
	/* On x86 an entry is "jmp, push, jmp to the first", and the first is "push, jmp". */
	if (plt && !table->arch->lr && !(plt->size % 16)) {
		u64 at = address - plt->start;

		pushed = at < 16 ? 1 + (at >= 6) : at % 16 >= 11;
	}
	unwind_rule__set_frameless(rule, table->arch, pushed);
	return 0;
}

/*
 * glibc ends clone()'s CFI before the system call, as it would be wrong in the child.
 * In the parent, the last row holds for the few instructions that are left.
 */
static int from_clone(struct unwind_table *table, u64 offset, u64 address, struct unwind_rule *rule)
{
	for (u64 back = 0; back < 16; back++) {
		if (!has_code(table, offset - back, table->arch->syscall))
			continue;

		int err = from_cfi(table, table->eh_frame, &table->eh_guard, address - back - 1,
				   rule);

		if (!err && rule->kind == RULE_PLAIN) {
			rule->kind = RULE_GENERAL;
			rule->in_clone = true;
		}
		return err;
	}
	return -ENOENT;
}

/* Returns 0 or -ENOMEM. */
static int find_rule(struct unwind_table *table, u64 offset, u64 address, struct unwind_rule *rule)
{
	static typeof(from_stub) *const sources[] = { from_go, from_eh_frame, from_stub,
						      from_debug_frame, from_clone };
	const struct unwind_arch *arch = table->arch;

	if (landmarks__find(&table->landmarks, LANDMARK_OUTERMOST, address)) {
		rule->kind = RULE_OUTERMOST;
		return 0;
	}
	/* Before CFI: a return address is looked up one byte back, in some other function. */
	if (has_code(table, offset + 1, arch->sigreturn) ||
	    has_code(table, offset, arch->sigreturn)) {
		unwind_rule__set_sigreturn(rule, arch);
		return 0;
	}

	bool refused = false;
	int err = -ENOENT;

	for (size_t i = 0; err && err != -ENOMEM && i < ARRAY_SIZE(sources); i++) {
		err = sources[i](table, offset, address, rule);
		refused |= err == -EFBIG;
	}
	if (err && refused)
		rule->kind = RULE_REFUSED;
	rule->near_entry = landmarks__find(&table->landmarks, LANDMARK_ENTRY, address);
	return err == -ENOMEM ? err : 0;
}

const struct unwind_rule *unwind_table__rule(struct unwind_table *table, u64 offset)
{
	struct shared_rule found = { 0 };
	u64 address = table ? segments__address(&table->segments, offset) : NO_ADDRESS;

	if (address == NO_ADDRESS)
		return &frame_pointer_rule;
	if (find_rule(table, offset, address, &found.key))
		return NULL;

	int id = table__intern(&table->rules, &found, sizeof(found.key));

	if (id < 0)
		return NULL;

	struct shared_rule *shared = &table->rules.at[id];

	if (!shared->rule) {
		struct unwind_rule *rule = arena__alloc(&table->arena, sizeof(*rule));

		if (rule)
			*rule = found.key;
		shared->rule = rule;
	}
	return shared->rule;
}

u64 unwind_table__skipped_caller(const struct unwind_table *table, u64 leaf, u64 next)
{
	if (!table || table->arch->elf_machine != EM_X86_64)
		return UNWIND_NOT_SKIPPED;

	u64 call = go_table__skipped_caller(&table->go, segments__address(&table->segments, leaf),
					    segments__address(&table->segments, next));

	return call == UNWIND_NOT_SKIPPED || call == UNWIND_NOT_KNOWN ?
		       call :
		       segments__offset(&table->segments, call);
}
