/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sample's user registers and stack. The filter ABI leaves them out, but its
 * call chain points into the record, where they follow.
 */
#ifndef FLAME_PERFDATA_USER_STATE_H
#define FLAME_PERFDATA_USER_STATE_H

#include "perfdata/sample.h"
#include "unwind/unwind.h"

struct user_state {
	struct unwind_sample sample; /* points into the record */
	u64 room; /* for the stack; it may have held less */
	bool abi32;
};

/* Whether the samples of @attr have registers in a layout that we know. */
bool user_state__is_readable(const struct perf_event_attr *attr);

/*
 * Only for such an @attr. Returns 0, -ENOENT if the task has no user side, or
 * -EBADMSG if the record is not what it should be.
 */
int user_state__read(struct user_state *state, const struct perf_event_attr *attr,
		     const struct sample *sample);

#endif
