// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/debug_dirs.h"

#include <fts.h>
#include <unistd.h>

#include "elf/elf_file.h"

static int add_file(struct debug_dirs *dirs, const char *path)
{
	struct elf_file file CLEANUP(elf_file__close);
	int err = elf_file__open(&file, path);

	if (err)
		return err == -ENOMEM ? err : 0;

	struct debug_file row = {
		arena__string(&dirs->arena, path, strlen(path)),
		arena__string(&dirs->arena, file.build_id, strlen(file.build_id)),
	};

	return row.path && row.build_id && array__push(dirs, row) >= 0 ? 0 : -ENOMEM;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

int debug_dirs__add(struct debug_dirs *dirs, const char *path, struct error *error)
{
	if (access(path, R_OK))
		return error__set(error, -errno, "cannot read --debug-dir %s: %m", path);

	/* Links to files are followed. Those to folders could lead to all the disk. */
	FTS *tree = fts_open((char *[]){ (char *)path, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
	int err = 0;

	if (!tree)
		return -ENOMEM;
	for (const FTSENT *entry; !err && (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			err = add_file(dirs, entry->fts_path);
	}
	fts_close(tree);
	return err;
}

void debug_dirs__exit(struct debug_dirs *dirs)
{
	array__exit(dirs);
	arena__exit(&dirs->arena);
}
