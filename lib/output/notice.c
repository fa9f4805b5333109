// SPDX-License-Identifier: GPL-2.0-only
#include "output/notice.h"

#include "output/number.h"

/* Rounding must turn neither "some" into "none", nor "most" into "all". */
static void put_share(const struct notice *notice, struct outbuf *out)
{
	double percent = 100.0 * (double)notice->part / (double)notice->whole;

	if (notice->part >= notice->whole)
		outbuf__puts(out, "100");
	else if (percent < 0.05)
		outbuf__puts(out, "<0.1");
	else
		number__put_fixed(out, percent > 99.9 ? 99.9 : percent, 1);
	outbuf__puts(out, "% ");
}

void notice__put(const struct notice *notice, const struct profile *profile, struct outbuf *out)
{
	if (notice->whole)
		put_share(notice, out);
	outbuf__printf(out, "%s.%s%s", profile__text(profile, notice->cause),
		       notice->remedy ? " " : "", profile__text(profile, notice->remedy));
}
