/* SPDX-License-Identifier: GPL-2.0-only */
/* The one option table: parsing, --help, completions and the check of the manual come from it. */
#ifndef FLAME_OPTIONS_H
#define FLAME_OPTIONS_H

#include "output/output.h"
#include "profile/diff.h"
#include "profile/filter.h"

enum options_user {
	OPTIONS_PLUGIN,
	OPTIONS_COMMAND,
};

/* Where perf-flame passes an option on to. */
enum options_route {
	ROUTE_NONE,
	ROUTE_SAMPLES, /* flame.so, which needs it to read samples */
	ROUTE_RESULT, /* flame.so, if that writes the result too */
	ROUTE_PERF, /* perf script */
};

/* An option as it was given. */
struct given {
	const struct option_row *row;
	const char *value; /* NULL for a flag */
	bool negated;
};

/* An option of another tool that deserves a warning. */
struct ignored {
	const char *name, *reason;
};

/* What perf-flame alone takes. */
struct command_options {
	pattern_list inputs;
	char **program; /* what follows "--", or NULL */
	int nr_program;
	const char *pids, *tids, *cpus, *comms, *time;
	const char *symfs, *vmlinux, *kallsyms;
	bool all_cpus, force;
	double duration; /* in seconds */
	const char *frequency, *call_graph;
	pattern_list events;
	const char *compression; /* the level; empty for perf's default */
	const char *perf_arguments; /* --cmd */
	const char *root; /* sudo's flags, which may be empty */
	bool open, ignore_status, verbose;
	const char *completions;
};

/* Strings point into the arguments, which must outlive it. */
struct options {
	enum options_user user;
	const char *output; /* NULL if not given */
	const struct output_format *format; /* NULL if not given */
	struct view view;
	struct picture picture;
	struct filter filter;
	struct diff diff;
	u32 timeline; /* the budget */
	bool off_cpu, wall;
	bool mark_kernel, mark_jit;
	bool quiet, help, version;
	bool profile_only; /* for perf-flame to read: only the embedded profile, as it is */
	struct command_options command;
	ARRAY(struct ignored) ignored;

	ARRAY(struct given) given;
	struct arena arena;
};

/* @argv has no program name. Returns 0 or a negative errno; options__exit() follows either. */
int options__parse(struct options *options, enum options_user user, int argc, char **argv,
		   struct error *error);
void options__exit(struct options *options);

/* Whether @word is exactly "--name" or "-x" of an option that has a value. */
bool options__takes_value(const char *word);

/* Whether --by asks for a root frame from the label @key. */
bool options__by_label(const struct options *options, const char *key);

/*
 * Makes the opening view of @profile the default for what @options leave open,
 * and stores the outcome as its opening view. Nothing that names a file takes
 * part. @options then point into @profile. Returns 0 or -ENOMEM.
 */
int options__settle_view(struct options *options, struct profile *profile);

/* Appends each given option of @route, as @prefix then "--name=value". Returns 0 or -ENOMEM. */
int options__pass_on(struct options *options, enum options_route route, const char *prefix,
		     pattern_list *arguments);

void options__write_help(enum options_user user, struct outbuf *out);
void options__write_version(struct outbuf *out);

/* Completions of perf-flame for @shell. Returns 0 or -EINVAL. */
int options__write_completions(const char *shell, struct outbuf *out, struct error *error);

#endif
