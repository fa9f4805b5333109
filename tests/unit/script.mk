# SPDX-License-Identifier: GPL-2.0-only
# The parts of flame.so without its entry points, and their unit tests.

SCRIPT_TEST_OBJECTS := $(call objects,tests/unit/script/*.c)

$(O)/libscript.a: $(filter-out %/filter.o %/executable.o,$(SCRIPT_OBJECTS))
	$(call say,AR,$@)rm -f $@ && $(AR) qcsD $@ $^

$(SCRIPT_TEST_OBJECTS): | $(LIBPERF)

$(O)/script-tests: $(SCRIPT_TEST_OBJECTS) $(O)/tests/unit/main.o $(O)/libscript.a $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lcunit $(LIBS)

check-script: $(O)/script-tests
	$(call say,TEST,$<)$<

check: check-script

.PHONY: check-script
-include $(SCRIPT_TEST_OBJECTS:.o=.d)
