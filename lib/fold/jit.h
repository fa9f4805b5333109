/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code that the recorded processes made at run time. perf reads a process's map once, at its
 * first sample, and has no notion of time in it; so the maps are read here.
 */
#ifndef FLAME_FOLD_JIT_H
#define FLAME_FOLD_JIT_H

#include "fold/machine.h"
#include "perfdata/sample.h"
#include "profile/copier.h"
#include "symbols/jit_map.h"

/* And the pid, and ".map": what perf calls the code that has no file. */
#define PERF_MAP_PREFIX "/tmp/perf-"

/* A location whose name the runtime may yet tell, or correct. */
struct open_name {
	u64 time;
	location_id location;
};

struct jit_reader {
	struct jit_map map;
	u32 version; /* of the map, at the process's last sample */
	ARRAY(struct open_name) open;
};

struct jit_process {
	s32 pid;
	image_id image; /* 0 until it is needed */
	char *dump_path;
	struct jit_reader *reader; /* the same, and NULL again once the process has ended */
	u64 nr_pieces; /* that earlier readers have numbered */
};

struct jit {
	struct profile *profile;
	bool same_machine, live;
	TABLE(struct jit_process) processes;
	TABLE(location_id) doubtful;
	TABLE(image_id) refused;
};

/* @profile stays the caller's. jit__exit() is safe on all zeros. */
void jit__init(struct jit *jit, struct profile *profile, bool same_machine, bool live);
void jit__exit(struct jit *jit);

/* The functions below may return -ENOMEM. This one is for each record that changes the machine. */
int jit__process_record(struct jit *jit, const struct record *record);

/* Returns 1 if what was found for the process of @sample may no longer hold, else 0. */
int jit__advance(struct jit *jit, const struct sample *sample);

/* What @pid had at @address when @sample was taken. Returns its image. */
int jit__find(struct jit *jit, s32 pid, const struct sample *sample, u64 address,
	      struct jit_match *match);

/* Names a new @location after that @match. Returns 0. */
int jit__add_location(struct jit *jit, s32 pid, const struct sample *sample, location_id location,
		      const struct jit_match *match);

/* Before the profile is named: reads what is new, for the names that are open. Returns 0. */
int jit__settle(struct jit *jit);

/* Copies the images of the processes that run. All else that it needs has been copied. */
void jit__renumber(struct jit *jit, struct machine *machine, struct copier *copier);

/* Whether other code has been at @location, and nothing tells when. */
bool jit__is_doubtful(struct jit *jit, location_id location);

/* Whether the map of @image was passed over as another user's. */
bool jit__was_refused(struct jit *jit, image_id image);

#endif
