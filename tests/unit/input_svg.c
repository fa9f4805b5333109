// SPDX-License-Identifier: GPL-2.0-only
/* The pictures of tools that the end-to-end tests cannot run. */
#include "input_helpers.h"

#define OLD(title, x, y, width)                                                           \
	"<rect x='" #x "' y='" #y "' width='" #width "' onmouseover=\"s('" title "')\"/>" \
	"<text x='1' onmouseover=\"s('" title "')\">..</text>\n"

#define INFERNO(title, x, y, width)                                                         \
	"<g><title>" title "</title><rect x='0.0000%' y='" #y "' width='0.0000%' fg:x='" #x \
	"' fg:w='" #width "'/></g>"

TEST(an_old_picture_has_its_titles_in_handlers)
{
	ASSERT_READS(
		"\n<?xml version='1.0'?><svg><rect x='0' y='0' width='120'/><text>Flame Graph</text>" OLD(
			"b&lt;T&gt; (3 samples, 30.00%)", 70.0, 20,
			30.0) OLD("all samples (10 samples, 100%)", 10.0, 52, 100.0)
			OLD("thin (0 samples, 0.00%)", 70.0, 20, 0.0)
				OLD("a (6 samples, 60.00%)", 10.0, 36, 60.0)
					OLD("all (4 samples, 40.00%)", 70.0, 36, 40.0) "</svg>\n",
		"-q", "a 6\nall 1\nall;b<T> 3\n");
	CU_ASSERT(has_notice("picture"));
}

TEST(inferno_has_exact_places)
{
	ASSERT_READS("<svg xmlns:fg='x'><svg id='frames'>" INFERNO("f (a.py:1) (1 samples, 0.00%)",
								   1, 32, 1)
			     INFERNO("a (1 samples, 0.00%)", 0, 16, 1)
				     INFERNO("b (9,999,999 samples, 100.00%)", 1, 16, 9999999)
					     INFERNO("all (10,000,000 samples, 100%)", 0, 0,
						     10000000) "</svg>\n</svg>",
		     "-q", "a 1\nb 9999998\nb;f (a.py:1) 1\n");
}

#define ROOT "<svg>" INFERNO("all (10 samples, 100%)", 0, 48, 10)

TEST(a_picture_that_makes_no_sense_is_refused)
{
	ASSERT_REFUSES(ROOT INFERNO("a (5 samples, 50%)", 0, 32, 5)
			       INFERNO("b (2 samples, 20%)", 6, 16, 2) "</svg>",
		       "do not fit");
	ASSERT_REFUSES(ROOT INFERNO("a (50 samples, 50%)", 0, 32, 5) "</svg>", "do not fit");
	ASSERT_REFUSES(ROOT INFERNO("my own title", 0, 32, 5) "</svg>", "lack their counts");
	ASSERT_REFUSES("<svg>" INFERNO("a (5 samples, 50%)", 0, 32, 5) "</svg>", "root frame");
	ASSERT_REFUSES("<!DOCTYPE html>\n<html lang='en'><br>", "web page");

	struct outbuf deep = repeated("<svg>", "<g>", 100000, "");

	CU_ASSERT(read_file(&deep, NULL) == -EFBIG && strstr(error.message, "limit of 256"));
}
