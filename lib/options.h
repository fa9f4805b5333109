/* SPDX-License-Identifier: GPL-2.0-only */
/* The one option table: parsing, --help, completions and the check of the manual come from it. */
#ifndef FLAME_OPTIONS_H
#define FLAME_OPTIONS_H

#include "annotate/annotate.h"
#include "output/output.h"
#include "profile/diff.h"
#include "profile/filter.h"
#include "profile/range.h"

enum options_user {
	OPTIONS_PLUGIN,
	OPTIONS_COMMAND,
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

/* Which samples of an input are kept, in the syntax of perf script. NULL keeps all. */
struct selection {
	const char *pids, *tids, *comms, *cpus, *time;
};

/* What perf-flame alone takes. */
struct command_options {
	pattern_list inputs;
	char **program; /* what follows "--", or NULL */
	int nr_program;
	struct selection selection;
	const char *symfs, *vmlinux, *kallsyms;
	bool all_cpus, force;
	double duration; /* in seconds */
	const char *frequency, *call_graph;
	const char *runtime;
	pattern_list events;
	const char *compression; /* the level; empty for perf's default */
	const char *perf_arguments; /* --cmd */
	const char *root; /* sudo's flags, which may be empty */
	bool no_file, open, ignore_status, verbose;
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
	struct range range;
	struct diff diff;
	struct annotation annotation;
	double fail_above; /* in percent; negative if not given */
	u32 timeline; /* the budget */
	bool off_cpu, wall, wakers;
	pattern_list debug_dirs;
	bool mark_kernel, mark_jit;
	bool quiet, help, version;
	double every, last; /* in seconds; 0 if not given */
	double when_cpu;
	const char *then;
	bool by_period; /* with --every, the output's name has strftime conversions */

	/* What perf-flame tells flame.so. */
	bool profile_only;
	const char *keep_file;
	bool keep_stacks, launched;

	struct command_options command;
	ARRAY(struct ignored) ignored;

	ARRAY(struct given) given;
	struct arena arena;
};

/* @argv has no program name. Returns 0 or a negative errno; options__exit() follows either. */
int options__parse(struct options *options, enum options_user user, int argc, char **argv,
		   struct error *error);
void options__exit(struct options *options);

/* Whether there are results before the last one. */
static inline bool options__are_periodic(const struct options *options)
{
	return options->every || options->last;
}

/* Whether perf-flame leaves a perf.data when it records. */
static inline bool options__keep_file(const struct options *options)
{
	return !options->command.no_file && !options__are_periodic(options);
}

/* Whether @word is exactly "--name" or "-x" of an option that has a value. */
bool options__takes_value(const char *word);

/* Whether --by asks for a root frame from the label @key. */
bool options__by_label(const struct options *options, const char *key);

/* Appends the name of each given option that has no effect on @format. Returns 0 or -ENOMEM. */
int options__list_unused(const struct options *options, const struct output_format *format,
			 pattern_list *names);

/* How one profile is shown. */
struct opening_view {
	struct view view;
	struct picture picture;
	struct arena strings;
};

/*
 * Fills @opening from @options and, where they leave something open, from the view
 * stored in @profile; then stores the outcome there. Nothing that names a file takes
 * part. Returns 0 or -ENOMEM; opening_view__exit() follows either.
 */
int opening_view__init(struct opening_view *opening, const struct options *options,
		       struct profile *profile);
void opening_view__exit(struct opening_view *opening);

/* Writes "--dlarg=--name=value" and a NUL for each given option that flame.so needs to fold. */
void options__put_dlargs(const struct options *options, bool with_periods, struct outbuf *out);

void options__write_help(enum options_user user, struct outbuf *out);
void options__write_version(struct outbuf *out);

/* Completions of perf-flame for @shell. Returns 0 or -EINVAL. */
int options__write_completions(const char *shell, struct outbuf *out, struct error *error);

#endif
