# SPDX-License-Identifier: GPL-2.0-only
# The inputs of rows-live.js.

# What perf record sends to perf flame by default.
$(BENCH)/dwarf.pipe: $(BENCH)/mixed
	$(call say,RECORD,$@)$(PERF_RECORD) -o - -F 997 --call-graph dwarf,32768 --sample-cpu -m 1024 \
		-- $< 2 > $@

$(BENCH)/dwarf-20k.pipe: $(BENCH)/dwarf.pipe
	$(call say,REPLAY,$@)$(REPLAY) $< 20000 > $@

$(BENCH)/shallow-1m.pipe: $(BENCH)/shallow.pipe
	$(call say,REPLAY,$@)$(REPLAY) $< 1000000 > $@

$(BENCH)/processes-%h.pipe: $(BENCH)/lean | $(O)/synth
	$(call say,SYNTH,$@)$(GENERATE) processes $(abspath $<) $* | $(O)/synth > $@
