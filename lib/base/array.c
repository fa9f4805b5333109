// SPDX-License-Identifier: GPL-2.0-only
#include "base/array.h"

#include <limits.h>

#include "base/pages.h"

int array__grow(struct array *array, size_t item_size, size_t room)
{
	if (room > (size_t)INT_MAX - array->nr)
		return -ENOMEM;

	size_t cap = array->cap ? (size_t)array->cap * 2 : 16;

	if (cap < array->nr + room)
		cap = array->nr + room;
	if (cap > INT_MAX)
		cap = INT_MAX;

	void *at = reallocarray(array->at, cap, item_size);

	if (!at)
		return -ENOMEM;
	pages__prefer_huge(at, cap * item_size);
	array->at = at;
	array->cap = cap;
	return 0;
}

int array__set_size(struct array *array, size_t item_size, size_t nr)
{
	if (nr > array->nr) {
		if (array__make_room(array, item_size, nr - array->nr))
			return -ENOMEM;
		memset((char *)array->at + array->nr * item_size, 0, (nr - array->nr) * item_size);
	}
	array->nr = nr;
	return 0;
}

int array__add_all(struct array *array, size_t item_size, const struct array *more)
{
	if (array__make_room(array, item_size, more->nr))
		return -ENOMEM;
	if (more->nr)
		memcpy((char *)array->at + array->nr * item_size, more->at, more->nr * item_size);
	array->nr += more->nr;
	return 0;
}

void array__release(struct array *array)
{
	free(array->at);
	*array = (struct array){};
}
