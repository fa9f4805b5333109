# SPDX-License-Identifier: GPL-2.0-only
# Builds flame.so and perf-flame; `make help` lists the rest. A part of the tree
# that needs rules of its own keeps them in a .mk file beside it.
VERSION := 0.1.0
.DEFAULT_GOAL := all

O ?= build$(if $(SANITIZE),/sanitize)
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g

prefix ?= /usr/local
# Where perf looks for filters and scripts: that of the installed perf, unless a prefix
# was asked for that does not hold it.
PERF ?= perf
PERF_EXEC_DIR := $(shell $(PERF) --exec-path 2>/dev/null)
perfexecdir ?= $(or $(filter $(if $(filter file,$(origin prefix)),,$(prefix))/%,$(PERF_EXEC_DIR)),\
	$(prefix)/libexec/perf-core)

MAKEFLAGS += --no-print-directory --no-builtin-rules
ifneq ($(V),1)
Q := @
say = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-7s %s\n' '$(1)' '$(2)';)
endif

PACKAGES := libdw libelf libdeflate zlib libzstd liblzma expat yajl
PACKAGE_CPPFLAGS := $(shell $(PKG_CONFIG) --silence-errors --cflags $(PACKAGES) libtraceevent)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFLAME_VERSION='"$(VERSION)"' \
	-iquote lib -iquote plugin -iquote $(O) $(LIBPERF_CPPFLAGS) $(PACKAGE_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -Wall -Wextra $(if $(WERROR),-Werror) -fPIC -fvisibility=hidden \
	-fno-strict-aliasing -pthread $(if $(SANITIZE),$(SANITIZERS)) $(CFLAGS)
LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lunistring -lm

objects = $(patsubst %.c,$(O)/%.o,$(sort $(wildcard $(1))))
LIB_OBJECTS := $(call objects,lib/*.c lib/*/*.c lib/*/*/*.c)
COMMON_OBJECTS := $(call objects,plugin/common/*.c)
SCRIPT_OBJECTS := $(call objects,plugin/script/*.c)
COMMAND_OBJECTS := $(call objects,plugin/command/*.c)
UNIT_OBJECTS := $(call objects,tests/unit/*.c tests/unit/*/*.c)
NODE_MODULES := tests/node_modules/.package-lock.json
# A kernel with debug info, for the test and the benchmark that need one.
VMLINUX ?= $(lastword $(sort $(wildcard /usr/lib/debug/boot/vmlinux-*)))

# The other .mk files use what this one defines.
include scripts/kernel.mk
include $(filter-out scripts/kernel.mk,\
	$(sort $(wildcard scripts/*.mk scripts/*/*.mk lib/*/*.mk plugin/*/*.mk tests/*.mk tests/*/*.mk)))

all: $(O)/flame.so $(O)/perf-flame

$(O)/%.o: %.c
	$(call say,CC,$@)mkdir -p $(@D) && $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIB_OBJECTS) $(COMMON_OBJECTS) $(SCRIPT_OBJECTS) $(COMMAND_OBJECTS) $(UNIT_OBJECTS): | $(LIBPERF)

$(O)/libflame.a: $(LIB_OBJECTS)
	$(call say,AR,$@)rm -f $@ && $(AR) qcsD $@ $^

# perf exports its own, older libtraceevent, so ours is linked statically and hidden.
TRACEEVENT_LIBS ?= -l:libtraceevent.a

# nodelete: the result is written when perf exits, after it has closed the filter.
$(O)/flame.so: $(SCRIPT_OBJECTS) $(COMMON_OBJECTS) $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-z,nodelete,-z,defs \
		-Wl,--exclude-libs,ALL -o $@ $^ $(TRACEEVENT_LIBS) $(LIBS)

$(O)/perf-flame: $(COMMAND_OBJECTS) $(COMMON_OBJECTS) $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBPERF_LIBS) $(LIBS)

$(O)/unit-tests: $(UNIT_OBJECTS) $(O)/plugin/script/perf_args.o $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lcunit $(TRACEEVENT_LIBS) $(LIBS)

clean:
	$(Q)rm -rf $(O)

help:
	@cat scripts/make-help.txt

.PHONY: all clean help
.DELETE_ON_ERROR:
-include $(wildcard $(foreach dir,lib plugin scripts tests,$(O)/$(dir)/*.d $(O)/$(dir)/*/*.d \
	$(O)/$(dir)/*/*/*.d))
