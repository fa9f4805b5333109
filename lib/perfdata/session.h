/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording that is open: its header, and where its records are. Any bytes are safe to read. */
#ifndef FLAME_PERFDATA_SESSION_H
#define FLAME_PERFDATA_SESSION_H

#include "perfdata/header.h"
#include "perfdata/reader.h"

struct session {
	struct header header;
	ARRAY(struct extent) extents; /* of a file */
	int pipe; /* or -1 */
	bool swap; /* of a file: it is in the other byte order */
	u64 modified; /* of a file: in nanoseconds since 1970 */
	const char *damage; /* why a file cannot be whole, or NULL */
};

/* Whether @fd is a regular file that begins as a recording does. */
bool session__is_recording(int fd);

/* Reads the header from @fd, which the session then owns. Returns 0 or -ENOMEM. */
int session__init_file(struct session *session, int fd);

/*
 * @fd stays the caller's, and is as for record_reader__init_pipe(). Whoever reads the records
 * fills in the header. With -1 it is a session of which nothing is known.
 */
void session__init_pipe(struct session *session, int fd);

/* Safe on all zeros, and after a failure. */
void session__exit(struct session *session);

/* A file may have many readers, a pipe one. */
void session__init_reader(const struct session *session, struct record_reader *reader);

static inline bool session__is_live(const struct session *session)
{
	return session->pipe >= 0;
}

static inline bool session__has_records(const struct session *session)
{
	return session__is_live(session) || session->extents.nr;
}

#endif
