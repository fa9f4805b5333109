# SPDX-License-Identifier: GPL-2.0-only
# What only a real kernel can show, in emulated guests: Debian's newest kernel and perf on x86-64,
# and its stable ones on arm64.

GUESTS := x86_64 aarch64
GUEST_CHECKS := $(GUESTS:%=check-guest-%)

$(O)/guest-x86_64/debian:
	$(call say,SYSROOT,$@)scripts/sysroot amd64 $@ busybox sudo \
		linux-image-cloud-amd64/trixie-backports linux-perf/trixie-backports

$(O)/guest-aarch64/debian:
	$(call say,SYSROOT,$@)scripts/sysroot arm64 $@ busybox sudo linux-image-cloud-arm64 linux-perf

guest-x86_64: all | $(O)/guest-x86_64/debian
	$(call say,PACK,$@)tests/guest/initramfs $(O)/$@ $(O) '$(CC)'

guest-aarch64: cross-aarch64 | $(O)/guest-aarch64/debian
	$(call say,PACK,$@)tests/guest/initramfs $(O)/$@ $(O)/aarch64 \
		'aarch64-linux-gnu-gcc -march=armv8.3-a+sve -mbranch-protection=pac-ret' $(O)/sysroot-aarch64

$(GUEST_CHECKS): check-guest-%: guest-%
	$(call say,TEST,$<)$(call run_tests,tests/guest/$*.js,$(PERF))

# One at a time, since each takes two CPUs.
check-guest:
	$(Q)$(foreach check,$(GUEST_CHECKS),$(MAKE) $(check) &&) true

check-all: check-guest

.PHONY: check-guest $(GUEST_CHECKS) $(GUESTS:%=guest-%)
