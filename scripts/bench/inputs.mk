# SPDX-License-Identifier: GPL-2.0-only
# The inputs of rows-inputs.js: stacks-N.KIND has N distinct stacks.
STACKS := node scripts/bench/generate-stacks.js

$(BENCH)/stacks-%.bpftrace: | $(BENCH)
	$(call say,TEXT,$@)$(STACKS) bpftrace $* > $@

$(BENCH)/stacks-%.bcc: | $(BENCH)
	$(call say,TEXT,$@)$(STACKS) bcc $* > $@

$(BENCH)/stacks-%.cpuprofile: | $(BENCH)
	$(call say,TEXT,$@)$(STACKS) cpuprofile $* > $@

$(BENCH)/stacks-%.gz: $(BENCH)/stacks-%.bcc
	$(call say,TEXT,$@)gzip -1 < $< > $@

# $(call convert_stacks,OPTIONS)
convert_stacks = $(call say,TEXT,$@)$(STACKS) script $* | $(O)/perf-flame -q $(1) -o $@

$(BENCH)/stacks-%.pprof: | $(BENCH) $(O)/perf-flame
	$(call convert_stacks)

$(BENCH)/stacks-%.speedscope: | $(BENCH) $(O)/perf-flame
	$(call convert_stacks)

$(BENCH)/stacks-%.svg: | $(BENCH) $(O)/perf-flame
	$(call convert_stacks,--static --minwidth=0)
