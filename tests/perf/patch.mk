# SPDX-License-Identifier: GPL-2.0-only
$(O)/probe.so: tests/perf/probe.c | $(LIBPERF)
	$(call say,CC,$@)mkdir -p $(@D) && $(CC) $(LIBPERF_CPPFLAGS) -shared -fPIC -o $@ $<

check-deps: $(O)/probe.so

# Signing off is for whoever sends a patch.
check-checkpatch: | $(KERNEL_TREE)/Makefile
	$(call say,LINT,checkpatch)for patch in patches/*/*.patch; do \
		$(KERNEL_TREE)/scripts/checkpatch.pl -q --strict --no-tree --no-signoff - <$$patch || exit; \
	done

check-all: check-checkpatch

.PHONY: check-checkpatch
