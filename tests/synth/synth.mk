# SPDX-License-Identifier: GPL-2.0-only
SYNTH_OBJECTS := $(call objects,tests/synth/*.c)

$(SYNTH_OBJECTS): | $(LIBPERF)

$(O)/synth: $(SYNTH_OBJECTS) $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

check-deps: $(O)/synth
