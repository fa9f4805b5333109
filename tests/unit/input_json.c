// SPDX-License-Identifier: GPL-2.0-only
/* V8's and speedscope's JSON. */
#include "input_helpers.h"

/* Reads @text with each ' as a ". */
static int read_json(const char *text)
{
	struct outbuf json = repeated(text, "", 0, "");

	for (size_t i = 0; i < json.length; i++) {
		if (json.data[i] == '\'')
			json.data[i] = '"';
	}
	return read_file(&json, NULL);
}

#define ASSERT_JSON(text, option, expected) \
	CU_ASSERT(!read_json(text) && folds_to(option, expected))
#define ASSERT_DAMAGED(text, words) CU_ASSERT(read_json(text) < 0 && strstr(error.message, words))

#define NODES                                                                                                  \
	"'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[7]},"                              \
	"{'id':3,'hitCount':2,'callFrame':{'functionName':'f\\u00e9','url':'file:///a/b.js','lineNumber':4}}," \
	"{'callFrame':{'functionName':'','url':'b.js','lineNumber':0},'id':7,'hitCount':1,'children':[3]}]"

TEST(a_v8_sample_lasts_until_the_next)
{
	ASSERT_JSON("{" NODES
		    ",'startTime':100,'endTime':200,'samples':[3,3,7],'timeDeltas':[10,50,-20]}",
		    "-q", "(anonymous) b.js:1 20000\n(anonymous) b.js:1;f\303\251 70000\n");
	CU_ASSERT(profile.timeline.entries.nr == 3 &&
		  profile.timeline.entries.at[1].time == 140000);
	ASSERT_JSON("\357\273\277// mine\r\n {" NODES ",'startTime':0,'endTime':3}\r\n",
		    "--srcline",
		    "(anonymous) b.js:1 1000\n(anonymous) b.js:1;f\303\251:b.js:5 2000\n");
}

TEST(a_damaged_v8_profile_is_refused)
{
	ASSERT_DAMAGED("{" NODES ",'samples':[3],'timeDeltas':[1", "cut short");
	ASSERT_DAMAGED("{" NODES ",'samples':[3,3],'timeDeltas':[1]}", "differ in number");
	ASSERT_DAMAGED("{" NODES ",'samples':[4],'timeDeltas':[1]}", "a node that it lacks");
	ASSERT_DAMAGED("{" NODES ",'samples':[-1],'timeDeltas':[1]}",
		       "'samples' has a wrong value");
	ASSERT_DAMAGED("{" NODES "}{" NODES "}", "trailing garbage");
	ASSERT_DAMAGED("{'nodes':[{'id':1,'parent':2,'hitCount':1},{'id':2,'parent':1}]}",
		       "own ancestor");
	ASSERT_DAMAGED("{'nodes':[{'id':1},{'id':1}]}", "one id");

	struct outbuf deep = repeated("{\"nodes\":[],\"x\":", "[", 100000, "");

	CU_ASSERT(read_file(&deep, NULL) == -EFBIG && strstr(error.message, "limit of 256"));
}

#define FRAMES "'shared':{'frames':[{'name':'a','file':null},{'name':'b','file':'/x.py','line':3}]}"
#define EVENT(type, frame, at) "{'type':'" type "','frame':" #frame ",'at':" #at "}"

TEST(speedscope_has_samples_or_events)
{
	ASSERT_JSON(
		"{'profiles':[{'weights':[0.5,2,1e-1],'samples':[[0,1],[0],[0,1]],'unit':'none','name':'x'}]," FRAMES
		"}",
		"--srcline", "a 2\na;b:x.py:3 0.6\n");
	ASSERT_JSON(
		"{" FRAMES
		",'profiles':[{'name':'one','unit':'milliseconds','events':[" EVENT("O", 0, 1) "," EVENT(
			"O", 1,
			1) "," EVENT("C", 1,
				     2.5) "," EVENT("C", 0,
						    3) "," EVENT("O", 0,
								 9) "," EVENT("C", 0,
									      10) "]},"
										  "{'name':'two','unit':'seconds','startValue':1,'samples':[[1]],'weights':[0.01]}]}",
		"-q", "one;a 1500000\none;a;b 1500000\ntwo;b 10000000\n");
	CU_ASSERT_FATAL(profile.timeline.entries.nr == 4);
	CU_ASSERT(profile.timeline.entries.at[2].time == 9000000 &&
		  profile.timeline.entries.at[3].time == 1000000000);
}

TEST(a_damaged_speedscope_profile_is_refused)
{
	ASSERT_DAMAGED("{" FRAMES ",'profiles':[{'samples':[[2]],'weights':[1]}]}",
		       "a frame that it lacks");
	ASSERT_DAMAGED("{" FRAMES ",'profiles':[{'samples':[[0]],'weights':[]}]}",
		       "differ in number");
	ASSERT_DAMAGED("{" FRAMES ",'profiles':[{'samples':[[0]],'weights':[-1]}]}", "negative");
	ASSERT_DAMAGED("{" FRAMES ",'profiles':[{'samples':[[0],[1]],'weights':[1e19,1e19]}]}",
		       "2^64");
	ASSERT_DAMAGED("{" FRAMES ",'profiles':[{'events':[" EVENT("O", 0, 1) "]}]}",
		       "never closed");
	ASSERT_DAMAGED("{" FRAMES
		       ",'profiles':[{'events':[" EVENT("O", 0, 1) "," EVENT("C", 1, 2) "]}]}",
		       "not the innermost");
	ASSERT_DAMAGED("{" FRAMES
		       ",'profiles':[{'events':[" EVENT("O", 0, 2) "," EVENT("C", 0, 1) "]}]}",
		       "out of order");
}

TEST(other_json_is_named_and_braces_alone_are_no_json)
{
	ASSERT_DAMAGED("[{'name':'Profile','ph':'P','args':{'nodes':[]}}]", "Chrome trace");
	ASSERT_DAMAGED("{\n 'name' : 'a',\n 'count' : 1\n}\n", "JSON, but neither");
	ASSERT_JSON(
		"{'shared':{'frames':[{'name':'meta'}]},'profiles':[{'samples':[[0]],'weights':[1]}]}",
		"-q", "meta 1\n");
	ASSERT_READS("{closure};a 1\n", "-q", "{closure};a 1\n");
}
