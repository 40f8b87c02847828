# A program per tests/FOLDER/NAME_test.c, linked with tests/support and with the folder's other
# files. Each tests/fixtures/NAME_plugin.c becomes a shared object for them to load.

TEST_SOURCES := $(wildcard tests/*/*_test.c)
test_program = $(BUILD)/tests/$(subst /,_,$(patsubst tests/%.c,%,$(1)))
TEST_PROGRAMS := $(foreach source,$(TEST_SOURCES),$(call test_program,$(source)))
TEST_FLAGS = $(shell pkg-config --cflags check jansson) -pthread -fopenmp-simd -Itests/support
# Archives where there are any, so that the programs also run on a GPU machine without these.
archive_or_flag = $(or $(wildcard $(shell $(CC) -print-file-name=lib$(1).a)),-l$(1))
TEST_LIBS = $(patsubst -ljansson,$(call archive_or_flag,jansson),$(patsubst \
	-lsubunit,$(call archive_or_flag,subunit),$(shell pkg-config --libs check jansson))) \
	-pthread -ldl -lm

$(BUILD)/obj/tests/%.o: OBJECT_FLAGS = $(TEST_FLAGS)

define test_rule
$(call test_program,$(1)): $(LIBRARY) $(call objects_of,$(1) $(wildcard tests/support/*.c) \
		$(filter-out %_test.c,$(wildcard $(dir $(1))*.c)))
	@mkdir -p $$(@D)
	$$(LINK) $$(filter %.o,$$^) $$(USE_LIBRARY) $$(TEST_LIBS) -o $$@
endef
$(foreach source,$(TEST_SOURCES),$(eval $(call test_rule,$(source))))

TEST_PLUGINS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/fixtures/*_plugin.c))
$(TEST_PLUGINS): $(BUILD)/%.so: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	$(LINK) -shared $< -o $@

# So that one program can be built and run alone.
$(TEST_PROGRAMS): | $(TEST_PLUGINS) $(EXAMPLE_PLUGINS)
$(filter $(BUILD)/tests/examples_%,$(TEST_PROGRAMS)): | $(EXAMPLES)
$(BUILD)/tests/lib_linking_test: | $(ARCHIVE) $(BUILD)/examples/minimize_static
$(filter $(BUILD)/tests/packaging_% $(BUILD)/tests/docs_%,$(TEST_PROGRAMS)): | all

.PHONY: test-programs run-tests test-gpu test-packages record-abi
test-programs: all $(TEST_PROGRAMS)

run-tests: test-programs
	tests/run cpu $(TEST_PROGRAMS)

test-gpu: test-programs ## run the tests that need a GPU; fails without one
	$(BUILD)/bin/throng eval sphere --at 0 --backend cuda > /dev/null
	SHARDS=$${SHARDS:-$$(nproc)} tests/run gpu $(TEST_PROGRAMS)

VARIANTS ?= default no-cuda clang
test-packages: dist ## install from the archive, a .deb and a clone, and use each; two builds per variant
	@scripts/install-packages build plot test deb packages
	@tests/packaging/from-each-source $(PACKAGES)/throng-$(VERSION).tar.gz $(VARIANTS)

record-abi: all ## record the symbols, types and fields that the library has gained
	@tests/packaging/abi/record $(LIBRARY)

include tests/fuzz/rules.mk
