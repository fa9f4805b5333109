# SPDX-License-Identifier: GPL-2.0-only
# The formatter and the linters, each on its share of LINT_FILES.

LINT_FILES ?= $(shell find .ci lib plugin scripts tests -name node_modules -prune -o -type f -print)
SHELL_FILES = $(shell grep -lIE '^.!/(usr/)?bin/(env )?(ba)?sh\b' /dev/null \
	$(filter-out %.c %.h %.js %.txt %.mk,$(LINT_FILES)))
NPM_BIN := tests/node_modules/.bin

# $(call lint,NAME,FILES,COMMAND): the command reads the files' names from xargs.
lint = $(if $(strip $(2)),$(call say,LINT,$(1))echo $(2) | xargs $(3))

lint-format:
	$(call lint,clang-format,$(filter %.c %.h %.cc %.cpp,$(LINT_FILES)),clang-format --dry-run -Werror)

# After the build, which generates some of the headers.
lint-tidy: all $(LIBPERF)
	$(call lint,clang-tidy,$(filter %.c,$(LINT_FILES)),-n 1 | xargs -P $$(nproc) -I{} \
		clang-tidy --quiet {} -- $(ALL_CPPFLAGS) -std=gnu11 -fno-caret-diagnostics)

lint-js:
	$(call lint,eslint,$(filter %.js,$(LINT_FILES)),$(NPM_BIN)/eslint -c tests/eslint.config.js)

lint-types:
	$(if $(filter lib/viewer/%.js,$(LINT_FILES)),$(call say,LINT,tsc)$(NPM_BIN)/tsc -p tests)

lint-shell:
	$(call lint,shellcheck,$(SHELL_FILES),shellcheck)

lint: lint-format lint-shell lint-js lint-types lint-tidy

lint-js lint-types: $(NODE_MODULES)
.PHONY: lint lint-format lint-tidy lint-js lint-types lint-shell
