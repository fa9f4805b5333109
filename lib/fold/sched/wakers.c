// SPDX-License-Identifier: GPL-2.0-only
#include "fold/sched/wakers.h"

#include "profile/rebuild.h"

/* Of a tracepoint's common_flags: in a hard interrupt, a soft one, or an NMI. */
#define FLAGS_INTERRUPT (0x08 | 0x10 | 0x40)

/* What a function of the kernel tells of the frames that it has called. */
enum role {
	ROLE_UNKNOWN,
	ROLE_NONE,
	ROLE_INTERRUPT,
	ROLE_SOFTIRQ, /* an interrupt's work, which a thread may run too */
	ROLE_THREAD, /* a thread's own, on its way back from an interrupt */
};

static const struct {
	const char *prefix;
	enum role role;
} landmarks[] = {
	{ "asm_sysvec_", ROLE_INTERRUPT },	{ "asm_common_interrupt", ROLE_INTERRUPT },
	{ "el1h_64_irq_handler", ROLE_NONE },	{ "el0t_64_irq_handler", ROLE_NONE },
	{ "el1h_64_irq", ROLE_INTERRUPT },	{ "el0t_64_irq", ROLE_INTERRUPT },
	{ "handle_riscv_irq", ROLE_INTERRUPT }, { "handle_softirqs", ROLE_SOFTIRQ },
	{ "__do_softirq", ROLE_SOFTIRQ },	{ "__softirqentry_text_start", ROLE_SOFTIRQ },
	{ "get_signal", ROLE_THREAD },		{ "task_work_run", ROLE_THREAD },
};

void wakers__init(struct wakers *wakers, struct machine *machine, struct stacks *stacks)
{
	*wakers = (struct wakers){ .machine = machine, .stacks = stacks };
}

void wakers__exit(struct wakers *wakers)
{
	table__exit(&wakers->addresses);
	table__exit(&wakers->names);
}

static enum role role_of(const char *symbol)
{
	for (size_t i = 0; symbol && i < ARRAY_SIZE(landmarks); i++) {
		if (!strncmp(symbol, landmarks[i].prefix, strlen(landmarks[i].prefix)))
			return landmarks[i].role;
	}
	return ROLE_NONE;
}

/* Returns the role of the code at @address, or -ENOMEM. */
static int find_role(struct wakers *wakers, u64 address)
{
	const struct resolver *resolver = wakers->machine->resolver;
	struct kernel_address key = { .address = address };
	int id = table__intern(&wakers->addresses, &key, sizeof(address));

	if (id < 0)
		return id;
	if (wakers->addresses.at[id].role == ROLE_UNKNOWN)
		wakers->addresses.at[id].role =
			role_of(resolver->resolve(resolver->state, address).symbol);
	return (int)wakers->addresses.at[id].role;
}

/* How many entries of the chain lead up to an interrupt's entry; 0 if none do. Or -ENOMEM. */
static int find_interrupt(struct wakers *wakers, const struct sample *sample)
{
	int length = 0;

	if (!sample->nr_chain || sample->chain[0] != (u64)PERF_CONTEXT_KERNEL)
		return 0;
	for (u32 i = 1; i < sample->nr_chain && sample->chain[i] < (u64)PERF_CONTEXT_MAX; i++) {
		int role = find_role(wakers, sample->chain[i] - (i > 1));

		if (role < 0)
			return role;
		if (role == ROLE_INTERRUPT || role == ROLE_SOFTIRQ)
			length = (int)i + 1;
		if (role == ROLE_INTERRUPT || role == ROLE_THREAD)
			break;
	}
	return length;
}

static int add_name(struct profile *profile, const char *name, u64 offset, u32 flags)
{
	int image = profile__image(profile, "", "", IMAGE_OFF_CPU, 0);
	int function = image < 0 ? image : profile__function(profile, name, image, FUNCTION_WAKER);
	int frame = function < 0 ? function :
				   profile__frame(profile, (struct frame){ .function = function });

	return frame < 0 ?
		       frame :
		       profile__location(profile, (struct location){ offset, image, frame, flags });
}

int wakers__marker(struct profile *profile, const char *name)
{
	return add_name(profile, name, 0, 0);
}

static int name_thread(struct wakers *wakers, thread_id id)
{
	struct profile *profile = wakers->stacks->profile;
	struct waker_name key = { .thread = profile->threads.at[id] };
	int row = table__intern(&wakers->names, &key, sizeof(key.thread));

	if (row < 0)
		return row;
	if (!wakers->names.at[row].location) {
		int location = add_name(profile, profile__text(profile, key.thread.name),
					(u64)(u32)key.thread.pid << 32 | (u32)key.thread.tid,
					LOCATION_THREAD);

		if (location < 0)
			return location;
		wakers->names.at[row].location = location;
	}
	return (int)wakers->names.at[row].location;
}

static int name_interrupt(struct wakers *wakers)
{
	int location =
		(int)wakers->interrupt ?: wakers__marker(wakers->stacks->profile, "[interrupt]");

	if (location > 0)
		wakers->interrupt = location;
	return location;
}

/* The stack of the first @length entries. What was interrupted has no part in the wake-up. */
static int read_interrupt(struct wakers *wakers, struct sample_context context, int length)
{
	static const struct callchain_param chain_alone = { .method = METHOD_CHAIN };
	struct sample cut = *context.sample;
	enum stack_flaw flaw;

	cut.nr_chain = length;
	context.sample = &cut;
	return length ? stacks__read(wakers->stacks, &chain_alone, &context, &flaw) : 0;
}

int wakers__read(struct wakers *wakers, const struct evsel *evsel, const struct sample *sample,
		 bool in_step, struct waker *waker)
{
	int length = find_interrupt(wakers, sample), stack, name;
	struct sample_context context;
	enum stack_flaw flaw;

	if (length < 0 || machine__resolve(wakers->machine, sample, in_step, &context))
		return -ENOMEM;
	if (length || field__number(evsel->common_flags, sample, NULL) & FLAGS_INTERRUPT) {
		stack = read_interrupt(wakers, context, length);
		name = name_interrupt(wakers);
	} else {
		stack = stacks__read(wakers->stacks, &evsel->callchain, &context, &flaw);
		name = name_thread(wakers, context.thread);
	}
	*waker = (struct waker){ stack, name };
	return stack < 0 || name < 0 ? -ENOMEM : 0;
}

/* A location of a waker's that has @frame alone, and is at @place. Returns its id or -ENOMEM. */
static int mirror_frame(struct profile *profile, struct location place, struct frame frame)
{
	struct function function = profile->functions.at[frame.function];
	const char *path = profile__text(profile, profile->images.at[function.image].path);
	int image = profile__image(profile, path, "", IMAGE_OFF_CPU, 0);
	int id = image < 0 ? image :
			     profile__function(profile, profile__text(profile, function.name),
					       image, function.flags | FUNCTION_WAKER);

	if (id >= 0)
		id = profile__frame(profile,
				    (struct frame){ 0, id, frame.file, frame.line, frame.inlined });
	if (id < 0)
		return id;
	return profile__location(profile,
				 (struct location){ place.offset, image, id, place.flags });
}

/* @stack, and above it the frames of @location from the innermost out. Or -ENOMEM. */
static int mirror_location(struct profile *profile, int stack, location_id location)
{
	struct location place = profile->locations.at[location];

	for (frame_id at = place.frame; at && stack >= 0; at = profile->frames.at[at].outer) {
		int mirrored = mirror_frame(profile, place, profile->frames.at[at]);

		stack = mirrored < 0 ? mirrored : profile__stack(profile, stack, mirrored);
	}
	return stack;
}

int wakers__finish(struct profile *profile)
{
	u32 nr = profile->stacks.nr;
	int *mirrored = calloc(nr, sizeof(*mirrored)); /* 0 for the stacks of sleepers */
	int err = mirrored ? 0 : -ENOMEM;

	for (stack_id id = 1; id < nr && !err; id++) {
		struct stack stack = profile->stacks.at[id];
		image_id image = profile->locations.at[stack.location].image;

		if (mirrored[stack.parent])
			mirrored[id] =
				mirror_location(profile, mirrored[stack.parent], stack.location);
		else if (profile->images.at[image].kind == IMAGE_OFF_CPU)
			mirrored[id] = (int)id;
		err = mirrored[id] < 0 ? mirrored[id] : 0;
	}
	for (u32 i = 0; i < profile->totals.nr && !err; i++) {
		struct total *total = &profile->totals.at[i];

		total->stack = (stack_id)mirrored[total->stack] ?: total->stack;
	}
	free(mirrored);
	return err ?: profile__rebuild(profile);
}
