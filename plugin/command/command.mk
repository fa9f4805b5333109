# SPDX-License-Identifier: GPL-2.0-only
# libperf.a, unlike the shared library, leaves out the one file of libapi that it calls.
ifdef LIBPERF
$(O)/perf-flame: $(O)/libperf/fdarray.o

$(O)/libperf/fdarray.o: | $(LIBPERF)
	$(call say,CC,$@)$(CC) $(CPPFLAGS) $(CFLAGS) -fPIC -c -o $@ $(KERNEL_TREE)/tools/lib/api/fd/array.c
endif
