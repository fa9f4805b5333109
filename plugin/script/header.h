/* SPDX-License-Identifier: GPL-2.0-only */
/* What the features in a recording's header say. */
#ifndef FLAME_SCRIPT_HEADER_H
#define FLAME_SCRIPT_HEADER_H

#include "profile/profile.h"
#include "recording.h"
#include "symbols/elf_file.h"

/* Of a feature that is one string; NULL if it is not there. */
const char *header__string(const struct recording *recording, enum feature feature);

/* Whether the header gives @path a build id, which then is in @text. */
bool header__build_id(const struct recording *recording, const char *path,
		      char text[BUILD_ID_TEXT_SIZE]);

/* How many calls the CPU's branch records hold. */
u32 header__lbr_depth(const struct recording *recording);

/* Sets the profile's facts, for samples from @first to @last. Returns 0 or -ENOMEM. */
int header__describe(const struct recording *recording, struct profile *profile, u64 first,
		     u64 last);

#endif
