# SPDX-License-Identifier: GPL-2.0-only
# What is built from a kernel tree.
LIBPERF := $(O)/libperf/libperf.a
LIBPERF_CPPFLAGS := -isystem $(KSRC)/tools/lib/perf/include -isystem $(KSRC)/tools/perf/include
LIBPERF_LIBS := $(LIBPERF)

$(LIBPERF):
	$(call say,MAKE,$@)mkdir -p $(@D) && \
		$(MAKE) -s -C $(KSRC)/tools/lib/perf O= OUTPUT=$(abspath $(@D))/ $(abspath $@) >/dev/null
