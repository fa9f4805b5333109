// SPDX-License-Identifier: GPL-2.0-only
#include "common/slips.h"

#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/message.h"

static bool has_file(const pattern_list *inputs, const struct stat *file)
{
	array__for_each(path, inputs) {
		struct stat input;
		int err =
			strcmp(*path, "-") != 0 ? stat(*path, &input) : fstat(STDIN_FILENO, &input);

		if (!err && input.st_dev == file->st_dev && input.st_ino == file->st_ino)
			return true;
	}
	return false;
}

int slips__check_inputs(const struct options *options, const struct output_format *format,
			const char *path, struct error *error)
{
	struct stat output;

	if (!path || stat(path, &output) || !S_ISREG(output.st_mode))
		return 0;
	/* As in adding a run to sum.svg, the result holds its input and can be read again. */
	if (output_format__by_path(path) == format && !options->picture.is_static)
		return 0;
	if (!has_file(&options->command.inputs, &output) &&
	    !has_file(&options->diff.baselines, &output))
		return 0;
	return error__set(error, -EEXIST, "will not replace the input %s: give -o another name",
			  path);
}

/* Whether people would expect another format than SVG in a file called @path. */
static bool is_misleading(const char *path)
{
	static const char *const endings[] = { ".png", ".jpg",	".pdf", ".html",
					       ".htm", ".json", ".txt", ".csv" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		if (!strcasecmp(strrchr(path, '.') ?: "", endings[i]))
			return true;
	}
	return false;
}

void slips__warn(const struct options *options, const struct output_format *format,
		 const char *path)
{
	pattern_list unused = {};

	array__for_each(ignored, &options->ignored)
		message("--%s is ignored: %s", ignored->name, ignored->reason);
	if (!options__list_unused(options, format, &unused)) {
		array__for_each(name, &unused)
			message("--%s has no effect on --format %s", *name, format->name);
	}
	array__exit(&unused);
	if (!options->format && format == output_formats && path && is_misleading(path))
		message("%s will hold SVG, whatever its name. For something else, add --format",
			path);
}
