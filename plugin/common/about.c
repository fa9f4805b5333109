// SPDX-License-Identifier: GPL-2.0-only
#include "common/about.h"

#include <unistd.h>

#include "common/message.h"

int about__print(const struct options *options)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = STDOUT_FILENO };

	if (options->help)
		options__write_help(options->user, &out);
	else
		options__write_version(&out);
	if (!outbuf__flush(&out))
		return EXIT_SUCCESS;
	message("cannot write to standard output: %s", strerror(-out.error));
	return EXIT_FAILURE;
}
