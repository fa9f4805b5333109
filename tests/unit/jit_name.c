// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "base/jit_name.h"
#include "test.h"

/* @expected has "|" between frames, and "@file#line" after one whose source is known. */
static void check(const char *symbol, const char *expected)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct jit_source source;

	for (const char *rest = symbol; rest;) {
		rest = jit_name__read(rest, &out, &source);
		if (source.file_length)
			outbuf__printf(&out, "@%.*s#%u", (int)source.file_length, source.file,
				       source.line);
		if (rest)
			outbuf__putc(&out, '|');
	}
	if (strcmp(outbuf__string(&out), expected) != 0)
		fprintf(stderr, "%s gave %s\n", symbol, outbuf__string(&out));
	CU_ASSERT_STRING_EQUAL(outbuf__string(&out), expected);
}

TEST(the_tiers_of_a_javascript_function_are_one)
{
	static const char *const tiers[] = {
		"JS:~run /a.js:3:15",  "JS:^run /a.js:3:15",	      "JS:+run /a.js:3:15",
		"JS:*run /a.js:3:15",  "LazyCompile:*run /a.js:3:15", "JS:*'run /a.js:3:15",
		"JS:o+run /a.js:3:15", "JS:o*run /a.js:3:15",
	};

	for (size_t i = 0; i < ARRAY_SIZE(tiers); i++)
		check(tiers[i], "run /a.js:3:15@/a.js#3");
	check("JS:mix-3-liftoff", "mix-3");
	check("JS:mix-3-turbofan", "mix-3");
}

TEST(a_script_is_told_from_the_name_before_it)
{
	check("JS:~ node:fs:1:1", "(anonymous) node:fs:1:1@node:fs#1");
	check("JS:*get size /my app/a.js:7:2", "get size /my app/a.js:7:2@/my app/a.js#7");
	check("Eval:~ file:///a.mjs:1:1", "(anonymous) file:///a.mjs:1:1@/a.mjs#1");
	check("LazyCompile:~old /a.js:9", "old /a.js:9@/a.js#9");
	check("JS:*made :2:3", "made :2:3");
	check("JS:", "(anonymous)");
	check("py::Cart.total:/my app/a.py", "Cart.total /my app/a.py@/my app/a.py#0");
}

TEST(methods_lose_their_signatures)
{
	check("long shop.Cart.total(int, java.lang.String[])", "shop.Cart.total");
	check("java.lang.String[] Hot.<init>()", "Hot.<init>");
	check("Lshop/Cart;total(ILshop/Item;)J", "shop.Cart.total");
	check("Lshop/Cart;::total", "shop/Cart:::total");
	check("int32 [App] Shop.Cart::Total(int32)[OptimizedTier1]", "Shop.Cart.Total");
	check("instance class [System.Runtime]System.String[] [App] Cart`1[System.Int32]::Names()[QuickJitted]",
	      "Cart`1[System.Int32].Names");
}

TEST(arrows_part_inlined_functions)
{
	check("outer->middle->inner", "outer|middle|inner");
	check("Lshop/Cart;::total->Lshop/Item;::price", "shop/Cart:::total|shop/Item:::price");
}

TEST(other_jit_names_are_left_alone)
{
	static const char *const names[] = {
		"",
		"Interpreter",
		"StubRoutines (1)",
		"Builtin:ArrayMap",
		"RegExp:a->b",
		"JS::Call",
		"py::detail::cast",
		"handle::operator->",
		"handle::operator->() const",
		"handle::operator->*",
		"get<decltype (a->b)>",
		"void ns::scale<1.5>(int)",
		"x -> y",
		"->a",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		check(names[i], names[i]);
}
