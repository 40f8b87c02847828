# A libFuzzer program per tests/fuzz/NAME_fuzz.c, linked with the library's or the command's own
# objects. A second make builds those with clang, and leaves the kernels without sanitizers.

FUZZ_SECONDS ?= 600
FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))

.PHONY: fuzz
fuzz: all ## run each reader under libFuzzer and the sanitizers for FUZZ_SECONDS; needs clang
	@scripts/install-packages fuzz
	@tests/fuzz/seeds $(COMMAND) $(BUILD)/fuzz/corpus
	@$(MAKE) $(IN_PARALLEL) -s -k BUILD=$(BUILD)/fuzz CC=clang NVCC= WARNINGS=-w \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
		KERNEL_FLAGS='-g0 -fopenmp-simd -fno-strict-aliasing -fno-sanitize=all' \
		$(addprefix run-fuzzer/,$(FUZZERS))

.PRECIOUS: $(BUILD)/%_fuzz $(BUILD)/obj/%.o
$(BUILD)/%_fuzz: $(BUILD)/obj/tests/fuzz/%_fuzz.o $(BUILD)/obj/tests/fuzz/bundle.o
	$(LINK) -fsanitize=fuzzer $^ $(LIBRARY_LIBS) $(COMMAND_LIBS) -o $@
$(BUILD)/checkpoint_fuzz $(BUILD)/formula_fuzz: $(LIBRARY_OBJECTS)
$(BUILD)/inputs_fuzz $(BUILD)/results_fuzz: $(BUILD)/obj/tests/fuzz/words.o \
		$(filter-out %/main.o,$(COMMAND_OBJECTS)) $(ARCHIVE)

# The paths are absolute, since a fuzzer works in a folder of its own. The sanitizer limits memory,
# since it may take libFuzzer's own thread for that as a leak.
run-fuzzer/%: $(BUILD)/%_fuzz
	@ASAN_OPTIONS=hard_rss_limit_mb=2048 $< -rss_limit_mb=0 -malloc_limit_mb=2048 \
		-max_total_time=$(FUZZ_SECONDS) -timeout=20 -close_fd_mask=3 \
		-artifact_prefix=$(abspath $(BUILD))/$*- $(abspath $(BUILD))/corpus/$* > $(BUILD)/$*.log 2>&1 \
		|| { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
