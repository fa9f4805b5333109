// SPDX-License-Identifier: GPL-2.0-only
/* The test program is its own image. */
#include <dirent.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "elf/build_id.h"
#include "elf/sections.h"
#include "symbols/symbolizer.h"
#include "symbols/work_pool.h"
#include "test.h"

struct run {
	struct search_paths paths;
	struct profile profile;
	struct symbolizer *symbolizer;
	char self[PATH_MAX];
};

static void run__init(struct run *run, bool dwarf)
{
	*run = (struct run){};
	CU_ASSERT_PTR_NOT_NULL_FATAL(realpath("/proc/self/exe", run->self));
	CU_ASSERT_EQUAL_FATAL(profile__init(&run->profile), 0);
	run->symbolizer = symbolizer__new(&run->paths, dwarf, dwarf);
	CU_ASSERT_PTR_NOT_NULL_FATAL(run->symbolizer);
}

static void run__exit(struct run *run)
{
	symbolizer__free(run->symbolizer);
	profile__exit(&run->profile);
}

static image_id add_image(struct run *run, const char *path, const char *id, enum image_kind kind)
{
	struct image_ref ref = { .path = path, .build_id = id, .kind = kind };
	int image = profile__image(&run->profile, path, id, kind, 0);

	CU_ASSERT_FATAL(image > 0 && !symbolizer__add_image(run->symbolizer, image, &ref));
	return image;
}

static location_id add_location(struct run *run, image_id image, u64 offset, const char *hint)
{
	struct location location = { .offset = offset, .image = image };
	int id = array__push(&run->profile.locations, location);

	CU_ASSERT_FATAL(id > 0 && (!hint || !symbolizer__hint(run->symbolizer, id, hint, 0)));
	return id;
}

static void finish(struct run *run)
{
	CU_ASSERT_EQUAL_FATAL(symbolizer__name(run->symbolizer, &run->profile), 0);
}

static const struct frame *frame_of(const struct run *run, location_id location)
{
	return &run->profile.frames.at[run->profile.locations.at[location].frame];
}

static const char *name_of(const struct run *run, const struct frame *frame)
{
	return profile__text(&run->profile, run->profile.functions.at[frame->function].name);
}

static int to_offset(struct dl_phdr_info *program, size_t size UNUSED, void *context)
{
	u64 *address = context, linked = *address - program->dlpi_addr;

	for (int i = 0; i < program->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &program->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && linked - segment->p_vaddr < segment->p_filesz)
			*address = linked - segment->p_vaddr + segment->p_offset;
	}
	return 1;
}

static __attribute__((noinline)) u64 offset_of_call(void)
{
	u64 address = (uintptr_t)__builtin_return_address(0) - 1;

	dl_iterate_phdr(to_offset, &address);
	return address;
}

static const u32 inner_line = __LINE__ + 3;
static inline __attribute__((always_inline)) void inner(volatile u64 *offset)
{
	*offset = offset_of_call();
}

static const u32 outer_line = __LINE__ + 5;
static __attribute__((noinline)) u64 outer(void)
{
	volatile u64 offset;

	inner(&offset);
	return offset;
}

static bool is_built_with_dwarf(const struct run *run)
{
	struct elf_file file CLEANUP(elf_file__close) = {};

	return !elf_file__open(&file, run->self) && elf__has_dwarf(file.elf);
}

TEST(an_address_gets_its_inlined_frames_and_their_lines)
{
	struct run run CLEANUP(run__exit);

	run__init(&run, true);

	image_id image = add_image(&run, run.self, "", IMAGE_USER);
	location_id location = add_location(&run, image, outer(), "not_this");

	finish(&run);
	if (!is_built_with_dwarf(&run)) {
		test__skip("built without -g");
		CU_ASSERT_EQUAL(symbolizer__image_state(run.symbolizer, image),
				IMAGE_NO_DEBUG_INFO);
		return;
	}

	const struct frame *leaf = frame_of(&run, location);
	const struct frame *caller = &run.profile.frames.at[leaf->outer];

	CU_ASSERT_EQUAL(symbolizer__image_state(run.symbolizer, image), IMAGE_HAS_DEBUG_INFO);
	CU_ASSERT_STRING_EQUAL(name_of(&run, leaf), "inner");
	CU_ASSERT(leaf->inlined && leaf->line == inner_line);
	CU_ASSERT_PTR_NOT_NULL(strstr(profile__text(&run.profile, leaf->file), __FILE__));
	CU_ASSERT_STRING_EQUAL(name_of(&run, caller), "outer");
	CU_ASSERT(!caller->inlined && !caller->outer && caller->line == outer_line);
}

TEST(without_dwarf_an_address_gets_its_symbol_alone)
{
	struct run run CLEANUP(run__exit);

	run__init(&run, false);

	image_id image = add_image(&run, run.self, "", IMAGE_USER);
	location_id location = add_location(&run, image, outer(), NULL);

	finish(&run);
	CU_ASSERT_STRING_EQUAL(name_of(&run, frame_of(&run, location)), "outer");
	CU_ASSERT(!frame_of(&run, location)->outer && !frame_of(&run, location)->line);
}

static void trampoline(void) __asm__("__kernel_rt_sigreturn");
static void trampoline(void)
{
}

TEST(only_a_return_address_is_moved_on_to_a_trampoline)
{
	struct run run CLEANUP(run__exit);
	u64 offset = (uintptr_t)trampoline;

	run__init(&run, false);
	dl_iterate_phdr(to_offset, &offset);

	image_id image = add_image(&run, run.self, "", IMAGE_USER);
	location_id sampled = add_location(&run, image, offset - 1, NULL);
	location_id returned = add_location(&run, image, offset - 1, NULL);

	run.profile.locations.at[returned].flags = LOCATION_RETURN;
	finish(&run);
	CU_ASSERT_STRING_EQUAL(name_of(&run, frame_of(&run, returned)), "__kernel_rt_sigreturn");
	CU_ASSERT_STRING_NOT_EQUAL(name_of(&run, frame_of(&run, sampled)), "__kernel_rt_sigreturn");
}

TEST(code_without_a_file_is_named_by_its_hint_or_its_image)
{
	struct run run CLEANUP(run__exit);

	run__init(&run, true);

	image_id gone = add_image(&run, "/nowhere/libx.so", "", IMAGE_USER);
	image_id changed = add_image(&run, run.self, "0123456789abcdef", IMAGE_USER);
	image_id jit = add_image(&run, "/nowhere/perf-1.map", "", IMAGE_JIT);
	image_id module = add_image(&run, "[xfs]", "", IMAGE_KERNEL);
	const struct {
		image_id image;
		const char *hint, *name;
	} cases[] = {
		{ gone, "_ZN1a1bEv", "a::b" },	  { gone, NULL, "[libx.so]" },
		{ changed, "old", "old" },	  { jit, "_ZN1a1bEv", "_ZN1a1bEv" },
		{ module, "xfs_log", "xfs_log" }, { module, NULL, "[xfs]" },
		{ 0, NULL, "[unknown]" },
	};

	for (u32 i = 0; i < ARRAY_SIZE(cases); i++)
		add_location(&run, cases[i].image, outer(), cases[i].hint);
	finish(&run);
	for (u32 i = 0; i < ARRAY_SIZE(cases); i++)
		CU_ASSERT_STRING_EQUAL(name_of(&run, frame_of(&run, i + 1)), cases[i].name);
	CU_ASSERT_EQUAL(symbolizer__image_state(run.symbolizer, gone), IMAGE_NOT_FOUND);
	CU_ASSERT_EQUAL(symbolizer__image_state(run.symbolizer, changed), IMAGE_CHANGED);
}

static int count_descriptors(void)
{
	DIR *dir = opendir("/proc/self/fd");
	int nr = 0;

	while (dir && readdir(dir))
		nr++;
	if (dir)
		closedir(dir);
	return nr;
}

static void resolve_many(struct run *run)
{
	char path[2 * PATH_MAX];

	run__init(run, true);
	/* To the profile, each spelling is an image of its own. */
	for (int i = 1; i <= 12; i++) {
		snprintf(path, sizeof(path), "%.*s%s", i, "////////////", run->self);

		image_id image = add_image(run, path, "", IMAGE_USER);

		for (u64 seed = i, nr = 0; nr < 200; nr++)
			add_location(run, image, test__random(&seed, 4 * outer()), NULL);
	}
	finish(run);
}

TEST(many_images_hold_no_descriptor_and_get_the_same_ids_each_time)
{
	struct run first CLEANUP(run__exit), second CLEANUP(run__exit);
	const struct profile *a = &first.profile, *b = &second.profile;
	int before = count_descriptors();

	resolve_many(&first);
	resolve_many(&second);
	CU_ASSERT_EQUAL(count_descriptors(), before);
	CU_ASSERT_FATAL(a->functions.nr > 100 && a->functions.nr == b->functions.nr &&
			a->frames.nr == b->frames.nr);
	CU_ASSERT(!memcmp(a->frames.at, b->frames.at, a->frames.nr * sizeof(struct frame)));
	CU_ASSERT(!memcmp(a->functions.at, b->functions.at,
			  a->functions.nr * sizeof(struct function)));
}

TEST(only_plain_files_are_opened)
{
	char dir[] = "/tmp/flame-test-XXXXXX", fifo[64];

	CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(dir));
	snprintf(fifo, sizeof(fifo), "%s/fifo", dir);
	CU_ASSERT_EQUAL_FATAL(mkfifo(fifo, 0600), 0);
	CU_ASSERT_EQUAL(open_plain_file(fifo), -ENOENT);
	CU_ASSERT_EQUAL(open_plain_file(dir), -ENOENT);
	CU_ASSERT_EQUAL(open_plain_file("/dev/null"), -ENOENT);
	unlink(fifo);
	rmdir(dir);
}

TEST(our_own_vdso_stands_in_only_for_the_same_one)
{
	struct image_ref ref = { .path = "[vdso]", .build_id = "" };
	struct search_paths here = { .same_machine = true }, elsewhere = {};
	struct elf_file file CLEANUP(elf_file__close) = {};
	char id[BUILD_ID_TEXT_SIZE];

	CU_ASSERT_EQUAL(image_file__open(&file, &elsewhere, &ref), -ENOENT);
	if (!getauxval(AT_SYSINFO_EHDR)) {
		test__skip("this process has no vDSO");
		return;
	}
	CU_ASSERT_EQUAL_FATAL(image_file__open(&file, &here, &ref), 0);
	elf__build_id(file.elf, id);
	elf_file__close(&file);
	ref.build_id = id;
	CU_ASSERT_EQUAL(image_file__open(&file, &elsewhere, &ref), *id ? 0 : -ENOENT);
	elf_file__close(&file);
	ref.build_id = "0123456789abcdef";
	CU_ASSERT_EQUAL(image_file__open(&file, &here, &ref), -ENOENT);
}

struct probe {
	struct work task;
	pthread_t caller;
	bool ran, exposed;
};

static void run_probe(struct work *task)
{
	struct probe *probe = task__owner(task, struct probe, task);
	sigset_t blocked;

	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	probe->exposed =
		!pthread_equal(pthread_self(), probe->caller) && !sigismember(&blocked, SIGINT);
	probe->ran = true;
	usleep(100);
}

TEST(the_pool_runs_every_task_and_its_threads_take_no_signals)
{
	struct probe probes[100];
	struct work_pool pool;

	work_pool__init(&pool);
	for (size_t i = 0; i < ARRAY_SIZE(probes); i++) {
		probes[i] = (struct probe){ .task.run = run_probe, .caller = pthread_self() };
		work_pool__submit(&pool, &probes[i].task, i % 3 == 0);
	}
	work_pool__drain(&pool);
	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		CU_ASSERT(probes[i].ran && !probes[i].exposed);
	work_pool__exit(&pool);
}
