# SPDX-License-Identifier: GPL-2.0-only
# The modules become one script, so their top-level names must differ, and only main.js, which
# comes last, may use another module's while it loads.
AWK ?= awk
VIEWER_MAIN := lib/viewer/main.js
VIEWER_MODULES := $(filter-out $(VIEWER_MAIN),$(sort $(wildcard lib/viewer/*.js))) $(VIEWER_MAIN)

$(O)/lib/viewer/script.inc: $(VIEWER_MODULES)
$(O)/lib/viewer/style.inc: $(sort $(wildcard lib/viewer/*.css))
$(O)/lib/viewer/script.inc $(O)/lib/viewer/style.inc: lib/viewer/join.awk
	$(call say,JOIN,$@)mkdir -p $(@D) && LC_ALL=C $(AWK) -f $< $(filter-out $<,$^) > $@

$(O)/lib/viewer/viewer.o: $(O)/lib/viewer/script.inc $(O)/lib/viewer/style.inc
