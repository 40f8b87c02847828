# The CUDA back end, built where nvcc is found. But for Thrust it is plain C: its kernels
# are embedded as text and compiled at run time, for the card and the job at hand.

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

# Machine code for the A100's and H100's families. The driver compiles for other cards, once.
OLDEST_ARCH = $(firstword $(filter compute_7%,$(shell $(NVCC) --list-gpu-arch)) compute_80)
CUDA_ARCHS ?= -gencode arch=$(OLDEST_ARCH),code=[$(OLDEST_ARCH),sm_80,sm_90]

$(BUILD)/obj/gpu/collectives.o: gpu/collectives.cu gpu/collectives.h lib/include/throng/run.h
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 -O2 $(CUDA_ARCHS) -Wno-deprecated-gpu-targets -Ilib/include \
		-Xcompiler -fPIC,-fvisibility=hidden -c $< -o $@

$(CUDA_PLUGIN): $(BUILD)/obj/gpu/collectives.o $(call objects_of,$(GPU_SOURCES))
	@mkdir -p $(@D)
	$(LINK) -shared $^ $(if $(CUDA_LIB),-L$(CUDA_LIB) -Wl$(comma)-rpath$(comma)$(CUDA_LIB)) \
		-Wl,--exclude-libs,ALL -lnvrtc -lcudart_static -lstdc++ -lrt -pthread -ldl -lm -o $@

all: $(CUDA_PLUGIN)

# The tests' reference for random numbers.
$(BUILD)/tests/curand_words: tests/gpu/curand_words.cu
	@mkdir -p $(@D)
	$(NVCC) -Wno-deprecated-gpu-targets $< -o $@
$(BUILD)/tests/gpu_random_test: | $(BUILD)/tests/curand_words
endif
