// SPDX-License-Identifier: GPL-2.0-only
#include "command/perf.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "command/probe.h"
#include "common/message.h"

static char filter[PATH_MAX];

static bool has_filter(const char *directory, const char *name)
{
	return directory && *directory == '/' &&
	       snprintf(filter, sizeof(filter), "%s/%s", directory, name) < (int)sizeof(filter) &&
	       !access(filter, R_OK);
}

/* perf is given a whole path: for a bare name it would load one from the current directory. */
static bool find_filter(void)
{
	char self[PATH_MAX] = "";

	if (realpath("/proc/self/exe", self))
		*strrchr(self, '/') = '\0';
	if (has_filter(self, "flame.so") || has_filter(self, "dlfilters/flame.so") ||
	    has_filter(getenv("PERF_EXEC_PATH"), "dlfilters/flame.so"))
		return true;
	message("cannot find flame.so in %s or %s/dlfilters", self, self);
	return false;
}

bool perf__check(void)
{
	char path[PATH_MAX];

	if (child__find(perf__name(), path))
		return find_filter();
	message("cannot find %s. Install perf (linux-perf, linux-tools), or name it in $PERF",
		perf__name());
	return false;
}

static bool is_script(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char start[2] = "";

	if (fd >= 0) {
		(void)!read(fd, start, sizeof(start));
		close(fd);
	}
	return start[0] == '#' && start[1] == '!';
}

/* Which program a wrapper such as Ubuntu's runs cannot be told, so perf is asked. */
static bool may_count_kernel(const struct options *options)
{
	struct child child CLEANUP(child__exit) = {};

	perf__begin(&child, options, NULL, 0);
	child__add(&child, "stat", "-e", "cpu-clock:k", "true");
	return !child__launch(&child);
}

bool perf__is_privileged(const struct options *options)
{
	char path[PATH_MAX];

	if (options->command.root)
		return true;
	if (!child__find(perf__name(), path))
		return false;
	if (is_script(path))
		return !probe__sampling().kernel && may_count_kernel(options);
	return getxattr(path, "security.capability", NULL, 0) > 0;
}

void perf__begin(struct child *child, const struct options *options, const char *const *variables,
		 size_t nr)
{
	child->verbose = options->command.verbose;
	if (options->command.root) {
		child__add(child, "sudo");
		child__add_split(child, options->command.root);
	}
	child__add(child, nr ? "env" : NULL);
	child__add_words(child, variables, nr);
	child__add(child, perf__name());
}

const char *perf__filter(void)
{
	return filter;
}
