# SPDX-License-Identifier: GPL-2.0-only
# Builds for other architectures with Debian's cross compilers, and runs the unit tests in qemu.

CROSS_CHECKS := check-aarch64 check-riscv64

$(O)/sysroot-%: scripts/sysroot
	$(call say,SYSROOT,$@)rm -rf $@ && scripts/sysroot $(subst aarch64,arm64,$*) $@

# The compiler's own C library would come before that of the sysroot, hence -B and -L.
$(CROSS_CHECKS): sysroot = $(abspath $<)
$(CROSS_CHECKS): libraries = $(sysroot)/usr/lib/$*-linux-gnu
$(CROSS_CHECKS): check-%: $(O)/sysroot-% | $(KERNEL_TREE)/Makefile
	$(Q)PKG_CONFIG_SYSROOT_DIR=$(sysroot) PKG_CONFIG_LIBDIR=$(libraries)/pkgconfig \
		$(MAKE) O=$(O)/$* KSRC=$(KERNEL_TREE) CROSS_COMPILE=$*-linux-gnu- PKG_CONFIG=pkg-config \
		CPPFLAGS='--sysroot=$(sysroot)' EMULATOR='qemu-$* -L $(sysroot)' \
		LDFLAGS='--sysroot=$(sysroot) -B$(libraries) -L$(libraries) -Wl,-rpath-link,$(libraries)' \
		all check-unit

check-all: $(CROSS_CHECKS)

.PHONY: $(CROSS_CHECKS)
