/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Cutting a qualified name on the right leaves a column of "std::..". These
 * give up the parts that say least first. Only labels are shortened so.
 */
#ifndef FLAME_OUTPUT_LABEL_H
#define FLAME_OUTPUT_LABEL_H

#include "base/outbuf.h"

/* Writes @name with "<>" for each list of template arguments. */
void label__put_without_arguments(const char *name, struct outbuf *out);

/* What follows the first scope, which ends in "::" or '/'. NULL if @name has none. */
const char *label__without_scope(const char *name);

/*
 * Writes @name for a terminal in at most @room columns, and returns its width. To fit,
 * it loses its arguments, then its outer scopes, and only then its end.
 */
u32 label__put_cut(struct outbuf *out, const char *name, u32 room);

#endif
