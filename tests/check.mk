# SPDX-License-Identifier: GPL-2.0-only
# Running the tests. What a test needs built is a prerequisite of check-deps.
# A *.test.js finds in its environment BUILD, PERF, STOCK_PERF and RECORDINGS, and
# PERF_PATCHED=1 when PERF has our patch.

PATCHED_PERF ?= $(O)/perf/perf

TESTS ?= $(sort $(wildcard tests/*/*.test.js))
PERF_TESTS = $(filter tests/perf/%,$(TESTS))
PACKAGE_TESTS = $(filter tests/package/%,$(TESTS))
OTHER_TESTS = $(filter-out $(PERF_TESTS) $(PACKAGE_TESTS),$(TESTS))

program = $(if $(findstring /,$(1)),$(abspath $(1)),$(shell command -v $(1) || echo $(1)))
test_perf = $(if $(SANITIZE),SANITIZED_PERF=$(1) PERF=$(abspath tests/sanitized-perf) \
	ASAN_RUNTIME=$(shell $(CC) -print-file-name=libasan.so),PERF=$(1))

# Node leaves one core idle. Under make -j, another target has a use for it.
CONCURRENCY = $(if $(filter -j%,$(MAKEFLAGS)),,--test-concurrency=$(shell nproc))
REPORTERS = --test-reporter=spec $(if $(STRICT),--test-reporter=./tests/strict-reporter.js \
	--test-reporter-destination=stdout --test-reporter-destination=stderr)

# $(call run_tests,FILES,PERF[,ENVIRONMENT])
run_tests = $(if $(1),BUILD=$(abspath $(O)) RECORDINGS=$(abspath $(RECORDINGS)) $(3) \
	$(call test_perf,$(call program,$(2))) STOCK_PERF=$(call program,$(PERF)) \
	node --test $(CONCURRENCY) $(REPORTERS) $(1))

$(NODE_MODULES): tests/package-lock.json
	$(call say,NPM,$(@D))cd tests && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

check-deps: all $(NODE_MODULES)

check-unit: $(O)/unit-tests
	$(call say,TEST,$<)$(EMULATOR) $<

check-perf: check-deps
	$(call say,TEST,$(PERF))$(call run_tests,$(PERF_TESTS),$(PERF),BOTH_WAYS=1)

check-patched: check-deps $(PATCHED_PERF)
	$(call say,TEST,$(PATCHED_PERF))$(call run_tests,$(PERF_TESTS),$(PATCHED_PERF),PERF_PATCHED=1)

check-browser: check-deps
	$(call say,TEST,browser)$(call run_tests,$(OTHER_TESTS),$(PERF))

check: check-unit check-perf check-patched check-browser

SERIES_CHECKS := $(PATCHED_SERIES:%=check-patched-%)

$(SERIES_CHECKS): check-patched-%: check-deps $(O)/perf-%/perf
	$(call say,TEST,perf-$*)$(call run_tests,$(PERF_TESTS),$(O)/perf-$*/perf,PERF_PATCHED=1)

# By default, check-patched tests the series of KERNEL_TARBALL: it need not be built twice.
is_default_series = $(and $(if $(KSRC),,yes),$(filter $(O)/perf/perf,$(PATCHED_PERF)),\
	$(filter $(KERNEL_TARBALL),$(call kernel_tarball,$(1))))

check-series: $(foreach series,$(PATCHED_SERIES),\
	check-patched$(if $(call is_default_series,$(series)),,-$(series)))

check-sanitize: $(LIBPERF)
	$(Q)$(MAKE) SANITIZE=1 O=$(O)/sanitize $(if $(LIBPERF),KSRC=$(KERNEL_TREE)) \
		check-unit check-perf check-browser

check-all: check check-series check-sanitize

.PHONY: check check-all check-deps check-unit check-perf check-patched check-browser \
	check-series $(SERIES_CHECKS) check-sanitize
