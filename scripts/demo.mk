# SPDX-License-Identifier: GPL-2.0-only
# Not PIE, so that scripts/demo can take addresses for a generated recording from nm.
$(O)/demo/search: tests/workloads/demo.c
	$(call say,CC,$@)mkdir -p $(@D) && \
		$(CC) -O2 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls -no-pie -o $@ $<

demo: all $(O)/perf/perf $(O)/demo/search $(O)/synth
	$(Q)scripts/demo $(O)

.PHONY: demo
