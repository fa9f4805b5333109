# SPDX-License-Identifier: GPL-2.0-only
$(O)/tests/perf/to_pipe.o: | $(LIBPERF)

$(O)/to-pipe: $(O)/tests/perf/to_pipe.o $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

check-deps: $(O)/to-pipe
