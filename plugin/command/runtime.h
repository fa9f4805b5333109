/* SPDX-License-Identifier: GPL-2.0-only */
/* Has the runtime of the recorded program name the code that it makes, and keep its stacks. */
#ifndef FLAME_COMMAND_RUNTIME_H
#define FLAME_COMMAND_RUNTIME_H

#include <time.h>

#include "base/string_pool.h"
#include "options.h"

#define JVM_LIBRARY "/libjvm.so"

struct pump;

enum runtime_kind {
	RUNTIME_NODE,
	RUNTIME_JAVA,
	RUNTIME_PYTHON,
	RUNTIME_DOTNET,
	NR_RUNTIMES
};

struct runtime {
	const struct command_options *command;

	/* What the recording needs. */
	ARRAY(const char *) environment; /* NAME=VALUE, for the program */
	ARRAY(const char *) program; /* its words, with any "env NAME=VALUE" added to */
	bool wants_frame_pointers; /* rather than copies of the stack */
	bool wants_monotonic_clock; /* by which a jitdump tells time */

	u32 asked; /* a bit for each kind */
	bool tidies; /* V8 writes files that the user has not asked for */
	ARRAY(pid_t) jvms; /* the recorded processes that may be such */
	bool told; /* that a JVM could not be asked */
	struct timespec start;
	struct string_pool folders; /* where those files may be */
	struct arena arena;
};

/* Whether the value of --runtime, which may be NULL, is valid. Returns 0 or -EINVAL. */
int runtime__check(const char *option, struct error *error);

/* Before recording. Returns 0 or -ENOMEM; the exit is safe after either, and on all zeros. */
int runtime__init(struct runtime *runtime, const struct command_options *command);

/*
 * Before each result is named: has the JVMs write their maps. That takes 0.3 s or more for each,
 * during which @pump gathers the records. It is NULL once perf has ended.
 */
void runtime__ask(struct runtime *runtime, struct pump *pump);

/* Tells of a file that a recorded process has mapped. It calls the next two. */
void runtime__note_mapping(struct runtime *runtime, pid_t pid, const char *path);
void runtime__note_jvm(struct runtime *runtime, pid_t pid);
void runtime__note_litter(struct runtime *runtime, const char *path);

/*
 * After the last result: takes V8's files out of the folders that it ran in. @recording is the
 * file that is kept, or NULL.
 */
void runtime__tidy(struct runtime *runtime, const char *recording);

void runtime__exit(struct runtime *runtime);

/* Also one that is embedded in another program. */
bool process__is_jvm(pid_t pid);

#endif
