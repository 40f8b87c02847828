# libthrong: the core, and every folder under algorithms/ and problems/.
#
# A built-in folder NAME holds NAME.c, which defines THRONG_PLUGIN, and kernels, *_kernel.h,
# which are compiled here for each instruction set, and for each precision unless they define
# THRONG_F64_ONLY. Its tasks, *_tasks.h, are part of the files that include them.

LIBRARY := $(BUILD)/lib/libthrong.so
ARCHIVE := $(BUILD)/lib/libthrong.a
CUDA_PLUGIN_NAME := libthrong-cuda.so.$(VERSION)
LIBRARY_LIBS := -fopenmp -pthread -lcsv -ldl -lm
# For programs in $(BUILD)/bin and its siblings, wherever those are moved.
USE_LIBRARY := -L$(BUILD)/lib -lthrong -Wl,-rpath,'$$ORIGIN/../lib'

# The library passes the same flags to the compiler at run time. KERNEL_CFLAGS is for the build alone.
KERNEL_FLAGS := -O3 -fopenmp-simd -ffp-contract=off -fno-math-errno -fno-trapping-math \
	-fno-strict-aliasing
# Where each variable lies in code so inlined would take a third of the time to record.
KERNEL_CFLAGS ?= $(if $(filter -g,$(CFLAGS)),-g1)
SIMD_FLAGS_avx2 := -mavx2 -mfma
SIMD_FLAGS_avx512 := -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw \
	-mprefer-vector-width=512
SIMDS := portable $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
REAL_FLAGS_f32 := -DTHRONG_F32

KERNELS := $(sort $(wildcard algorithms/*/*_kernel.h problems/*/*_kernel.h))
KERNEL_STEMS := $(KERNELS:_kernel.h=)
F64_STEMS := $(patsubst %_kernel.h,%,$(shell grep -l '^.define THRONG_F64_ONLY' $(KERNELS)))
BUILTINS := $(sort $(patsubst %/,%,$(dir $(wildcard algorithms/*/*.c problems/*/*.c))))
PLUGINS := $(patsubst %/,%,$(dir $(sort $(shell grep -l '^THRONG_PLUGIN' $(BUILTINS:=/*.c)))))
# What code that is compiled at run time may include.
KERNEL_FOLDERS := lib/include/throng/kernel problems/include/throng/kernel
KERNEL_HEADERS := $(sort $(patsubst %,lib/include/throng/%.h,method objective ode run team) \
	$(filter-out %/ranks.h,$(wildcard lib/include/throng/detail/*.h $(KERNEL_FOLDERS:=/*.h))))
CORE_SOURCES := $(wildcard lib/*.c lib/*/*.c)
# The newest libclang, which is loaded at run time by the name that it gives itself.
LLVM ?= $(lastword $(shell ls -dv /usr/lib/llvm-*/include/clang-c 2>/dev/null | sed 's|/include/.*||'))
LIBCLANG_SONAME := $(shell objdump -p $(or $(LLVM),/usr)/lib*/libclang.so 2>/dev/null | sed -n 's/ *SONAME *//p')
CORE_FLAGS := -fopenmp $(LLVM:%=-idirafter %/include) -DLIBCLANG_SONAME='"$(firstword $(LIBCLANG_SONAME))"' \
	-I$(BUILD)/generated -DCUDA_PLUGIN='"$(CUDA_PLUGIN_NAME)"' \
	-DKERNEL_FLAGS='"$(KERNEL_FLAGS)"' -DAVX2_FLAGS='"$(SIMD_FLAGS_avx2)"' \
	-DAVX512_FLAGS='"$(SIMD_FLAGS_avx512)"'
LIBRARY_OBJECTS := $(call objects_of,$(CORE_SOURCES) $(wildcard problems/*.c $(BUILTINS:=/*.c)))

$(call objects_of,$(CORE_SOURCES)): OBJECT_FLAGS := $(CORE_FLAGS)
$(call objects_of,$(CORE_SOURCES) $(wildcard gpu/*.c)): private INCLUDES := -Ilib/include
$(BUILD)/obj/lib/cpu/host_method.o: OBJECT_FLAGS += -fno-strict-aliasing
$(call objects_of,$(wildcard lib/fronts/*.c)): OBJECT_FLAGS += -fno-trapping-math
$(BUILD)/obj/lib/cpu/descent.o: OBJECT_FLAGS += $(KERNEL_FLAGS) $(KERNEL_CFLAGS)

# Embedded text, which the compiler's own dependency lists miss.
$(BUILD)/obj/lib/builtins/builtins.o: $(BUILD)/generated/builtin_list.h $(KERNELS)
$(BUILD)/obj/lib/compile/toolchain.o: $(BUILD)/generated/builtin_list.h $(KERNEL_HEADERS)
$(BUILD)/obj/lib/cpu/unit_text.o: $(wildcard lib/cpu/unit/*)

comma := ,
kernel_words = $(subst /,$(comma) ,$(1)), $(if $(filter $(1),$(F64_STEMS)),F64,BOTH)
header_words = $(basename $(notdir $(1))), "$(subst /include/,/include/"$(comma) ",$(1))"
$(BUILD)/generated/builtin_list.h: $(wildcard algorithms problems $(KERNEL_FOLDERS)) $(KERNELS) lib/rules.mk
	@mkdir -p $(@D)
	echo '#define FOLDERS(X) $(foreach f,$(PLUGINS),X($(notdir $(f))))' > $@
	echo '#define KERNELS(X) $(foreach k,$(KERNEL_STEMS),X($(call kernel_words,$(k))))' >> $@
	echo '#define KERNEL_HEADERS(X) $(foreach h,$(KERNEL_HEADERS),X($(call header_words,$(h))))' >> $@

UNIT_algorithms := lib/cpu/unit/method_unit
UNIT_problems := lib/cpu/unit/objective_unit
unit_of = $(UNIT_$(firstword $(subst /, ,$(1))))
# The arguments that make a unit of a kernel's stem, up to the file to compile.
unit_arguments = -include $(call unit_of,$(1)).h -include $(1)_kernel.h -x c

define unit_rule # stem, precision, instruction set
LIBRARY_OBJECTS += $(BUILD)/obj/$(1)_$(2)_$(3).o
$(BUILD)/obj/$(1)_$(2)_$(3).o: $(call unit_of,$(1)).inc
	@mkdir -p $$(@D)
	$$(COMPILE) $(KERNEL_FLAGS) $(KERNEL_CFLAGS) $(SIMD_FLAGS_$(3)) $(REAL_FLAGS_$(2)) \
		-DTHRONG_UNIT=$(notdir $(1))_$(2)_$(3) $(call unit_arguments,$(1)) -c $$< -o $$@
endef

define folder_rules
$(call objects_of,$(wildcard $(1)/*.c)): OBJECT_FLAGS := -fopenmp-simd \
	$(if $(wildcard $(1)/*_tasks.h),$(KERNEL_FLAGS) $(KERNEL_CFLAGS)) \
	-DTHRONG_PLUGIN_ENTRY=register_$(notdir $(1))
$(call objects_of,$(wildcard $(1)/*.c)): $(wildcard $(1)/*.h $(1)/*.cuh $(1)/kernels/*)
endef
$(foreach folder,$(BUILTINS),$(eval $(call folder_rules,$(folder))))
$(foreach stem,$(KERNEL_STEMS),$(foreach real,f64 $(if $(filter $(stem),$(F64_STEMS)),,f32),\
	$(foreach simd,$(SIMDS),$(eval $(call unit_rule,$(stem),$(real),$(simd))))))

# nodelete: OpenMP's threads and the error message's destructor outlive a dlclose.
$(LIBRARY).$(VERSION): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,libthrong.so.$(ABI) -Wl,-z,nodelete $^ $(LIBRARY_LIBS) -o $@

$(LIBRARY): $(LIBRARY).$(VERSION)
	ln -sf $(<F) $@.$(ABI)
	ln -sf $(@F).$(ABI) $@

# One object with the internal names made local, so that none can clash with a program's own.
$(ARCHIVE): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(LD) -r $^ -o $(BUILD)/obj/throng.o
	objcopy --localize-hidden $(BUILD)/obj/throng.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/throng.o

all: $(LIBRARY) $(ARCHIVE)
