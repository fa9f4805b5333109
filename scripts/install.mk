# SPDX-License-Identifier: GPL-2.0-only
# Installing, the manual pages, and the source tarball.

bindir ?= $(prefix)/bin
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
bashcompdir ?= $(datadir)/bash-completion/completions
zshcompdir ?= $(datadir)/zsh/site-functions
INSTALL ?= install
ASCIIDOCTOR ?= asciidoctor

WRAPPERS := scripts/perf/flame-record scripts/perf/flame-report
MAN_PAGES := $(patsubst Documentation/%.txt,$(O)/%.1,$(wildcard Documentation/perf-*.txt))
DIST_NAME := perf-flame-$(VERSION)
DIST := $(O)/$(DIST_NAME).tar.gz

# A cross build runs it through EMULATOR.
$(O)/completions.%: $(O)/perf-flame
	$(call say,GEN,$@)$(EMULATOR) $< --completions $* >$@

# linkperf: is a macro of perf's own manual.
$(O)/%.1: Documentation/%.txt $(wildcard Documentation/*.txt)
	$(call say,MAN,$@)mkdir -p $(@D) && sed -E 's/linkperf:([a-z-]+)\[([0-9])\]/*\1*(\2)/g' $< | \
		$(ASCIIDOCTOR) -b manpage -B Documentation --failure-level WARN -a compat-mode \
		-a mansource='perf-flame $(VERSION)' -a manmanual='perf Manual' -o - - >$@

man: $(MAN_PAGES)

# perf-flame lives with perf's other helpers, from where it finds flame.so.
install: all $(O)/completions.bash $(O)/completions.zsh $(if $(shell command -v $(ASCIIDOCTOR)),install-man)
	$(call say,INSTALL,$(DESTDIR)$(perfexecdir))\
		$(INSTALL) -D -m 755 -t '$(DESTDIR)$(perfexecdir)/dlfilters' $(O)/flame.so
	$(Q)$(INSTALL) -D -m 755 -t '$(DESTDIR)$(perfexecdir)' $(O)/perf-flame
	$(Q)$(INSTALL) -D -m 755 -t '$(DESTDIR)$(perfexecdir)/scripts/so/bin' $(WRAPPERS)
	$(call say,INSTALL,$(DESTDIR)$(prefix))$(INSTALL) -d '$(DESTDIR)$(bindir)'
	$(Q)ln -sfr '$(DESTDIR)$(perfexecdir)/perf-flame' '$(DESTDIR)$(bindir)'
	$(Q)$(INSTALL) -D -m 644 $(O)/completions.bash '$(DESTDIR)$(bashcompdir)/perf-flame'
	$(Q)$(INSTALL) -D -m 644 $(O)/completions.zsh '$(DESTDIR)$(zshcompdir)/_perf-flame'
	$(Q)command -v $(ASCIIDOCTOR) >/dev/null || echo 'No manual pages: they need $(ASCIIDOCTOR).'

install-man: man
	$(call say,INSTALL,$(DESTDIR)$(mandir))$(INSTALL) -D -m 644 -t '$(DESTDIR)$(mandir)/man1' $(MAN_PAGES)

uninstall:
	$(Q)rm -f $(foreach file,$(perfexecdir)/dlfilters/flame.so $(perfexecdir)/perf-flame \
		$(addprefix $(perfexecdir)/scripts/so/bin/,$(notdir $(WRAPPERS))) $(bindir)/perf-flame \
		$(bashcompdir)/perf-flame $(zshcompdir)/_perf-flame \
		$(addprefix $(mandir)/man1/,$(notdir $(MAN_PAGES))),'$(DESTDIR)$(file)')

# git stamps the files with the commit's time, so the bytes depend on the commit alone.
dist:
	$(call say,DIST,$(DIST))mkdir -p $(O) && \
		git -c tar.umask=022 archive --prefix=$(DIST_NAME)/ -o $(DIST) HEAD

.PHONY: man install install-man uninstall dist
