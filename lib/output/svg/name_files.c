// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/name_files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"
#include "output/svg/color.h"

static const char *const attribute_keys[NR_ATTRIBUTES] = { "title", "id", "class", "href",
							   "target" };

void name_files__exit(struct name_files *files)
{
	string_pool__exit(&files->strings);
	table__exit(&files->rows);
}

static const char *keep(struct name_files *files, const char *text)
{
	int id = string_pool__add(&files->strings, text);

	return id < 0 ? NULL : string_pool__text(&files->strings, id);
}

struct name_row *name_files__row(struct name_files *files, const char *name)
{
	struct name_row row = { .name = keep(files, name) };
	int id = row.name ? table__intern(&files->rows, &row, sizeof(row.name)) : -ENOMEM;

	return id < 0 ? NULL : &files->rows.at[id];
}

/* Schemes such as javascript: and data: run code, so only known ones pass. */
static bool is_safe_link(const char *link)
{
	static const char *const schemes[] = { "http:", "https:", "file:", "mailto:" };

	for (size_t i = 0; i < ARRAY_SIZE(schemes); i++) {
		if (!strncasecmp(link, schemes[i], strlen(schemes[i])))
			return true;
	}
	return link[strcspn(link, ":/?#")] != ':';
}

static int parse_attribute(struct name_files *files, struct name_row *row, char *field)
{
	char *value = field;
	const char *key = strsep(&value, "=");

	if (!value)
		return -EINVAL;

	size_t length = strlen(value), i = 0;

	if (length > 1 && value[0] == '"' && value[length - 1] == '"') {
		value[length - 1] = '\0';
		value++;
	}
	while (i < NR_ATTRIBUTES && strcmp(key, attribute_keys[i]) != 0)
		i++;
	if (i < NR_ATTRIBUTES && (i != ATTRIBUTE_HREF || is_safe_link(value))) {
		row->attributes[i] = keep(files, value);
		return row->attributes[i] ? 0 : -ENOMEM;
	}
	files->ignored = files->ignored ?: keep(files, key);
	return files->ignored ? 0 : -ENOMEM;
}

static int parse_attributes(struct name_files *files, char *line)
{
	struct name_row *row = name_files__row(files, strsep(&line, "\t"));
	int err = !row ? -ENOMEM : line ? 0 : -EINVAL;

	for (char *field; !err && (field = strsep(&line, "\t"));)
		err = *field ? parse_attribute(files, row, field) : 0;
	return err;
}

static int parse_color(struct name_files *files, char *line)
{
	char *arrow = strrchr(line, '>');
	int color = arrow && arrow > line && arrow[-1] == '-' ? color__parse(arrow + 1) : -EINVAL;

	if (color < 0)
		return color;
	arrow[-1] = '\0';

	struct name_row *row = name_files__row(files, line);

	if (!row)
		return -ENOMEM;
	row->has_color = true;
	row->color = color;
	return 0;
}

typedef int line_parser(struct name_files *files, char *line);

/* A line that @parse refuses is an error, unless it is blank or a comment. */
static int read_line(struct name_files *files, line_parser *parse, char *line)
{
	if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		line += strlen(BYTE_ORDER_MARK);
	for (char *end = line + strlen(line); end > line && strchr(" \t\r\n", end[-1]);)
		*--end = '\0';

	bool may_skip = !*line || *line == '#';
	int err = parse(files, line);

	return err == -EINVAL && may_skip ? 0 : err;
}

static int read_lines(struct name_files *files, const char *path, line_parser *parse,
		      const char *form, struct error *error)
{
	FILE *file = fopen(path, "re");
	char *buffer = NULL;
	size_t size = 0, number = 0;
	int err = file ? 0 : -errno;

	while (file && !err && getline(&buffer, &size, file) >= 0) {
		char *end = strstr(buffer, "\r\n");

		/* Any other carriage return ends a line by itself. */
		if (end)
			*end = '\0';
		for (char *rest = buffer; rest && !err; number++)
			err = read_line(files, parse, strsep(&rest, "\r"));
	}
	if (file && !err && !feof(file))
		err = -errno;
	free(buffer);
	if (file)
		fclose(file);
	if (err == -EINVAL)
		return error__set(error, err, "%s:%zu: expected %s", path, number, form);
	return err ? error__set(error, err, "cannot read %s: %s", path, strerror(-err)) : 0;
}

int name_files__read_attributes(struct name_files *files, const char *path, struct error *error)
{
	return read_lines(files, path, parse_attributes, "NAME, a tab, and KEY=VALUE", error);
}

int name_files__read_colors(struct name_files *files, const char *path, struct error *error)
{
	if (access(path, F_OK) && errno == ENOENT)
		return 0;
	return read_lines(files, path, parse_color, "NAME->rgb(R,G,B)", error);
}

static int compare_rows(const void *left, const void *right)
{
	const struct name_row *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static int put_colors(struct name_files *files, int fd)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = fd };

	table__unhash(&files->rows);
	array__sort(&files->rows, compare_rows);
	array__for_each(row, &files->rows) {
		if (!row->has_color || strchr(row->name, '\n'))
			continue;
		outbuf__printf(&out, "%s->", row->name);
		color__put(&out, row->color);
		outbuf__putc(&out, '\n');
	}
	return outbuf__flush(&out);
}

int name_files__write_colors(struct name_files *files, const char *path, struct error *error)
{
	char beside[PATH_MAX];

	snprintf(beside, sizeof(beside), "%s.%d", path, getpid());

	int fd = open(beside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	int err = fd < 0 ? -errno : put_colors(files, fd);

	if (fd >= 0 && (close(fd) || (!err && rename(beside, path))))
		err = -errno;
	if (fd >= 0 && err)
		unlink(beside);
	return err ? error__set(error, err, "cannot write %s: %s", path, strerror(-err)) : 0;
}
