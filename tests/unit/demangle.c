// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "base/demangle.h"
#include "test.h"

static void check(const char *symbol, const char *expected)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__putc(&out, '>');
	demangle(&out, symbol);

	const char *name = outbuf__string(&out) + 1;

	if (strcmp(name, expected) != 0)
		fprintf(stderr, "%.200s gave %.200s\n", symbol, name);
	CU_ASSERT_STRING_EQUAL(name, expected);
}

TEST(cxx_names_lose_their_parameters_and_nothing_else)
{
	check("_ZN4poolIFviEEclEi", "pool<void (int)>::operator()");
	check("_ZN4gridIL4axis1EE4stepEv", "grid<(axis)1>::step");
	check("_ZNK6handleptEv", "handle::operator->");
	check("_ZN12_GLOBAL__N_15parseEPKc", "(anonymous namespace)::parse");
	check("_Z3maxIiET_S0_S0_", "max<int>");
	check("_ZZ3runiENKUlvE_clEv", "run(int)::{lambda()#1}::operator()");
	check("_Z3runi.constprop.0", "run");
}

TEST(an_explicit_this_is_read)
{
	check("_ZNH1S3getERKS_", "S::get");
	check("_ZZ4mainENHUlT_iE_clIiEEiS_i", "main::{lambda(auto:1, int)#1}::operator()<int>");
	check("_ZN5ENHOW3getEv", "ENHOW::get");
}

TEST(rust_names_lose_their_hash)
{
	static const char put[] = "<[u8; 4] as app::Codec>::put";

	check("_ZN54_$LT$$u5b$u8$u3b$$u20$4$u5d$$u20$as$u20$app..Codec$GT$3put17h0123456789abcdefE",
	      put);
	check("_$LT$$u5b$u8$u3b$$u20$4$u5d$$u20$as$u20$app..Codec$GT$::put::h0123456789abcdef",
	      put);
	check("_ZN3app4work17h0123456789abcdefE.llvm.123", "app::work");
	check("app::work::h0123456789abcdef", "app::work");
	check("_RNvCs1234_3app4work", "app::work");
	check("_RINvCs1234_3app4workmEB2_", "app::work::<u32>");
}

TEST(versions_are_dropped)
{
	check("memcpy@@GLIBC_2.14", "memcpy");
	check("memcpy@GLIBC_2.2.5", "memcpy");
	check("_ZNSs4swapERSs@@GLIBCXX_3.4", "std::string::swap");
}

TEST(ocaml_names_read_as_in_perf)
{
	check("camlStdlib__list__$2b$2b_12", "Stdlib.list.++_12");
}

TEST(other_names_are_left_alone)
{
	static const char *const names[] = {
		"",
		"_",
		"_Z",
		"_R",
		"i",
		"run.cold",
		"_Runtime",
		"store/kv.(*Txn).Commit",
		"pool<void (int)>::operator()",
		"puts@plt",
		"caml_alloc",
		"map::hash_of_everything",
		"JS:*run /app/main.js:1:1",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		check(names[i], names[i]);
}

TEST(a_symbol_of_several_kilobytes_is_demangled)
{
	struct outbuf symbol CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__puts(&symbol, "_ZN");
	for (int i = 0; i < 400; i++) {
		outbuf__puts(&symbol, "9namespace");
		outbuf__puts(&name, "namespace::");
	}
	outbuf__puts(&symbol, "1fEv");
	outbuf__puts(&name, "f");
	check(outbuf__string(&symbol), outbuf__string(&name));
}

TEST(a_symbol_that_doubles_at_each_step_is_left_as_it_is)
{
	struct outbuf symbol CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	static const char digits[] = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

	outbuf__puts(&symbol, "_Z1fI1pIiiE");
	for (const char *last = digits; *last; last++)
		outbuf__printf(&symbol, "S0_IS%c_S%c_E", *last, *last);
	outbuf__puts(&symbol, "Evv");
	check(outbuf__string(&symbol), outbuf__string(&symbol));
	check("_Z1fI1pIiiES0_IS1_S1_EEvv", "f<p<int, int>, p<p<int, int>, p<int, int> > >");
}

TEST(the_deepest_symbol_fits_the_stack)
{
	char symbol[MAX_MANGLED_LENGTH + 1] = "_Z1fI";

	memset(symbol + 5, 'P', MAX_MANGLED_LENGTH - 5);
	check(symbol, symbol);
}
