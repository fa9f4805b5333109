// SPDX-License-Identifier: GPL-2.0-only
#include "fold/jit.h"

#include <fnmatch.h>
#include <stdio.h>
#include <time.h>

#include "profile/spelling.h"

void jit__init(struct jit *jit, struct profile *profile, bool same_machine, bool live)
{
	*jit = (struct jit){
		.profile = profile,
		.same_machine = same_machine,
		.live = live,
	};
}

static void free_reader(struct jit_process *process)
{
	struct jit_reader *reader = process->reader;

	if (!reader)
		return;
	process->nr_pieces = jit_map__nr_pieces(&reader->map);
	jit_map__exit(&reader->map);
	array__exit(&reader->open);
	free(reader);
	process->reader = NULL;
}

void jit__exit(struct jit *jit)
{
	array__for_each(process, &jit->processes) {
		free_reader(process);
		free(process->dump_path);
	}
	table__exit(&jit->processes);
	table__exit(&jit->doubtful);
	table__exit(&jit->refused);
}

static struct jit_process *find_process(struct jit *jit, s32 pid)
{
	int row = jit->processes.nr ? table__find(&jit->processes, &pid, sizeof(pid)) : -ENOENT;

	return row < 0 ? NULL : &jit->processes.at[row];
}

static struct jit_process *add_process(struct jit *jit, s32 pid)
{
	int row = table__intern(&jit->processes, &(struct jit_process){ .pid = pid }, sizeof(pid));

	return row < 0 ? NULL : &jit->processes.at[row];
}

static int take_match(struct jit *jit, const struct jit_process *process, location_id location,
		      const struct jit_match *match)
{
	if (!match->name)
		return process->reader->map.refused && table__intern(&jit->refused, &process->image,
								     sizeof(image_id)) < 0 ?
			       -ENOMEM :
			       0;
	if (match->doubtful && table__intern(&jit->doubtful, &location, sizeof(location)) < 0)
		return -ENOMEM;

	int frame = spelling__frames(jit->profile, match->name, process->image, false);

	if (frame < 0)
		return frame;
	jit->profile->locations.at[location].frame = frame;
	return 0;
}

static int settle(struct jit *jit, const struct jit_process *process)
{
	struct jit_reader *reader = process->reader;
	u32 kept = 0;

	if (!reader || !reader->open.nr)
		return 0;
	if (jit_map__read(&reader->map))
		return -ENOMEM;
	array__for_each(open, &reader->open) {
		u64 address = jit->profile->locations.at[open->location].offset;
		struct jit_match match = jit_map__find(&reader->map, address, open->time);

		if (take_match(jit, process, open->location, &match))
			return -ENOMEM;
		if (!match.name)
			reader->open.at[kept++] = *open;
	}
	reader->open.nr = kept;
	return 0;
}

int jit__settle(struct jit *jit)
{
	array__for_each(process, &jit->processes) {
		if (settle(jit, process))
			return -ENOMEM;
	}
	return 0;
}

static int set_dump(struct jit_process *process, const char *path)
{
	char *copy = path ? strdup(path) : NULL;

	if (path && !copy)
		return -ENOMEM;
	if (process->reader)
		jit_map__set_dump(&process->reader->map, copy);
	free(process->dump_path);
	process->dump_path = copy;
	return 0;
}

int jit__process_record(struct jit *jit, const struct record *record)
{
	s32 pid = (s32)RECORD_U32(record, fork, pid);
	struct jit_process *process;

	/* A runtime maps its dump for this very purpose. */
	if (record__is_mmap(record)) {
		const char *path = record__mapped_path(record);

		if (!strstr(path, ".dump") || fnmatch("*/jit-[0-9]*.dump", path, 0))
			return 0;
		process = add_process(jit, pid);
		return process ? set_dump(process, path) : -ENOMEM;
	}
	if ((record->type != PERF_RECORD_EXIT && record->type != PERF_RECORD_FORK) ||
	    pid != (s32)RECORD_U32(record, fork, tid) || !(process = find_process(jit, pid)))
		return 0;

	int err = settle(jit, process);

	free_reader(process);
	return err ?: record->type == PERF_RECORD_FORK ? set_dump(process, NULL) : 0;
}

/* Samples that do not say their time are taken to be the last. */
static u64 time_of(const struct sample *sample)
{
	return is_real_time(sample->time) ? sample->time : NO_TIME << 32;
}

int jit__advance(struct jit *jit, const struct sample *sample)
{
	const struct jit_process *process = find_process(jit, sample->pid);
	struct jit_reader *reader = process ? process->reader : NULL;

	if (!reader)
		return 0;
	if (jit_map__advance(&reader->map, time_of(sample)))
		return -ENOMEM;

	bool changed = reader->version != reader->map.version;

	reader->version = reader->map.version;
	return changed;
}

static int add_reader(struct jit *jit, struct jit_process *process, const struct sample *sample)
{
	const struct perf_event_attr *attr = sample->attr;
	char path[32];

	snprintf(path, sizeof(path), PERF_MAP_PREFIX "%d.map", process->pid);

	int image = profile__image(jit->profile, path, "", IMAGE_JIT, 0);

	process->reader = image < 0 ? NULL : calloc(1, sizeof(*process->reader));
	if (!process->reader)
		return -ENOMEM;
	process->image = image;
	jit_map__init(&process->reader->map, process->pid, jit->same_machine, jit->live,
		      attr->use_clockid && attr->clockid == CLOCK_MONOTONIC, process->nr_pieces);
	jit_map__set_dump(&process->reader->map, process->dump_path);
	return 0;
}

int jit__find(struct jit *jit, s32 pid, const struct sample *sample, u64 address,
	      struct jit_match *match)
{
	struct jit_process *process = add_process(jit, pid);

	if (!process || (!process->reader && add_reader(jit, process, sample)) ||
	    jit_map__advance(&process->reader->map, time_of(sample)))
		return -ENOMEM;
	*match = jit_map__find(&process->reader->map, address, time_of(sample));
	return (int)process->image;
}

int jit__add_location(struct jit *jit, s32 pid, const struct sample *sample, location_id location,
		      const struct jit_match *match)
{
	const struct jit_process *process = find_process(jit, pid);
	struct open_name open = { time_of(sample), location };
	struct jit_match first = *match;

	first.doubtful &= match->settled;
	if (!match->settled && array__push(&process->reader->open, open) < 0)
		return -ENOMEM;
	return take_match(jit, process, location, &first);
}

/* Gives each id in @ids its new value, and drops those that have none. */
static void renumber_ids(struct array *ids, const id_map *map)
{
	u32 *at = ids->at, nr = 0;

	for (u32 i = 0; i < ids->nr; i++) {
		if (map->at[at[i]])
			at[nr++] = map->at[at[i]];
	}
	ids->nr = nr;
}

static void renumber_open(struct jit_reader *reader, const struct copier *copier)
{
	u32 nr = 0;

	array__for_each(open, &reader->open) {
		open->location = copier->locations.at[open->location];
		if (open->location)
			reader->open.at[nr++] = *open;
	}
	reader->open.nr = nr;
}

void jit__renumber(struct jit *jit, struct machine *machine, struct copier *copier)
{
	u32 nr = 0;

	if (copier->error)
		return;
	array__for_each(process, &jit->processes) {
		if (!copier->images.at[process->image] &&
		    machine__has_forgotten(machine, process->pid)) {
			free_reader(process);
			free(process->dump_path);
			continue;
		}
		process->image = copier__image(copier, process->image);
		if (process->reader)
			renumber_open(process->reader, copier);
		jit->processes.at[nr++] = *process;
	}
	jit->processes.nr = nr;
	renumber_ids(&jit->doubtful.raw, &copier->locations);
	renumber_ids(&jit->refused.raw, &copier->images);
	table__unhash(&jit->processes);
	table__unhash(&jit->doubtful);
	table__unhash(&jit->refused);
}

bool jit__is_doubtful(struct jit *jit, location_id location)
{
	return jit->doubtful.nr && table__find(&jit->doubtful, &location, sizeof(location)) >= 0;
}

bool jit__was_refused(struct jit *jit, image_id image)
{
	return jit->refused.nr && table__find(&jit->refused, &image, sizeof(image)) >= 0;
}
