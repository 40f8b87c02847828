# Linting.

.PHONY: lint lint-format lint-scripts lint-python tidy-rates

CODE_FOLDERS := lib algorithms problems gpu cli $(wildcard mpi) tests examples results
code_files = $(shell find $(CODE_FOLDERS) -name '*.$(1)' -not -path 'tests/cli/*/*')
PYTHON_TOOLS := $(BUILD)/python

# clang-tidy reaches headers through the files that include them, and kernel files through their
# units. It cannot parse this CUDA version, so device code is checked by the tests that compile it.
MPI_SOURCES = $(shell grep -lE 'include <(throng/)?mpi\.h>' $(call code_files,c)) mpi/%
TIDY_SOURCES = $(filter-out $(if $(NVCC),,gpu/% tests/gpu/mock_driver/%) $(if $(MPICC),,$(MPI_SOURCES)),$(call code_files,c))
# The analyzer's steps for each function. Its own default, 225000, takes CI past its 25 minutes.
ANALYZER_NODES ?= 40000
TIDY = clang-tidy --quiet $(1) -- -std=c11 -D_GNU_SOURCE $(INCLUDES) $(WARNINGS) \
	$(CLANG_WARNINGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) $(2)
TIDY_FLAGS = $(CORE_FLAGS) $(GPU_FLAGS) $(MPI_FLAGS) $(TEST_FLAGS)
tidy/examples/decay_objective.c: TIDY_FLAGS += -DTHRONG_DATA_NAMES=times,readings
tidy/examples/keyboard_objective.c: TIDY_FLAGS += -DTHRONG_DATA_NAMES=triples
tidy/results/models/spectrum.c tidy/results/models/portfolio.c: TIDY_FLAGS += -DTHRONG_DATA_NAMES=rows
tidy/tests/fixtures/long_landscape.c: TIDY_FLAGS += -DTHRONG_DATA_NAMES=parameters

tidy/%: $(BUILD)/generated/builtin_list.h
	@$(call TIDY,$*,$(TIDY_FLAGS) -Wno-missing-prototypes) 2> /dev/null

tidy-unit/%:
	@$(call TIDY,$(call unit_of,$*).inc,-fopenmp-simd -DTHRONG_UNIT=unit \
		$(call unit_arguments,$*)) 2> /dev/null

tidy-rates:
	@$(call TIDY,tests/fixtures/fit_model.c,-fopenmp-simd -DFIT_STATES=1) 2> /dev/null

lint-format:
	@clang-format --dry-run --Werror $(foreach type,c h inc cu cuh,$(call code_files,$(type)))

lint-scripts:
	@shellcheck $$(grep -rlE '^#!/bin/(ba)?sh' .ci scripts packaging $(CODE_FOLDERS) --exclude='*.[ch]' \
		--exclude='*.md') packaging/completion.bash

$(PYTHON_TOOLS)/bin/mypy:
	python3 -m venv $(PYTHON_TOOLS)
	$(PYTHON_TOOLS)/bin/pip install -q mypy==2.5.0 ruff==0.17.8

lint-python: $(PYTHON_TOOLS)/bin/mypy
	@$(PYTHON_TOOLS)/bin/ruff check -q && $(PYTHON_TOOLS)/bin/ruff format -q --check
	@$(PYTHON_TOOLS)/bin/mypy

lint: ## run clang-format, clang-tidy, shellcheck, ruff and mypy; any warning fails
	@scripts/install-packages --check build test lint
	@$(MAKE) $(IN_PARALLEL) -s -k lint-format lint-scripts lint-python tidy-rates \
		$(addprefix tidy/,$(TIDY_SOURCES)) $(addprefix tidy-unit/,$(KERNEL_STEMS))
