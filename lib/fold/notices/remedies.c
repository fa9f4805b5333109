// SPDX-License-Identifier: GPL-2.0-only
#include "fold/notices/remedies.h"

#include <fnmatch.h>

#include "base/outbuf.h"

enum circumstance {
	ANY,
	RUST,
	JIT,
	JAVA,
	NODE,
	DOTNET,
	WRAPPED_RING
};

#define JAVA_MAP "java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
#define NODE_MAP "node --perf-basic-prof"
#define KEEP_MAPPINGS \
	"The ring has overwritten the records of what was mapped. In place of --overwrite, record with: perf record -e dummy/no-overwrite/ -e cpu-clock/overwrite/"

/* The first that fits is taken. Each flaw ends with one for any circumstance. */
static const struct remedy {
	enum image_flaw flaw;
	enum circumstance circumstance;
	const char *text;
} remedies[] = {
	{ CHANGED, ANY, "Bring the recorded one with perf archive or --symfs, or record again" },
	{ REWRITTEN, ANY, "Replace files with mv or install rather than cp, and run again" },
	{ TOO_LARGE, ANY,
	  "If you trust it, unpack it or its debug file (eu-elfcompress -t none), and renew any cached copy (perf buildid-cache -u)" },
	{ REFUSED_CFI, ANY,
	  "Build it with -fno-omit-frame-pointer, or unpack a .debug_frame that you trust: eu-elfcompress -t none" },
	{ SAME_PATH, ANY, "Record with: perf record --buildid-mmap" },
	{ NO_FRAME_POINTERS, JAVA, "Start it with: java -XX:+PreserveFramePointer" },
	{ NO_FRAME_POINTERS, JIT,
	  "Have the runtime keep them, as with java -XX:+PreserveFramePointer" },
	{ NO_FRAME_POINTERS, RUST,
	  "Build with RUSTFLAGS=-Cforce-frame-pointers=yes, or record with: perf record --call-graph dwarf" },
	{ NO_FRAME_POINTERS, ANY,
	  "Build with -fno-omit-frame-pointer, or record with: perf record --call-graph dwarf" },
	{ NO_SYMBOLS, WRAPPED_RING, KEEP_MAPPINGS },
	{ NO_SYMBOLS, RUST,
	  "Build with: CARGO_PROFILE_RELEASE_DEBUG=true CARGO_PROFILE_RELEASE_STRIP=false cargo build --release" },
	{ NO_SYMBOLS, ANY,
	  "Install its debug package, set DEBUGINFOD_URLS, name its debug file with --debug-dir, or bring the files with perf archive or --symfs" },
	{ NO_JIT_MAP, JAVA,
	  "While it runs, have it written with: jcmd PID Compiler.perfmap. Or start it with: " JAVA_MAP },
	{ NO_JIT_MAP, NODE,
	  "A running Node.js cannot be asked for it. Start it with: " NODE_MAP
	  " --interpreted-frames-native-stack" },
	{ NO_JIT_MAP, DOTNET, "Start it with DOTNET_PerfMapEnabled=1" },
	{ NO_JIT_MAP, ANY,
	  "Have the runtime write it: " NODE_MAP ", " JAVA_MAP ", python -X perf" },
	{ FOREIGN_JIT_MAP, ANY, "Have that file removed, and start the program again" },
	{ REUSED_JIT_CODE, ANY,
	  "Have the runtime write a jitdump too, as with node --perf-prof, and record with: perf record -k mono" },
	{ NO_PYTHON_NAMES, ANY,
	  "Python before 3.12, or one that is running, cannot be asked for names. Start 3.12 or later with: perf flame -- python3 -X perf" },
	{ NO_KERNEL_SYMBOLS, ANY,
	  "Record and read as root or with the sysctl kernel.kptr_restrict=0, or give perf --kallsyms or --vmlinux" },
	{ NO_DEBUG_INFO, RUST,
	  "Build with: CARGO_PROFILE_RELEASE_DEBUG=true CARGO_PROFILE_RELEASE_STRIP=false cargo build --release" },
	{ NO_DEBUG_INFO, ANY,
	  "Build with -g, install its debug package, set DEBUGINFOD_URLS, or name its debug file with --debug-dir" },
	{ NO_DEBUG_FILE, ANY,
	  "Install its debug package, set DEBUGINFOD_URLS, or name that file with --debug-dir" },
	{ NO_SPLIT_UNIT, ANY,
	  "Put that file beside the program, or name its folder with --debug-dir" },
};

/* A JIT's code does not say whose it is, but its runtime's files are in some stack too. */
static enum circumstance runtime_of(const struct profile *profile)
{
	static const char *const files[] = {
		[JAVA] = "*/libjvm.so",
		[NODE] = "*/@(node|nodejs|libnode.so*)",
		[DOTNET] = "*/libcoreclr.so",
	};
	enum circumstance found = JIT;

	array__for_each(image, &profile->images) {
		for (enum circumstance runtime = JAVA; runtime <= DOTNET; runtime++) {
			if (fnmatch(files[runtime], profile__text(profile, image->path),
				    FNM_EXTMATCH))
				continue;
			if (found != JIT && found != runtime)
				return JIT;
			found = runtime;
		}
	}
	return found;
}

static enum circumstance circumstance_of(const struct notice_input *input, image_id image)
{
	if (!image && input->tally->callchain->attr.write_backward)
		return WRAPPED_RING;
	if (input->profile->images.at[image].kind == IMAGE_JIT)
		return runtime_of(input->profile);
	return symbolizer__language(input->symbolizer, image) == LANGUAGE_RUST ? RUST : ANY;
}

const char *remedy__for_image(const struct notice_input *input, enum image_flaw flaw,
			      image_id image)
{
	enum circumstance circumstance = circumstance_of(input, image);
	const struct remedy *remedy = remedies;

	while (remedy->flaw != flaw ||
	       (remedy->circumstance != ANY && remedy->circumstance != circumstance))
		remedy++;
	return remedy->text;
}

/* Recent kernels refuse an ordinary user a chain that could hold kernel frames. */
int notices__fit_remedies(const struct notice_input *input)
{
	static const char command[] = "perf record ";
	const struct callchain_param *callchain = input->tally->callchain;
	struct profile *profile = input->profile;

	if (!callchain->attr.exclude_kernel ||
	    (callchain->method != METHOD_NONE && !callchain->attr.exclude_callchain_kernel))
		return 0;
	array__for_each(notice, &profile->notices) {
		struct outbuf fitted CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
		const char *remedy = profile__text(profile, notice->remedy);
		const char *options = strstr(remedy, command);

		if (!options || (!strstr(options, "--call-graph") && !strstr(options, " -g")))
			continue;
		options += strlen(command);
		outbuf__printf(&fitted, "%.*s--user-callchains %s", (int)(options - remedy), remedy,
			       options);

		int id = outbuf__string(&fitted) ? profile__string(profile, fitted.data) : -ENOMEM;

		if (id < 0)
			return id;
		notice->remedy = id;
	}
	return 0;
}
