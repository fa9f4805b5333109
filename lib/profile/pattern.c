// SPDX-License-Identifier: GPL-2.0-only
#include "profile/pattern.h"

#include <ctype.h>
#include <stdio.h>

#include "base/outbuf.h"

#define NR_GROUPS 10

/*
 * Whether @pattern starts with .* or .+, bare or in a plain group that is not repeated or referred
 * to. If such a pattern matches anywhere, its best match begins at the start of the name.
 */
static bool starts_with_wildcard(const char *pattern)
{
	bool in_group = *pattern == '(';
	const char *at = pattern + in_group;

	if (at[0] != '.' || (at[1] != '*' && at[1] != '+') || at[2] == '{')
		return false;
	if (!in_group)
		return true;
	at += strcspn(at, "()|[\\");
	return at[0] == ')' && !strspn(at + 1, "*?{") && !strstr(at, "\\1");
}

int pattern__compile(regex_t *regex, const char *option, const char *pattern, int flags,
		     struct error *error)
{
	char *anchored, reason[128];

	/* Without the ^, a name that does not match is scanned again from each of its characters.
	 */
	if (asprintf(&anchored, "%s%s", starts_with_wildcard(pattern) ? "^" : "", pattern) < 0)
		return -ENOMEM;

	int code = regcomp(regex, anchored, REG_EXTENDED | flags);

	free(anchored);
	if (!code)
		return 0;
	regerror(code, regex, reason, sizeof(reason));
	return error__set(error, -EINVAL, "--%s: bad pattern '%s': %s", option, pattern, reason);
}

static void put_replacement(const char *text, const char *name, const regmatch_t *groups,
			    struct outbuf *out)
{
	for (; *text; text++) {
		if (*text == '\\' && isdigit((u8)text[1])) {
			const regmatch_t *group = &groups[*++text - '0'];

			if (group->rm_so >= 0)
				outbuf__write(out, name + group->rm_so,
					      group->rm_eo - group->rm_so);
		} else {
			text += text[0] == '\\' && text[1] == '\\';
			outbuf__putc(out, *text);
		}
	}
}

/* Returns whether anything matched. */
static bool substitute(const regex_t *regex, const char *text, const char *name, struct outbuf *out)
{
	regoff_t length = (regoff_t)strlen(name), copied = 0;
	regmatch_t groups[NR_GROUPS];
	bool matched = false;

	for (regoff_t from = 0; from <= length;) {
		groups[0] = (regmatch_t){ from, length };
		if (regexec(regex, name, NR_GROUPS, groups, REG_STARTEND))
			break;
		/* As in sed, an empty match right after another is none. */
		if (!matched || groups[0].rm_eo > copied) {
			outbuf__write(out, name + copied, groups[0].rm_so - copied);
			put_replacement(text, name, groups, out);
			copied = groups[0].rm_eo;
			matched = true;
		}
		from = groups[0].rm_eo + (groups[0].rm_so == groups[0].rm_eo);
	}
	if (matched)
		outbuf__puts(out, name + copied);
	return matched;
}

static int rename_functions(const regex_t *regex, const char *text, struct profile *profile)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (function_id id = 1; id < profile->functions.nr; id++) {
		struct function *function = &profile->functions.at[id];

		name.length = 0;
		if (!substitute(regex, text, profile__text(profile, function->name), &name))
			continue;

		int renamed = outbuf__string(&name) ? profile__string(profile, name.data) : -ENOMEM;

		if (renamed < 0)
			return renamed;
		function->name = renamed;
		/* The flag keeps an empty name apart from function 0. */
		function->flags |= renamed ? 0 : FUNCTION_UNNAMED;
	}
	table__unhash(&profile->functions);
	return 0;
}

static int check_groups(const regex_t *regex, const char *text, struct error *error)
{
	for (const char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
		if (isdigit((u8)at[1]) && (size_t)(at[1] - '0') > regex->re_nsub)
			return error__set(error, -EINVAL, "--rename: the pattern has no group \\%c",
					  at[1]);
	}
	return 0;
}

int pattern__rename(const char *rule, struct profile *profile, struct error *error)
{
	const char *equals = strrchr(rule, '=');

	if (!equals || equals == rule)
		return error__set(error, -EINVAL, "--rename takes RE=TEXT, not '%s'", rule);

	char *pattern = strndup(rule, equals - rule);
	regex_t regex;
	int err = pattern ? pattern__compile(&regex, "rename", pattern, 0, error) : -ENOMEM;

	free(pattern);
	if (err)
		return err;
	err = check_groups(&regex, equals + 1, error);
	if (!err && profile)
		err = rename_functions(&regex, equals + 1, profile);
	regfree(&regex);
	return err;
}
