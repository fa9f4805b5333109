/* SPDX-License-Identifier: GPL-2.0-only */
/* What a comparison says when its weights are taken as they are, whatever the view. */
#ifndef FLAME_OUTPUT_VERDICT_H
#define FLAME_OUTPUT_VERDICT_H

#include "base/outbuf.h"
#include "profile/view.h"

/*
 * Gives @profile a notice if normalising hides a change of its total, in place of one
 * that it had from an earlier view. Returns 0 or a negative errno.
 */
int verdict__notice_total(struct profile *profile, const struct view *view, struct error *error);

/*
 * Writes lines, safe for a terminal, on what grew beyond noise by more than @percent
 * of the baseline's total. Writes none if nothing did. Returns 0 or a negative errno.
 */
int verdict__put_growth(const struct profile *profile, const struct view *view, double percent,
			struct outbuf *out, struct error *error);

#endif
