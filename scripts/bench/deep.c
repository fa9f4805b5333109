// SPDX-License-Identifier: GPL-2.0-only
/*
 * deep SECONDS [REQUESTS]: serves requests of 1024 kinds, each through its own 40 calls,
 * until it has had that much CPU time and served that many.
 * The paths share their outer frames and fork at every fourth call.
 */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

enum {
	DEPTH = 40,
	KINDS = 1 << (DEPTH / 4),
	NR_STAGES = 16,
};

typedef uint64_t stage_fn(unsigned int kind, unsigned int level);
static stage_fn *const stages[NR_STAGES];
static volatile uint64_t sink;

static inline __attribute__((always_inline)) uint64_t mix(uint64_t x)
{
	x *= 0x9e3779b97f4a7c15;
	return x ^ x >> 29;
}

static inline __attribute__((always_inline)) uint64_t dispatch(unsigned int kind,
							       unsigned int level)
{
	uint64_t x = kind;

	if (level < DEPTH) {
		uint64_t branch = kind >> (DEPTH - 1 - level) / 4;

		return stages[mix(mix(branch * DEPTH + level)) % NR_STAGES](kind, level + 1);
	}
	for (int i = 0; i < 100000; i++)
		x = mix(x + 1);
	return x;
}

/* clang-format off */
#define STAGES(X) \
	X(accept_peer) X(read_header) X(check_access) X(route_request) X(parse_query) \
	X(plan_query) X(open_cursor) X(lock_range) X(scan_index) X(fetch_page) X(decode_row) \
	X(apply_filter) X(join_rows) X(sort_rows) X(encode_reply) X(write_reply)
/* clang-format on */

/* The sum keeps each call from being a jump, and each function from being merged. */
#define DEFINE(name)                                                \
	static uint64_t name(unsigned int kind, unsigned int level) \
	{                                                           \
		return dispatch(kind, level) + __COUNTER__ + 1;     \
	}
#define LIST(name) name,

STAGES(DEFINE)
static stage_fn *const stages[NR_STAGES] = { STAGES(LIST) };

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
	uint64_t requests = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;

	for (uint64_t i = 0; i < requests || i % 16 || (double)clock() < seconds * CLOCKS_PER_SEC;
	     i++)
		sink = dispatch(mix(mix(i)) % KINDS, 0);
	return 0;
}
