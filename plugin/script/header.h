/* SPDX-License-Identifier: GPL-2.0-only */
/* What the features in a recording's header say. */
#ifndef FLAME_SCRIPT_HEADER_H
#define FLAME_SCRIPT_HEADER_H

#include "elf/build_id.h"
#include "profile/profile.h"
#include "records.h"

/* Of a feature that is one string; NULL if it is not there. */
const char *header__string(const struct recording *recording, enum feature feature);

struct listed_id {
	const char *bytes;
	u8 size;
};

/* The header's build ids by path, indexed at first use. All zeros to begin with. */
struct listed_ids {
	struct string_pool paths;
	ARRAY(struct listed_id) ids; /* by path */
	bool indexed;
};

/* Leaves @text empty if @path has none. Returns 0 or -ENOMEM. */
int listed_ids__find(struct listed_ids *listed, const struct recording *recording, const char *path,
		     char text[BUILD_ID_TEXT_SIZE]);
void listed_ids__exit(struct listed_ids *listed);

/* Whether the build ids are also of files that have no samples, as with --buildid-all. */
bool header__lists_idle_files(const struct recording *recording);

/* How many calls the CPU's branch records hold. */
u32 header__lbr_depth(const struct recording *recording);

/* Sets the profile's facts, for samples that span @times. Returns 0 or -ENOMEM. */
int header__describe(const struct recording *recording, struct profile *profile,
		     struct time_span times);

#endif
