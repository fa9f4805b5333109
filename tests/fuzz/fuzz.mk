# SPDX-License-Identifier: GPL-2.0-only
# Each tests/fuzz/NAME.c is a libFuzzer target, run under ASan and UBSan from generated
# seeds: briefly by check-fuzz, and for FUZZ_SECONDS each by fuzz, which keeps its corpus.

FUZZERS ?= $(basename $(notdir $(sort $(wildcard tests/fuzz/*.c))))
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 900
FUZZ_LIMITS := -max_len=16384 -timeout=20 -rss_limit_mb=2048 -artifact_prefix=$(O)/fuzz/

$(call objects,tests/fuzz/*.c): | $(LIBPERF)

$(O)/fuzz-%: $(O)/tests/fuzz/%.o $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ \
		-l:libtraceevent.a $(LIBS)

fuzzers: $(O)/synth $(O)/perf-flame
	$(Q)$(MAKE) SANITIZE=1 WERROR= O=$(O)/fuzz CC=$(FUZZ_CC) CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' \
		$(if $(LIBPERF),KSRC=$(KERNEL_TREE) LIBPERF=$(LIBPERF) -o $(LIBPERF)) \
		$(FUZZERS:%=$(O)/fuzz/fuzz-%)
	$(Q)CC='$(CC)' tests/fuzz/seeds $(O) $(O)/fuzz/seeds $(FUZZERS)

# $(call run_fuzzers,CORPUS,FLAGS)
run_fuzzers = for name in $(FUZZERS); do \
		mkdir -p $(1)/$$name; \
		$(O)/fuzz/fuzz-$$name $(FUZZ_LIMITS) $(2) $(1)/$$name $(O)/fuzz/seeds/$$name \
			>$(O)/fuzz/$$name.log 2>&1 || { tail -n 60 $(O)/fuzz/$$name.log; exit 1; }; \
		echo "$$name: $$(grep '^Done' $(O)/fuzz/$$name.log)"; \
	done

check-fuzz: fuzzers
	$(call say,TEST,fuzz)rm -rf $(O)/fuzz/brief; $(call run_fuzzers,$(O)/fuzz/brief,-seed=1 -runs=5000)

fuzz: fuzzers
	$(Q)$(call run_fuzzers,$(O)/fuzz/corpus,-max_total_time=$(FUZZ_SECONDS))

check: check-fuzz

.PHONY: fuzz fuzzers check-fuzz
.PRECIOUS: $(O)/tests/fuzz/%.o
