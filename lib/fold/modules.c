// SPDX-License-Identifier: GPL-2.0-only
#include "fold/modules.h"

#include <limits.h>
#include <stdio.h>

int modules__add(struct modules *modules, const char *path)
{
	const char *file = basename(path), *extension = strstr(file, ".ko");
	char name[NAME_MAX];

	if (!extension)
		return 0;
	snprintf(name, sizeof(name), "[%.*s]", (int)(extension - file), file);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';

	int ids[] = { string_pool__add(&modules->strings, name),
		      string_pool__add(&modules->strings, path) };
	struct kernel_module module = { ids[0], ids[1] };

	if (ids[0] < 0 || ids[1] < 0)
		return -ENOMEM;
	return table__intern(&modules->list, &module, sizeof(module.name)) < 0 ? -ENOMEM : 0;
}

const char *modules__path(struct modules *modules, const char *name)
{
	int id = string_pool__add(&modules->strings, name);
	int row = id < 0 ? id : table__find(&modules->list, &id, sizeof(id));

	if (row < 0)
		return row == -ENOENT ? name : NULL;
	return string_pool__text(&modules->strings, modules->list.at[row].path);
}

void modules__exit(struct modules *modules)
{
	string_pool__exit(&modules->strings);
	table__exit(&modules->list);
}
