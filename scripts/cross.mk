# SPDX-License-Identifier: GPL-2.0-only
# Builds for other architectures with Debian's cross compilers, and runs the unit tests in qemu.

CROSS_BUILDS := cross-aarch64 cross-riscv64
CROSS_CHECKS := $(CROSS_BUILDS:cross-%=check-%)
SYSROOT_PACKAGES := libc6-dev libcunit1-dev libdeflate-dev libdw-dev libexpat1-dev \
	libiberty-dev liblzma-dev libtraceevent-dev libunistring-dev libyajl-dev libzstd-dev \
	zlib1g-dev

$(O)/sysroot-%: scripts/sysroot scripts/cross.mk
	$(call say,SYSROOT,$@)rm -rf $@ && scripts/sysroot $(subst aarch64,arm64,$*) $@ $(SYSROOT_PACKAGES)

# The compiler's own C library would come before that of the sysroot, hence -B and -L.
$(CROSS_BUILDS): sysroot = $(abspath $<)
$(CROSS_BUILDS): libraries = $(sysroot)/usr/lib/$*-linux-gnu
$(CROSS_BUILDS): cross-%: $(O)/sysroot-% | $(KERNEL_TREE)/Makefile
	$(Q)PKG_CONFIG_SYSROOT_DIR=$(sysroot) PKG_CONFIG_LIBDIR=$(libraries)/pkgconfig \
		$(MAKE) O=$(O)/$* KSRC=$(KERNEL_TREE) CROSS_COMPILE=$*-linux-gnu- PKG_CONFIG=pkg-config \
		CPPFLAGS='--sysroot=$(sysroot)' \
		LDFLAGS='--sysroot=$(sysroot) -B$(libraries) -L$(libraries) -Wl,-rpath-link,$(libraries)' \
		all $(O)/$*/unit-tests

$(CROSS_CHECKS): check-%: cross-%
	$(call say,TEST,$(O)/$*/unit-tests)qemu-$* -L $(O)/sysroot-$* $(O)/$*/unit-tests

check-all: $(CROSS_CHECKS)

.PHONY: $(CROSS_BUILDS) $(CROSS_CHECKS)
