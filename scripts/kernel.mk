# SPDX-License-Identifier: GPL-2.0-only
# What is built from kernel source: libperf, where the system has none, and the patched perf.
# The source is the tree that KSRC names, which is only read, or else the distribution's tarball.

PATCHED_SERIES := $(shell ls -v patches 2>/dev/null)
kernel_tarball = $(firstword $(wildcard /usr/src/linux-source-$(1).tar.*))
KERNEL_TARBALL ?= $(firstword $(foreach series,$(PATCHED_SERIES) *,$(call kernel_tarball,$(series))))
KERNEL_TREE := $(or $(KSRC),$(O)/linux)

# All that libperf, perf and checkpatch need of a tree.
KERNEL_PARTS := Makefile scripts arch/arm64/tools arch/*/include/uapi kernel/bpf/disasm.* \
	$(addprefix tools/,arch bpf build include lib perf scripts)

# $(call unpack_kernel,TARBALL,DIRECTORY)
unpack_kernel = $(if $(1),,$(error No kernel source in /usr/src: install linux-source, or set KSRC)) \
	rm -rf $(2) $(2).tmp && mkdir -p $(2).tmp && \
	XZ_OPT=-T0 tar -xf $(1) -C $(2).tmp --no-same-owner --strip-components=1 --wildcards \
		--no-wildcards-match-slash $(KERNEL_PARTS:%='*/%') && mv $(2).tmp $(2)

# The kernel's makefiles give other meanings to our variables.
KERNEL_MAKE = env -u CFLAGS -u CPPFLAGS -u LDFLAGS -u DESTDIR -u prefix -u O -u V -u DEBUG \
	$(MAKE) CC='$(CC)' AR='$(AR)' CROSS_COMPILE=$(CROSS_COMPILE) \
	$(if $(CROSS_COMPILE),ARCH=$(firstword $(subst -, ,$(shell $(CC) -dumpmachine))))

$(O)/linux/Makefile:
	$(call say,UNPACK,$(KERNEL_TARBALL))$(call unpack_kernel,$(KERNEL_TARBALL),$(@D))

SYSTEM_LIBPERF := $(if $(KSRC),,$(shell flags=$$($(PKG_CONFIG) --cflags libperf 2>/dev/null) && \
	$(CC) $(CPPFLAGS) $$flags -E -include perf/perf_dlfilter.h -xc /dev/null >/dev/null 2>&1 && echo yes))

ifdef SYSTEM_LIBPERF
LIBPERF_CPPFLAGS := $(shell $(PKG_CONFIG) --cflags libperf)
LIBPERF_LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs libperf)
else
LIBPERF := $(O)/libperf/libperf.a
LIBPERF_CPPFLAGS := -isystem $(KERNEL_TREE)/tools/lib/perf/include \
	-isystem $(KERNEL_TREE)/tools/perf/include
LIBPERF_LIBS := $(LIBPERF)

$(LIBPERF): MAKEOVERRIDES =
$(LIBPERF): | $(KERNEL_TREE)/Makefile
	+$(call say,MAKE,$@)mkdir -p $(@D) && $(KERNEL_MAKE) -s -C $(KERNEL_TREE)/tools/lib/perf \
		OUTPUT=$(abspath $(@D))/ EXTRA_CFLAGS='$(CPPFLAGS) $(CFLAGS) -Wno-error' \
		$(abspath $@) >/dev/null
endif

# What `perf record` and `perf script` need, without the interpreters, BPF and the menus.
PERF_FLAGS ?= NO_LIBPERL=1 NO_LIBPYTHON=1 NO_LIBBPF=1 NO_JVMTI=1 NO_SLANG=1 NO_LIBBFD=1 \
	NO_JEVENTS=1 NO_RUST=1 NO_LIBLLVM=1 NO_LIBCRYPTO=1 NO_SHELLCHECK=1 NO_LIBDEBUGINFOD=1 \
	WERROR=0

# Builds $@ from the unpatched tree in $(@D)/linux. A series without a patch of its own gets
# the nearest older one, or the oldest. The prefix makes it look for filters and scripts where `make install` puts them.
define build_perf
	$(call say,PATCH,$(@D)/linux)\
	version=$$(sed -nE 's/^(VERSION|PATCHLEVEL|SUBLEVEL) = //p' $(@D)/linux/Makefile | paste -sd.); \
	echo "#define PERF_VERSION \"$$version\"" >$(@D)/linux/PERF-VERSION-FILE; \
	series=$$(printf '%s\n' $(PATCHED_SERIES) $$version | sort -V | grep -xFB1 $$version | head -n1); \
	[ -d patches/$$series ] || series=$(firstword $(PATCHED_SERIES)); \
	cat patches/$$series/*.patch | patch -s -p1 -d $(@D)/linux
	+$(call say,MAKE,$@ (a minute or two))$(KERNEL_MAKE) -C $(@D)/linux/tools/perf \
		-f Makefile.perf $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) O=$(abspath $(@D)) \
		prefix=$(prefix) perfexecdir=$(perfexecdir) $(PERF_FLAGS) $(abspath $@) \
		>$(@D)/make.log 2>&1 || { tail -n 30 $(@D)/make.log; false; }
	$(Q)touch $@
endef

$(O)/perf/perf $(PATCHED_SERIES:%=$(O)/perf-%/perf): MAKEOVERRIDES =

$(O)/perf/perf: $(wildcard patches/*/*.patch) | $(KERNEL_TREE)/Makefile
	$(Q)rm -rf $(@D)/linux && mkdir -p $(@D)/linux && cd $(KERNEL_TREE) && \
		cp -R --parents --preserve=timestamps $(KERNEL_PARTS) $(abspath $(@D))/linux
	$(Q)chmod -R u+w $(@D)/linux
	$(build_perf)

# The source of a series that is not installed is fetched from Debian's backports.
series_tarball = $(or $(call kernel_tarball,$(1)),$(O)/linux-source-$(1).tar.xz)

$(PATCHED_SERIES:%=$(O)/linux-source-%.tar.xz): $(O)/%.tar.xz:
	$(call say,FETCH,$*)scripts/sysroot $$(dpkg --print-architecture) $(O)/$* $* && \
		mv $(O)/$*/usr/src/$(@F) $@ && rm -rf $(O)/$*

$(foreach series,$(PATCHED_SERIES),$(eval $(O)/perf-$(series)/perf: $(call series_tarball,$(series))))

$(O)/perf-%/perf: $(wildcard patches/*/*.patch)
	$(call say,UNPACK,linux-source-$*)$(call unpack_kernel,$(call series_tarball,$*),$(@D)/linux)
	$(build_perf)

print-kernel-tarball:
	@echo $(KERNEL_TARBALL)

perf: $(O)/perf/perf
$(PATCHED_SERIES:%=perf-%): perf-%: $(O)/perf-%/perf

.PHONY: print-kernel-tarball perf $(PATCHED_SERIES:%=perf-%)
