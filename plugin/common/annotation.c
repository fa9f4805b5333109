// SPDX-License-Identifier: GPL-2.0-only
#include "common/annotation.h"

#include "common/message.h"
#include "common/progress.h"
#include "options/row.h"

/* Whether --no-annotate was given. */
static bool is_refused(const struct options *options)
{
	array__for_each(given, &options->given) {
		if (given->row->offset == offsetof(struct options, annotation.embed))
			return !options->annotation.embed;
	}
	return false;
}

int annotation__prepare(struct profile *profile, const struct options *options,
			const struct output_format *format, const struct view *view,
			struct error *error)
{
	bool can_embed = format->flags & FORMAT_PICTURE && !options->picture.is_static;
	struct outbuf home_cache CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (!(format->flags & FORMAT_ANNOTATED) && !(can_embed && options->annotation.embed)) {
		if (can_embed && options->annotation.functions.nr && !options->quiet)
			message("--function has no effect without --annotate");
		if (format->flags & FORMAT_PICTURE && options->annotation.embed && !options->quiet)
			message("--annotate has no effect with --static");
		return can_embed && !is_refused(options) ? 0 : annotation__remove(profile);
	}
	progress__show("reading code and source");
	outbuf__printf(&home_cache, "%s/.debug", getenv("HOME") ?: "");

	struct search_paths paths = {
		.symfs = options->command.symfs,
		.vmlinux = options->command.vmlinux,
		.buildid_dir = getenv("PERF_BUILDID_DIR") ?: outbuf__string(&home_cache),
	};
	int err = 0;

	array__for_each(path, &options->debug_dirs)
		err = err ?: debug_dirs__add(&paths.debug_dirs, *path, error);
	err = err   ?:
		      annotation__apply(&options->annotation, profile, view, paths, can_embed,
					error);
	debug_dirs__exit(&paths.debug_dirs);
	return err;
}

struct remark {
	string_id file, text; /* of a line that is embedded, the text is 0 */
	function_id first; /* this and the rest are not in the key */
	u32 nr;
};

struct remarks {
	TABLE(struct remark);
};

static void count(struct remarks *remarks, struct remark key)
{
	int id = table__intern(remarks, &key, offsetof(struct remark, first));

	if (id >= 0)
		remarks->at[id].nr++;
}

void annotation__report(const struct profile *profile)
{
	struct remarks remarks = {};
	u32 nr_lost = 0;
	struct remark lost = {};

	array__for_each(line, &profile->source_lines)
		count(&remarks,
		      (struct remark){ line->file, .text = line->number ? 0 : line->text });
	array__for_each(listing, &profile->listings) {
		if (listing->remark)
			count(&remarks,
			      (struct remark){ .text = listing->remark, listing->function });
	}
	array__for_each(remark, &remarks) {
		const char *file = profile__text(profile, remark->file);
		const char *text = profile__text(profile, remark->text);
		const char *name =
			profile__text(profile, profile->functions.at[remark->first].name);
		struct remark embedded = { .file = remark->file };

		if (!remark->file && remark->nr > 1)
			message("%s and %u more: %s", name, remark->nr - 1, text);
		else if (!remark->file)
			message("%s: %s", name, text);
		else if (!remark->text)
			message("embedded lines of %s", file);
		else if (table__find(&remarks, &embedded, offsetof(struct remark, first)) >= 0)
			message("%s %s", file, text);
		else if (!nr_lost++)
			lost = *remark;
	}
	if (nr_lost)
		message("no source from %u file%s: %s %s. If it has moved, give --source-map",
			nr_lost, nr_lost > 1 ? "s" : "", profile__text(profile, lost.file),
			profile__text(profile, lost.text));
	table__exit(&remarks);
}
