# SPDX-License-Identifier: GPL-2.0-only
# Makes flame.so a program too, with the loader and the start file that the compiler gives
# any program. From an archive, the start file's symbols stay hidden.

LOADER = $(shell $(CC) $(LDFLAGS) -\#\#\# -xc /dev/null 2>&1 | \
	sed -nE 's/.*-dynamic-linker"?[ =]"?([^ "]+).*/\1/p')

$(O)/plugin/script/executable.o lint-tidy: ALL_CPPFLAGS += -DFLAME_LOADER='"$(LOADER)"'

# RISC-V's sets up the global pointer, which a shared object neither has nor uses.
START_FLAGS = $(if $(filter riscv%,$(shell $(CC) -dumpmachine)),\
	-Xlinker '--defsym=__global_pointer$$=_start')
OBJCOPY ?= $(CROSS_COMPILE)objcopy

$(O)/libstart.a:
	$(call say,AR,$@)mkdir -p $(@D) && $(AR) qcsD $@ $$($(CC) $(LDFLAGS) -print-file-name=Scrt1.o)
	$(Q)$(OBJCOPY) -D --remove-section=.preinit_array $@

$(O)/flame.so: $(O)/libstart.a
$(O)/flame.so: private LIBS += -Wl,--entry=_start,--undefined=_start $(START_FLAGS)
