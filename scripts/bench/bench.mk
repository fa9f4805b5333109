# SPDX-License-Identifier: GPL-2.0-only
# The benchmark and its inputs. bench.js asks for those that its rows need.
BENCH := $(O)/bench
BENCH_FLAGS := -O2 -g -fno-omit-frame-pointer
REPLAY := node scripts/bench/replay.js
GENERATE := node scripts/bench/generate.js

# Recent kernels refuse an ordinary user who asks for kernel frames.
PERF_RECORD = $(PERF) record -q -N -e cpu-clock $(if $(filter 0,$(shell id -u)),,--user-callchains)

# $(call record,OPTIONS,COMMAND)
record = $(call say,RECORD,$@)rm -f $@ && $(PERF_RECORD) -o $@ $(1) -- $(2)

$(BENCH):
	$(Q)mkdir -p $@

$(BENCH)/floor.so: scripts/bench/floor.c | $(BENCH) $(LIBPERF)
	$(call say,CC,$@)$(CC) $(LIBPERF_CPPFLAGS) -O2 -shared -fPIC -o $@ $<

$(BENCH)/deep: scripts/bench/deep.c | $(BENCH)
	$(call say,CC,$@)$(CC) $(BENCH_FLAGS) -o $@ $<

$(BENCH)/mixed: scripts/bench/mixed.cc | $(BENCH)
	$(call say,CXX,$@)$(CXX) $(BENCH_FLAGS) -o $@ $<

# Static, so that the C library's debug file plays no part.
$(BENCH)/lean: scripts/bench/deep.c | $(BENCH)
	$(call say,CC,$@)$(CC) $(BENCH_FLAGS) -static -o $@ $<

# The same program between 400 compile units that it never runs.
$(BENCH)/bulky: scripts/bench/deep.c | $(BENCH)
	$(call say,CC,$@)$(GENERATE) ballast | $(CC) $(BENCH_FLAGS) -xc -c -o $@.o - && \
		units=$$(yes $@.o | head -n 200) && $(CC) $(BENCH_FLAGS) -static -o $@ $$units $< $$units

$(BENCH)/shallow.data: $(BENCH)/mixed
	$(call record,-F 4999 -g,$< 4)

$(BENCH)/deep.data: $(BENCH)/deep
	$(call record,-F 4999 -g,$< 4)

$(BENCH)/dwarf.data: $(BENCH)/mixed
	$(call record,-F 4999 --call-graph dwarf -m 1024,$< 4.1)

$(BENCH)/lean.data $(BENCH)/bulky.data: %.data: %
	$(call record,-F 4999 -g,$< 1)

$(BENCH)/tiny.data: $(BENCH)/lean
	$(call record,-F 999 -g,$< 0.1)

$(BENCH)/build.data: | $(BENCH)
	$(call record,-F 999 --call-graph dwarf -m 1024,sh -c \
		'seq 80 | xargs -P 2 -I{} $(CC) -c -o /dev/null scripts/bench/deep.c')

$(BENCH)/shallow.pipe: $(BENCH)/mixed
	$(call say,RECORD,$@)$(PERF_RECORD) -o - -F 4999 -g -- $< 2 > $@

$(BENCH)/shallow-1m.data $(BENCH)/deep-1m.data: %-1m.data: %.data
	$(call say,REPLAY,$@)$(REPLAY) $< 1000000 > $@

$(BENCH)/deep-200k.data: $(BENCH)/deep.data
	$(call say,REPLAY,$@)$(REPLAY) $< 200000 > $@

$(BENCH)/distinct-1m.data: $(BENCH)/deep.data
	$(call say,REPLAY,$@)$(REPLAY) $< 1000000 distinct > $@

$(BENCH)/tracepoint-1m.data: $(BENCH)/lean | $(O)/synth
	$(call say,SYNTH,$@)$(GENERATE) tracepoint $(abspath $<) | $(O)/synth > $@

$(BENCH)/kernel-%.data: $(VMLINUX) | $(BENCH) $(O)/synth
	$(call say,SYNTH,$@)$(GENERATE) kernel $(VMLINUX) $* | $(O)/synth > $@

# Whole samples and whole lines, up to 100 MB.
$(BENCH)/script-100m.txt: $(BENCH)/deep-200k.data
	$(call say,TEXT,$@)$(PERF) script -i $< | \
		awk '{ print; size += length + 1 } size >= 1e8 && !NF { exit }' > $@

$(BENCH)/folded-100m.txt: $(BENCH)/distinct-1m.data | $(O)/flame.so
	$(call say,TEXT,$@)$(PERF) script -i $< --dlfilter $(O)/flame.so --dlarg=--format=folded \
		--dlarg=--output=$@.all && \
		awk '{ print; size += length + 1 } size >= 1e8 { exit }' $@.all > $@ && rm $@.all

# Ten copies, each under a thread name of its own.
$(BENCH)/%-1g.txt: $(BENCH)/%-100m.txt
	$(call say,TEXT,$@)for i in 0 1 2 3 4 5 6 7 8 9; do sed "s/^deep/dee$$i/" $<; done > $@

bench: all $(BENCH)/floor.so $(NODE_MODULES)
	+$(Q)BUILD=$(abspath $(O)) O=$(O) PERF=$(call program,$(PERF)) VMLINUX=$(VMLINUX) \
		PATH="$$PATH:$(abspath $(O))/samply/bin" node scripts/bench/bench.js $(ROWS)

.PHONY: bench
