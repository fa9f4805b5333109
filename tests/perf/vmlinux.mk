# SPDX-License-Identifier: GPL-2.0-only
# The test that needs a kernel's debug package.

check-vmlinux: check-deps
	$(call say,TEST,vmlinux)$(call run_tests,tests/perf/symbols_kernel.test.js,$(PERF),\
		VMLINUX=$(abspath $(VMLINUX)))

check-all: check-vmlinux

.PHONY: check-vmlinux
