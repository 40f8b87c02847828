# The CUDA back end, built where nvcc is found. It is plain C: its kernels are
# embedded as text and compiled at run time, for the card and the job at hand.

GPU_SOURCES := $(wildcard gpu/*.c)

ifneq ($(NVCC),)
CUDA_ROOT := $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
CUDA_INCLUDE := $(firstword $(dir $(wildcard $(CUDA_ROOT)/include/nvrtc.h \
	$(CUDA_ROOT)/targets/*/include/nvrtc.h)) /usr/include)
CUDA_LIB := $(firstword $(dir $(wildcard $(CUDA_ROOT)/lib*/libnvrtc.so)))
CUDA_PLUGIN := $(BUILD)/lib/$(CUDA_PLUGIN_NAME)
GPU_FLAGS := -pthread -idirafter $(CUDA_INCLUDE) -DCUDA_INCLUDE='"$(CUDA_INCLUDE)"'

$(call objects_of,$(GPU_SOURCES)): OBJECT_FLAGS := $(GPU_FLAGS)
$(BUILD)/obj/gpu/program_text.o: $(wildcard gpu/kernels/*)

$(CUDA_PLUGIN): $(call objects_of,$(GPU_SOURCES))
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(if $(CUDA_LIB),-L$(CUDA_LIB) -Wl$(comma)-rpath$(comma)$(CUDA_LIB)) \
		-lnvrtc -pthread -ldl -lm -o $@

all: $(CUDA_PLUGIN)

# The tests' reference for random numbers.
$(BUILD)/tests/curand_words: tests/gpu/curand_words.cu
	@mkdir -p $(@D)
	$(NVCC) -Wno-deprecated-gpu-targets $< -o $@
$(BUILD)/tests/gpu_random_test: | $(BUILD)/tests/curand_words
endif
