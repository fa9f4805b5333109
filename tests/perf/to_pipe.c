// SPDX-License-Identifier: GPL-2.0-only
/* to-pipe FILE: writes a recording in pipe format. Status 3 if it cannot be one. */
#include <fcntl.h>
#include <unistd.h>

#include "perfdata/to_pipe.h"

int main(int argc, char **argv)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = STDOUT_FILENO };
	struct session session CLEANUP(session__exit) = {};
	int fd = argc == 2 ? open(argv[1], O_RDONLY | O_CLOEXEC) : -1;

	if (!session__is_recording(fd))
		return 3;
	if (session__init_file(&session, fd))
		return 1;
	if (!session__fits_pipe(&session) && !session.header.pipe_format)
		return 3;
	return session__write_pipe(&session, &out, NULL) != 0;
}
