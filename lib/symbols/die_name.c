// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/die_name.h"

#include <dwarf.h>

#include "base/demangle.h"

/* Both are far above real use, and end the loops that a corrupt file can hold. */
#define MAX_REFERENCES 16
#define MAX_SCOPES 64

Dwarf_Word die__number(Dwarf_Die *die, unsigned int name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) ? otherwise : value;
}

const char *die__string(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

static bool follow(Dwarf_Die *die, unsigned int reference)
{
	Dwarf_Attribute attribute;
	Dwarf_Die target;

	if (!dwarf_formref_die(dwarf_attr(die, reference, &attribute), &target))
		return false;
	*die = target;
	return true;
}

void die__to_origin(Dwarf_Die *die)
{
	for (int i = 0; i < MAX_REFERENCES; i++) {
		if (!follow(die, DW_AT_abstract_origin) && !follow(die, DW_AT_specification))
			return;
	}
}

int die_namer__add_copy(struct die_namer *namer, const Dwarf_Die *function, u64 address)
{
	Dwarf_Die origin = *function;

	if (!follow(&origin, DW_AT_abstract_origin))
		return 0;
	die__to_origin(&origin);

	struct function_copy copy = { origin.addr, address };

	return table__intern(&namer->copies, &copy, sizeof(copy.origin)) < 0 ? -ENOMEM : 0;
}

/* DIEs do not lead to their parents, so scopes are found from above, in lists made once. */
static int list_children(struct die_namer *namer, Dwarf_Die *parent)
{
	struct child_list list = { parent->addr, namer->children.nr, 0 };
	int row = table__find(&namer->lists, &list, sizeof(list.parent));
	Dwarf_Die child;

	if (row != -ENOENT)
		return row;
	for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
		if (array__push(&namer->children, child) < 0)
			return -ENOMEM;
		list.nr++;
	}
	return table__intern(&namer->lists, &list, sizeof(list.parent));
}

/* Replaces @die by the scope that holds it. Returns 0, -ENOENT at the top, or -ENOMEM. */
static int to_parent(struct die_namer *namer, Dwarf_Die *die)
{
	Dwarf_Die scope;

	if (!dwarf_diecu(die, &scope, NULL, NULL))
		return -ENOENT;
	for (int depth = 0; depth < MAX_SCOPES; depth++) {
		int row = list_children(namer, &scope);

		if (row < 0)
			return row;

		u32 first = namer->lists.at[row].first, low = first;

		for (u32 high = first + namer->lists.at[row].nr; low < high;) {
			u32 middle = low + (high - low) / 2;

			if (namer->children.at[middle].addr <= die->addr)
				low = middle + 1;
			else
				high = middle;
		}
		if (low == first)
			break;
		if (namer->children.at[low - 1].addr == die->addr) {
			*die = scope;
			return depth ? 0 : -ENOENT;
		}
		scope = namer->children.at[low - 1];
	}
	return -ENOENT;
}

static bool has_scopes(Dwarf_Die *die)
{
	Dwarf_Die top;

	switch (dwarf_diecu(die, &top, NULL, NULL) ? dwarf_srclang(&top) : DW_LANG_C) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case DW_LANG_Go:
		return false;
	default:
		return true;
	}
}

static bool put_linkage_name(Dwarf_Die *function, struct outbuf *out)
{
	Dwarf_Attribute attribute;
	const char *name = dwarf_formstring(
		dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute) ?:
			dwarf_attr_integrate(function, DW_AT_MIPS_linkage_name, &attribute));

	/* In C it is an asm label, such as glibc's __GI_ aliases. */
	if (!name || name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
		return false;

	size_t start = out->length;

	demangle(out, name);
	if (!outbuf__string(out) || !is_mangled(out->data + start))
		return true;
	out->length = start;
	return false;
}

static bool put_name_of_copy(struct die_namer *namer, Dwarf_Die *origin, struct outbuf *out)
{
	int row = table__find(&namer->copies, &origin->addr, sizeof(origin->addr));
	const char *name = dwarf_diename(origin);
	size_t start = out->length;

	if (row == -ENOMEM)
		out->error = row;
	if (row < 0 || !name)
		return false;

	const struct symbol *symbol =
		symbol_table__find(namer->symbols, namer->copies.at[row].address);

	if (!symbol)
		return false;
	if (strncmp(symbol->name, "_Z", 2) != 0)
		outbuf__write(out, symbol->name, strcspn(symbol->name, ".@"));
	else
		symbol_table__name(namer->symbols, symbol, namer->quota, out);
	/* The linker may have folded the copy into another function with the same code. */
	if (outbuf__string(out) && !is_mangled(out->data + start) &&
	    memmem(out->data + start, out->length - start, name, strcspn(name, "<")))
		return true;
	out->length = start;
	return false;
}

static bool is_scope(Dwarf_Die *die)
{
	return dwarf_tag(die) != DW_TAG_lexical_block;
}

static void put_own_name(Dwarf_Die *die, const char *inner, struct outbuf *out)
{
	const char *name = dwarf_diename(die);

	if (name)
		outbuf__puts(out, name);
	else if (dwarf_tag(die) == DW_TAG_namespace)
		outbuf__puts(out, "(anonymous namespace)");
	else if (inner && !strncmp(inner, "operator()", 10))
		outbuf__puts(out, "{lambda}");
	else
		outbuf__puts(out, "{unnamed type}");
}

/* gcc gives no linkage name to what cannot be seen from other units. */
static void put_scoped_name(struct die_namer *namer, Dwarf_Die die, struct outbuf *out)
{
	Dwarf_Die scopes[MAX_SCOPES] = { die };
	int nr = 1, err = 0;

	for (int i = 1; i < MAX_SCOPES && !(err = to_parent(namer, &die)); i++) {
		Dwarf_Die instance = die;

		if (!is_scope(&die))
			continue;
		if (dwarf_tag(&die) == DW_TAG_subprogram && put_linkage_name(&instance, out)) {
			outbuf__puts(out, "::");
			break;
		}
		/* With -fdebug-types-section, a class is a stub for the one in a type unit. */
		follow(&die, DW_AT_signature);
		die__to_origin(&die);
		scopes[nr++] = die;
	}
	if (err == -ENOMEM)
		out->error = err;
	while (--nr) {
		put_own_name(&scopes[nr], dwarf_diename(&scopes[nr - 1]), out);
		outbuf__puts(out, "::");
	}
	put_own_name(&scopes[0], NULL, out);
}

void die_namer__name(struct die_namer *namer, Dwarf_Die *function, struct outbuf *out)
{
	Dwarf_Die origin = *function;

	if (put_linkage_name(function, out))
		return;
	die__to_origin(&origin);

	const char *name = dwarf_diename(&origin);

	if (!name)
		return;
	if (!has_scopes(&origin))
		outbuf__puts(out, name);
	else if (!put_name_of_copy(namer, &origin, out))
		put_scoped_name(namer, origin, out);
}

void die_namer__exit(struct die_namer *namer)
{
	table__exit(&namer->copies);
	table__exit(&namer->lists);
	array__exit(&namer->children);
}
