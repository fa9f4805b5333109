# SPDX-License-Identifier: GPL-2.0-only
VERSION := 0.1.0

O ?= build
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g

ifneq ($(V),1)
Q := @
say = @printf '  %-7s %s\n' '$(1)' '$(2)';
endif

PACKAGES := libdw libelf zlib libzstd liblzma
ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFLAME_VERSION='"$(VERSION)"' \
	-iquote lib -iquote plugin -iquote $(O) $(LIBPERF_CPPFLAGS) \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES) libtraceevent) $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -Wall -Wextra $(if $(WERROR),-Werror) -fPIC -fvisibility=hidden \
	-fno-strict-aliasing -pthread $(CFLAGS)
LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lunistring -lm

objects = $(patsubst %.c,$(O)/%.o,$(sort $(wildcard $(1))))
LIB_OBJECTS := $(call objects,lib/*.c lib/*/*.c)
SHARED_OBJECTS := $(call objects,plugin/*.c)
SCRIPT_OBJECTS := $(call objects,plugin/script/*.c)
COMMAND_OBJECTS := $(call objects,plugin/command/*.c)
UNIT_OBJECTS := $(call objects,tests/unit/*.c)

all: $(if $(SCRIPT_OBJECTS),$(O)/flame.so) $(if $(COMMAND_OBJECTS),$(O)/perf-flame) $(O)/libflame.a

include $(sort $(wildcard scripts/*.mk lib/*/*.mk tests/*.mk tests/*/*.mk))

$(O)/%.o: %.c
	$(call say,CC,$@)mkdir -p $(@D) && $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(SCRIPT_OBJECTS) $(COMMAND_OBJECTS): | $(LIBPERF)

$(O)/libflame.a: $(LIB_OBJECTS)
	$(call say,AR,$@)rm -f $@ && $(AR) qcsD $@ $^

# perf exports its own, older libtraceevent, so ours is linked statically and hidden.
# nodelete: the result is written when perf exits, after it has closed the filter.
$(O)/flame.so: $(SCRIPT_OBJECTS) $(SHARED_OBJECTS) $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-z,nodelete,-z,defs \
		-Wl,--exclude-libs,ALL -o $@ $^ -l:libtraceevent.a $(LIBS)

$(O)/perf-flame: $(COMMAND_OBJECTS) $(SHARED_OBJECTS) $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBPERF_LIBS) $(LIBS)

$(O)/unit-tests: $(UNIT_OBJECTS) $(O)/libflame.a
	$(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lcunit $(LIBS)

check-unit: $(O)/unit-tests
	$(Q)$<

clean:
	$(Q)rm -rf $(O)

.PHONY: all check-unit clean
.DELETE_ON_ERROR:
-include $(wildcard $(O)/*/*.d $(O)/*/*/*.d)
