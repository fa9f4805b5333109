/* SPDX-License-Identifier: GPL-2.0-only */
/* Other programs, never through a shell. */
#ifndef FLAME_COMMON_CHILD_H
#define FLAME_COMMON_CHILD_H

#include <limits.h>
#include <signal.h>
#include <sys/types.h>

#include "base/array.h"
#include "common/program.h"

/* All zeros is an empty command line. The words are the caller's, but for those of add_split. */
struct child {
	ARRAY(const char *) words;
	ARRAY(char **) owned;
	bool out_of_memory; /* sticks, until child__start() reports it */
	bool verbose;
	bool has_own_group; /* of processes */
	bool joins_output; /* its standard error goes where its standard output does */
	sigset_t blocked; /* in it */
	pid_t pid;
};

/* Appends words; those that are NULL are left out. */
#define child__add(child, ...)                                   \
	child__add_words(child, (const char *[]){ __VA_ARGS__ }, \
			 ARRAY_SIZE(((const char *[]){ __VA_ARGS__ })))
void child__add_words(struct child *child, const char *const *words, size_t nr);

/* Appends the words of @text. Quotes and backslashes group them, and nothing is expanded. */
void child__add_split(struct child *child, const char *text);

/* Descriptors that are -1 are inherited. Returns 0, or says why not and returns an exit status. */
int child__start(struct child *child, int stdin_fd, int stdout_fd);

/* Returns its exit status, as a shell would give it. */
int child__wait(struct child *child);

/* The same if it has ended, else -1. */
int child__poll(struct child *child);

/* Runs it apart from our terminal, and waits briefly. Returns its status, or 0 if it runs on. */
int child__launch(struct child *child);

void child__exit(struct child *child);

/* Finds @name as execvp() would. */
bool child__find(const char *name, char path[PATH_MAX]);

#endif
