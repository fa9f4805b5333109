// SPDX-License-Identifier: GPL-2.0-only
#include "common/writing.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "common/paging.h"
#include "common/progress.h"

static int write_to(int fd, const struct output_format *format, const struct output_job *job,
		    struct error *error)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = fd };
	int err = format->write(job, &out, error) ?: outbuf__flush(&out);

	/* As with head, or a pager that was quit: the reader has seen enough. */
	return err == -EPIPE && (format->flags & FORMAT_FOR_READING || job->is_terminal) ? 0 : err;
}

static int write_to_terminal(int fd, const struct output_format *format, struct output_job *job,
			     bool is_paged, struct error *error)
{
	struct winsize window = {};
	struct paging paging;

	progress__clear();
	ioctl(fd, TIOCGWINSZ, &window);
	job->is_terminal = true;
	job->columns = window.ws_col;
	job->has_color = !*(getenv("NO_COLOR") ?: "") && strcmp(getenv("TERM") ?: "", "dumb") != 0;
	if (!is_paged || paging__init(&paging, fd))
		return write_to(fd, format, job, error);

	int err = write_to(paging.fd, format, job, error);

	if (paging__finish(&paging))
		return error__set(error, -ENOENT,
				  "cannot run the pager: check $PERF_PAGER and $PAGER");
	return err;
}

int writing__run(const struct output_format *format, struct output_job job,
		 struct destination *destination, bool is_partial, bool is_paged,
		 struct error *error)
{
	struct sigaction ignore = { .sa_handler = SIG_IGN }, old_pipe, old_size;

	/* A closed pipe and a limit on file size are errors to report, not ways to die. */
	sigaction(SIGPIPE, &ignore, &old_pipe);
	sigaction(SIGXFSZ, &ignore, &old_size);

	int err = destination__open(destination, is_partial);

	if (!err) {
		int fd = destination->fd;

		err = isatty(fd) ? write_to_terminal(fd, format, &job, is_paged, error) :
				   write_to(fd, format, &job, error);
		err = destination__close(destination, err);
	}
	sigaction(SIGPIPE, &old_pipe, NULL);
	sigaction(SIGXFSZ, &old_size, NULL);
	if (err && !error->message[0])
		error__set(error, err, "cannot write %s: %s", destination->path ?: "the output",
			   strerror(-err));
	return err;
}
