# SPDX-License-Identifier: GPL-2.0-only
# The inputs of rows-wakers.js.

$(BENCH)/switches-1m.data: $(BENCH)/lean | $(O)/synth
	$(call say,SYNTH,$@)node scripts/bench/switches.js $(abspath $<) 1000000 | $(O)/synth > $@

$(BENCH)/switches-%.pipe: $(BENCH)/lean | $(O)/synth
	$(call say,SYNTH,$@)node scripts/bench/switches.js $(abspath $<) $* pipe | $(O)/synth > $@
