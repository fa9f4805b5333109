/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a recording in a file into a pipe, inflated: perf keeps all that it inflates itself. */
#ifndef FLAME_PERFDATA_TO_PIPE_H
#define FLAME_PERFDATA_TO_PIPE_H

#include "perfdata/session.h"

/* Not a directory of files, a hardware trace, or an event with more ids than a record holds. */
bool session__fits_pipe(const struct session *session);

/*
 * Writes all of such a @session to @out, or stops once @stop, which may be NULL, returns true.
 * A damaged recording gives a pipe that is cut short. Returns 0, -EINTR or another negative errno.
 */
int session__write_pipe(const struct session *session, struct outbuf *out, bool (*stop)(void));

#endif
