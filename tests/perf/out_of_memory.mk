# SPDX-License-Identifier: GPL-2.0-only
check-memory: check-deps
	$(call say,TEST,memory)$(call run_tests,tests/perf/out_of_memory.test.js,$(PERF),EVERY_ALLOCATION=1)

check-all: check-memory

.PHONY: check-memory
