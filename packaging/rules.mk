# Installing, the source archive and the Debian packages.
#
# $(BUILD) is laid out as a prefix, and a file is named by its path within that. None of them knows
# the prefix, so an install can be moved.

PACKAGES ?= $(BUILD)/packages
MAINTAINER ?= throng developers <throng@example.invalid>
LDCONFIG ?= /sbin/ldconfig
# The date on all that is packaged: that of the last commit, which the archive gives to its files.
SOURCE_DATE_EPOCH ?= $(shell test -e .git && git log -1 --format=%ct 2>/dev/null \
	|| stat -c %Y Makefile)
DATED = SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH)

within_build = $(patsubst $(BUILD)/%,%,$(1))
library_files = $(call within_build,$(1) $(1).$(ABI) $(1).$(VERSION))
support_files = lib/pkgconfig/$(1).pc share/man/man1/$(1).1 share/bash-completion/completions/$(1)

MPI_HEADER := include/throng/mpi.h
HEADERS := $(patsubst problems/%,%,$(patsubst lib/%,%,$(wildcard \
	$(foreach top,lib problems,$(top)/include/throng/*.h $(top)/include/throng/*/*.h))))
PLAIN_SUPPORT := $(call support_files,throng) lib/cmake/throng/throng-config.cmake \
	lib/cmake/throng/throng-config-version.cmake
# The manual comes with the sources that it links to, so that its links work where it is installed.
LINKED_SOURCES := $(shell grep -rohE --include='*.md' \
	'[.][.]/(algorithms|lib|problems|tests)/[A-Za-z_./]*' docs results | cut -c 4-)
# wildcard passes over stray files with spaces in their names, which make cannot take.
DOCUMENTS := $(addprefix share/doc/throng/,$(sort $(wildcard $(shell find README.md docs examples \
	results $(LINKED_SOURCES) -type f ! -name '*.so' ! -name '*.pyc'))))
PLAIN_FILES := $(call within_build,$(COMMAND) $(ARCHIVE) $(CUDA_PLUGIN) $(NVRTC_PROCESS)) \
	$(call library_files,$(LIBRARY)) $(filter-out $(MPI_HEADER),$(HEADERS)) $(PLAIN_SUPPORT) \
	$(DOCUMENTS)
ifdef MPI_LIBRARY
MPI_SUPPORT := $(call support_files,throng-mpi) lib/cmake/throng/throng-mpi.cmake
MPI_FILES := $(call within_build,$(MPI_COMMAND)) $(call library_files,$(MPI_LIBRARY)) \
	$(MPI_HEADER) $(MPI_SUPPORT)
endif

# So that `sudo make install` has nothing left to build.
all: $(addprefix $(BUILD)/,$(HEADERS) $(PLAIN_SUPPORT) $(MPI_SUPPORT) $(DOCUMENTS)) note-compilers

path_of = $(if $(1),$(shell command -v $(1)))
COMPILERS = printf '%s ?= %s\n' NVCC '$(call path_of,$(NVCC))' MPICC '$(call path_of,$(MPICC))'
.PHONY: note-compilers
note-compilers:
	@mkdir -p $(BUILD)
	@$(COMPILERS) | cmp -s - $(BUILD)/compilers.mk || $(COMPILERS) > $(BUILD)/compilers.mk

$(BUILD)/share/doc/throng/%: %
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/include/%: lib/include/%
	@install -D -m 644 $< $@
$(BUILD)/include/%: problems/include/%
	@install -D -m 644 $< $@

POINTER_BYTES = $(shell echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -)
define fill_in
@mkdir -p $(@D)
sed -e 's/@VERSION@/$(VERSION)/' -e 's/@ABI@/$(ABI)/' -e 's/@LIBS@/$(LIBRARY_LIBS)/' \
	-e 's/@POINTER_BYTES@/$(POINTER_BYTES)/' $< > $@
endef

$(BUILD)/lib/pkgconfig/%: packaging/pkgconfig/%.in $(LIBRARY).$(VERSION)
	$(fill_in)

$(BUILD)/lib/cmake/throng/%: packaging/cmake/%.in $(LIBRARY).$(VERSION)
	$(fill_in)

# throng-mpi has the same help, but would start MPI to print it, which a cluster may forbid here.
$(BUILD)/share/man/man1/%.1: $(COMMAND) $(wildcard packaging/man/*)
	@mkdir -p $(@D)
	$(DATED) packaging/man/write $* $(VERSION) $< > $@

$(BUILD)/share/bash-completion/completions/%: packaging/completion.bash
	@mkdir -p $(@D)
	cp $< $@

.PHONY: install uninstall dist deb

# These reach the shell as variables, so they may hold spaces and quotes.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(PREFIX)
deb: export MAINTAINER := $(MAINTAINER)
dist deb: export PACKAGE_FOLDER = $(PACKAGES)
REFRESH_LOADER = $(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || $(LDCONFIG))

install: all ## install under PREFIX (default /usr/local), within DESTDIR if given
	$(if $(and $(DESTDIR),$(filter-out /%,$(firstword $(PREFIX)))),$(error with DESTDIR, PREFIX must begin with /))
	@packaging/install $(BUILD) "$$INSTALL_ROOT" $(PLAIN_FILES) $(MPI_FILES)
	@$(REFRESH_LOADER)

uninstall: ## remove what install put under the same PREFIX and DESTDIR
	@packaging/uninstall "$$INSTALL_ROOT"
	@$(REFRESH_LOADER)

dist: ## write the source archive into build/packages
	@$(DATED) packaging/dist $(BUILD) "$$PACKAGE_FOLDER" throng-$(VERSION)

deb: all ## write the Debian package into build/packages, and another for MPI if that is built
	@scripts/install-packages --check deb
	@$(DATED) packaging/deb/write $(BUILD) "$$PACKAGE_FOLDER" throng $(VERSION) $(ABI) $(PLAIN_FILES)
ifdef MPI_LIBRARY
	@$(DATED) packaging/deb/write $(BUILD) "$$PACKAGE_FOLDER" throng-mpi $(VERSION) $(ABI) $(MPI_FILES)
endif
