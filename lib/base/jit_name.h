/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the names that runtimes give their compiled code, so that the tiers of a function are
 * one frame, and it reads as its language writes it:
 *
 *	V8	JS:*run /app/a.js:3:15			run /app/a.js:3:15
 *	Python	py::Cart.total:/app/a.py		Cart.total /app/a.py
 *	JVM	long shop.Cart.total(int)		shop.Cart.total
 *		Lshop/Cart;total(I)J			shop.Cart.total
 *		Lshop/Cart;::total			shop/Cart:::total
 *	.NET	int32 [App] Shop.Cart::Total()[Tier1]	Shop.Cart.Total
 *
 * A script's function keeps its place in its name, since nothing else tells two apart.
 */
#ifndef FLAME_BASE_JIT_NAME_H
#define FLAME_BASE_JIT_NAME_H

#include "base/outbuf.h"

/* Where a function is defined. */
struct jit_source {
	const char *file; /* points into the symbol, and is not terminated */
	size_t file_length; /* 0 if it is not known */
	u32 line; /* the same */
};

/*
 * Appends the name of the outermost function of @symbol to @out; one of no known form stays as
 * it is. For "outer->middle->inner" it returns the rest, which was inlined; else NULL.
 */
const char *jit_name__read(const char *symbol, struct outbuf *out, struct jit_source *source);

#endif
