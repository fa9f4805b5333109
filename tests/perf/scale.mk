# SPDX-License-Identifier: GPL-2.0-only
check-scale: check-deps $(BENCH)/floor.so
	$(call say,TEST,scale)$(call run_tests,tests/perf/scale*.js tests/perf/stalls.js,$(PERF))

check-all: check-scale

.PHONY: check-scale
