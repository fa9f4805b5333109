// SPDX-License-Identifier: GPL-2.0-only
// Each "mark" label is in an inlined function that has a scope.
#define INLINE inline __attribute__((always_inline))
#define MARK(name) __asm__ volatile("mark_" name "_%=: nop; nop" ::: "memory")

template <class T> struct pool {
	INLINE void operator()()
	{
		MARK("template");
	}
};

namespace
{
struct parser {
	static INLINE void step()
	{
		MARK("anonymous");
	}
};

template <class T> INLINE void twice()
{
	MARK("twice");
}
} // namespace

void (*volatile copy)() = twice<unsigned long>;

int main()
{
	struct local {
		static INLINE void inside()
		{
			MARK("local");
		}
		static __attribute__((noinline)) void apart()
		{
			inside();
		}
	};

	pool<void(int)>()();
	parser::step();
	twice<unsigned long>();
	local::apart();
}
