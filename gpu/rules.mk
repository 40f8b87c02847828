# The CUDA back end, built where nvcc is found. But for Thrust it is plain C: its kernels
# are embedded as text and compiled at run time, for the card and the job at hand.

GPU_SOURCES := $(wildcard gpu/*.c)

ifneq ($(NVCC),)
CUDA_ROOT := $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
CUDA_INCLUDE := $(firstword $(dir $(wildcard $(CUDA_ROOT)/include/nvrtc.h \
	$(CUDA_ROOT)/targets/*/include/nvrtc.h)) /usr/include)
CUDA_LIB := $(firstword $(dir $(wildcard $(CUDA_ROOT)/lib*/libnvrtc.so)))
CUDA_PLUGIN := $(BUILD)/lib/$(CUDA_PLUGIN_NAME)

# Thrust's machine code: for the first card of each family from 7.0 that this nvcc knows, which
# serves the whole family. For later families the driver compiles the oldest one's PTX.
CUDA_ARCHS := $(shell $(NVCC) --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$$/\1/p' | sort -n | \
	awk '$$1 >= 70 && !seen[int($$1 / 10)]++')
with_commas = $(subst $() ,$(comma),$(1))
OLDEST_PTX := compute_$(firstword $(CUDA_ARCHS))
CUDA_CODE := -gencode arch=$(OLDEST_PTX),code=[$(call with_commas,$(OLDEST_PTX) $(CUDA_ARCHS:%=sm_%))]

# The default method's generic program is built for the usual ones of those, at some seconds each.
PREBUILT_ARCHS ?= $(filter 80 90 120,$(CUDA_ARCHS))
PREBUILT_FILE := $(BUILD)/generated/prebuilt_kernels
NVRTC_PROCESS := $(BUILD)/lib/throng-nvrtc-$(VERSION)

# This toolkit's headers go before those of another in the system's own folders.
CUDA_HEADERS := $(addprefix -isystem ,$(filter-out /usr/include,$(abspath $(CUDA_INCLUDE))))
GPU_FLAGS := -pthread $(CUDA_HEADERS) -DCUDA_INCLUDE='"$(CUDA_INCLUDE)"' \
	-DTHRUST_ARCHITECTURES=$(call with_commas,$(CUDA_ARCHS)) \
	-DPREBUILT_ARCHITECTURES=$(call with_commas,$(PREBUILT_ARCHS)) \
	-DPREBUILT_FILE='"$(PREBUILT_FILE)"' -DNVRTC_PROCESS='"$(notdir $(NVRTC_PROCESS))"'

$(call objects_of,$(GPU_SOURCES) $(wildcard gpu/tools/*.c)): private OBJECT_FLAGS := $(GPU_FLAGS)
$(BUILD)/obj/gpu/program_text.o: $(wildcard gpu/kernels/*)

THRUST_OBJECTS := $(patsubst %.cu,$(BUILD)/obj/%.o,$(wildcard gpu/*.cu))
$(BUILD)/obj/gpu/survival_rules.o: lib/include/throng/detail/directions.h
$(THRUST_OBJECTS): $(BUILD)/obj/%.o: %.cu gpu/collectives.h gpu/thrust_queue.cuh lib/include/throng/run.h
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 -O2 --extended-lambda $(CUDA_CODE) -Wno-deprecated-gpu-targets -Ilib/include \
		-Xcompiler -fPIC,-fvisibility=hidden -c $< -o $@

CUDA_OBJECTS := $(THRUST_OBJECTS) $(call objects_of,$(GPU_SOURCES))
CUDA_LIBS := -Wl,--exclude-libs,ALL -lcudart_static -lstdc++ -lrt -pthread -ldl -lm
USE_NVRTC := $(if $(CUDA_LIB),-L$(CUDA_LIB) -Wl$(comma)-rpath$(comma)$(CUDA_LIB)) -lnvrtc
$(CUDA_PLUGIN): $(CUDA_OBJECTS) | $(NVRTC_PROCESS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(USE_NVRTC) $(CUDA_LIBS) -o $@

NVRTC_PROCESS_OBJECTS := $(call objects_of,gpu/tools/nvrtc_process.c gpu/tools/races.c)
$(NVRTC_PROCESS): $(NVRTC_PROCESS_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(USE_NVRTC) -o $@

# From an archive, the linker takes only the parts of the back end that compile.
$(BUILD)/generated/prebuild.so: $(call objects_of,gpu/tools/prebuild.c \
		$(filter-out gpu/prebuilt.c,$(GPU_SOURCES)))
	@mkdir -p $(@D)
	rm -f $(@:.so=.a)
	$(AR) rcs $(@:.so=.a) $(filter-out $<,$^)
	$(LINK) -shared $< $(@:.so=.a) $(USE_NVRTC) -pthread -ldl -lm -o $@

# The plugin looks for NVRTC's program beside itself. The tests' cache spares compiling again where
# no kernel has changed.
$(PREBUILT_FILE): $(BUILD)/generated/prebuild.so $(COMMAND) $(LIBRARY).$(VERSION) $(NVRTC_PROCESS)
	ln -sf ../lib/$(notdir $(NVRTC_PROCESS)) $(@D)
	XDG_CACHE_HOME='$(abspath $(BUILD))/test-cache' ASAN_OPTIONS=detect_leaks=0 \
		$(COMMAND) solve sphere --plugin $< --backend cuda --check > /dev/null
$(BUILD)/obj/gpu/prebuilt.o: $(PREBUILT_FILE)

all: $(CUDA_PLUGIN)

# The tests' reference for random numbers.
$(BUILD)/tests/curand_words: tests/gpu/curand_words.cu
	@mkdir -p $(@D)
	$(NVCC) -Wno-deprecated-gpu-targets $< -o $@
$(BUILD)/tests/gpu_random_test: | $(BUILD)/tests/curand_words

MOCK_DRIVER := $(BUILD)/tests/mock_driver/libcuda.so.1
$(MOCK_DRIVER): $(wildcard tests/gpu/mock_driver/*.c) gpu/driver.h
	@mkdir -p $(@D)
	$(LINK) -shared -fPIC -Ilib/include $(GPU_FLAGS) $(filter %.c,$^) -o $@
$(BUILD)/tests/gpu_cards_test: | $(MOCK_DRIVER) $(CUDA_PLUGIN) $(COMMAND)

# The back end once more, with the oldest NVRTC that it supports, and for the oldest card.
OLD_NVRTC := $(BUILD)/nvrtc-12.0
OLD_NVRTC_LIBRARY := $(OLD_NVRTC)/nvidia/cuda_nvrtc/lib/libnvrtc.so.12
$(OLD_NVRTC_LIBRARY):
	python3 -m venv $(OLD_NVRTC)/python
	$(OLD_NVRTC)/python/bin/pip install -q --target $(OLD_NVRTC) nvidia-cuda-nvrtc-cu12==12.0.76

$(OLD_NVRTC)/$(CUDA_PLUGIN_NAME): gpu/card.c $(OLD_NVRTC_LIBRARY) $(CUDA_OBJECTS)
	$(LINK) -shared -fPIC -Ilib/include $(GPU_FLAGS) -DNOMINAL_ARCHITECTURE=70 \
		$(filter-out %/card.o,$^) $(addprefix -L,$(CUDA_LIB)) $(CUDA_LIBS) -o $@

OLD_NVRTC_PROCESS := $(OLD_NVRTC)/$(notdir $(NVRTC_PROCESS))
$(OLD_NVRTC_PROCESS): $(NVRTC_PROCESS_OBJECTS) $(OLD_NVRTC_LIBRARY)
	$(LINK) $^ -o $@

$(OLD_NVRTC)/prebuild.so: gpu/tools/prebuild.c $(OLD_NVRTC_LIBRARY) $(BUILD)/generated/prebuild.so
	$(LINK) -shared -fPIC -Ilib/include $(GPU_FLAGS) -UPREBUILT_FILE -DPREBUILT_FILE='"/dev/null"' \
		-UPREBUILT_ARCHITECTURES -DPREBUILT_ARCHITECTURES=80 \
		$< $(BUILD)/generated/prebuild.a $(OLD_NVRTC_LIBRARY) -ldl -lm -o $@

OLD_NVRTC_TESTS := $(addprefix $(BUILD)/tests/,gpu_dialect_test gpu_translation_test \
	fit_model_test lib_queue_test)
.PHONY: test-old-nvrtc
test-old-nvrtc: $(OLD_NVRTC)/$(CUDA_PLUGIN_NAME) $(OLD_NVRTC)/prebuild.so $(OLD_NVRTC_PROCESS)
test-old-nvrtc: $(OLD_NVRTC_TESTS)
test-old-nvrtc: all ## compile each kind of kernel with NVRTC 12.0, from PyPI
	cp -P $(LIBRARY).* $(OLD_NVRTC)
	LD_LIBRARY_PATH=$(OLD_NVRTC):$(dir $(OLD_NVRTC_LIBRARY)) tests/gpu/compile-each-kind $(BUILD) \
		$(OLD_NVRTC_TESTS)
else
test-old-nvrtc:
	@echo 'test-old-nvrtc: skipped in a build without CUDA'
endif
