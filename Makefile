# throng. `make help` lists the targets. Building installs nothing.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# An install is of what was built, though sudo may have another PATH.
ifneq ($(filter install deb,$(MAKECMDGOALS)),)
-include $(BUILD)/compilers.mk
endif
# NVCC= builds without CUDA.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
NVCC_RELEASE := $(if $(NVCC),$(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\).*/\1/p'))
ifneq ($(filter 7.% 8.% 9.% 10.% 11.%,$(NVCC_RELEASE)),)
$(info Building without CUDA: $(NVCC) is release $(NVCC_RELEASE), and throng needs 12.0 or later. \
	NVCC=PATH names another.)
override NVCC :=
endif

VERSION := $(shell sed -n 's/^.define THRONG_VERSION "\(.*\)"/\1/p' lib/include/throng/throng.h)
ABI := 0

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# clang also warns of what is meant: members left zero, & for a test without a branch, and simd
# loops that it leaves scalar.
CLANG_WARNINGS := -Wno-missing-field-initializers -Wno-bitwise-instead-of-logical -Wno-pass-failed
WARNINGS += $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),$(CLANG_WARNINGS))
INCLUDES := -Ilib/include -Iproblems/include
# Contraction stays off so that every path rounds alike: kernels write their fma calls out. The
# map keeps this folder's name out of what is installed. Link-time optimisation, which some
# distributions ask for, would keep the archive's internal names from being hidden.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE $(INCLUDES) -fPIC -fvisibility=hidden -ffp-contract=off \
	-fdebug-prefix-map="$$PWD"=. $(WARNINGS) -MMD -MP $(CPPFLAGS) $(CFLAGS) -fno-lto
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.DELETE_ON_ERROR:
.PHONY: all clean help test demo
all: ## build the libraries and the command, with CUDA where nvcc is found

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(OBJECT_FLAGS) -c $< -o $@

include lib/rules.mk
include $(filter-out lib/rules.mk,$(sort $(wildcard */rules.mk)))

# A second make does the work, since the first read its rules before the packages were there.
IN_PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

test: ## install missing packages, then run the tests that need no GPU
	@scripts/install-packages build plot test
	@$(MAKE) $(IN_PARALLEL) -s run-tests

demo: ## install missing packages, then solve a few functions and draw their convergence
	@scripts/install-packages build plot
	@$(MAKE) $(IN_PARALLEL) -s all
	@scripts/demo $(COMMAND) $(BUILD)/demo

clean: ## remove the build folder
	rm -rf $(BUILD)

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(filter Makefile %.mk,$(MAKEFILE_LIST)) | expand -t 15

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
