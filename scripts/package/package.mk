# SPDX-License-Identifier: GPL-2.0-only
# Packages, built from the tarball of `make dist` as a distribution would build them.

fill_in = sed "s/@VERSION@/$(VERSION)/; s/@DATE@/$$(git log -1 --format=%cD)/"

# $(call package_build,DIRECTORY,COMMAND): none of our variables may reach the package's own make.
package_build = (cd $(1) && env -i PATH="$$PATH" HOME="$$HOME" $(2)) >$(O)/$@.log 2>&1 || \
	{ tail -n 30 $(O)/$@.log; false; }

deb: source = $(O)/deb/$(DIST_NAME)
deb: dist
	$(Q)rm -rf $(O)/deb && mkdir $(O)/deb && tar -xf $(DIST) -C $(O)/deb
	$(Q)cp -R $(source)/scripts/package/debian $(source) && rm $(source)/debian/changelog.in
	$(Q)$(fill_in) scripts/package/debian/changelog.in >$(source)/debian/changelog
	$(call say,DEB,$(O)/deb)$(call package_build,$(source),dpkg-buildpackage --no-sign)

# Where rpm is not the system's package manager, it knows of no installed package.
rpm: dist
	$(Q)rm -rf $(O)/rpm && mkdir -p $(O)/rpm/SOURCES && cp $(DIST) $(O)/rpm/SOURCES
	$(Q)$(fill_in) scripts/package/perf-flame.spec.in >$(O)/rpm/perf-flame.spec
	$(call say,RPM,$(O)/rpm)$(call package_build,$(O)/rpm,rpmbuild -ba \
		$(if $(wildcard /etc/debian_version),--nodeps) \
		--define '_topdir $(abspath $(O))/rpm' perf-flame.spec)

check-packages: check-deps deb rpm | $(KERNEL_TREE)/Makefile
	$(call say,TEST,packages)$(call run_tests,$(PACKAGE_TESTS),$(PERF),\
		KERNEL_TREE=$(abspath $(KERNEL_TREE)))

check-all: check-packages

.PHONY: deb rpm check-packages
