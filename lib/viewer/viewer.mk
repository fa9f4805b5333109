# SPDX-License-Identifier: GPL-2.0-only
# The modules become one script, so their top-level names must differ. While it loads, a module
# may use only view.js, which comes first; main.js, which comes last, may use any.
AWK ?= awk
VIEWER := $(O)/lib/viewer
VIEWER_MODULES := lib/viewer/ui/view.js $(sort $(wildcard lib/viewer/*/*.js)) lib/viewer/main.js
# The source view is only in the script of an SVG that has listings.
VIEWER_PLAIN_MODULES := $(filter-out lib/viewer/source/%,$(VIEWER_MODULES))
# Of two rules that are equally specific, the later wins.
VIEWER_STYLES := $(addprefix lib/viewer/,ui/popup.css time/time.css ui/page.css graph/graph.css)

viewer_join = LC_ALL=C $(AWK) -f $< $(filter-out $<,$^)
viewer_quote = LC_ALL=C sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/'

$(VIEWER)/script.js: lib/viewer/join.awk $(VIEWER_PLAIN_MODULES)
$(VIEWER)/source-script.js: lib/viewer/join.awk $(VIEWER_MODULES)
$(VIEWER)/script.js $(VIEWER)/source-script.js:
	$(call say,JOIN,$@)mkdir -p $(@D) && \
		{ echo "(() => { 'use strict';" && $(viewer_join) && echo '})();'; } > $@

$(VIEWER)/opener.txt: lib/viewer/join.awk lib/viewer/opener.js
$(VIEWER)/loader.txt: lib/viewer/join.awk lib/viewer/loader.js
$(VIEWER)/style.txt: lib/viewer/join.awk $(VIEWER_STYLES)
$(VIEWER)/source-style.txt: lib/viewer/join.awk lib/viewer/source/source.css
$(patsubst %,$(VIEWER)/%.txt,opener loader style source-style):
	$(call say,JOIN,$@)mkdir -p $(@D) && $(viewer_join) > $@

$(VIEWER)/script.txt $(VIEWER)/source-script.txt: %.txt: %.js
	$(call say,GZIP,$@)gzip -9nc $< > $@.gz && base64 $@.gz > $@

$(VIEWER)/%.inc: $(VIEWER)/%.txt
	$(Q)$(viewer_quote) $< > $@

$(VIEWER)/viewer.o: $(patsubst %,$(VIEWER)/%.inc,opener loader script style source-script source-style)
