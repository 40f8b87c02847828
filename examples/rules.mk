# The examples, built for the tests that run them. Objective files are compiled at run time.

EXAMPLE_PROGRAMS := $(addprefix $(BUILD)/examples/,minimize batch_callback ask_tell decay_fit)
EXAMPLE_PLUGIN := $(BUILD)/examples/de.so
EXAMPLE_NVCC = $(shell command -v $(if $(filter undefined,$(origin NVCC)),nvcc,$(NVCC)))
EXAMPLES := $(EXAMPLE_PROGRAMS) $(EXAMPLE_PLUGIN) $(BUILD)/examples/minimize_static \
	$(if $(EXAMPLE_NVCC),$(BUILD)/examples/device_callback)

$(EXAMPLE_PROGRAMS): $(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $< $(USE_LIBRARY) -lm -o $@

$(BUILD)/examples/minimize_static: $(BUILD)/obj/examples/minimize.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

# The include path is how THRONG_EMBED finds the kernel file from here.
$(BUILD)/obj/examples/de_plugin/de.o: OBJECT_FLAGS := -fopenmp-simd -Iexamples/de_plugin
$(EXAMPLE_PLUGIN): $(BUILD)/obj/examples/de_plugin/de.o
	@mkdir -p $(@D)
	$(LINK) -shared $< -o $@

$(BUILD)/examples/device_callback: examples/device_callback.cu $(LIBRARY)
	@mkdir -p $(@D)
	$(EXAMPLE_NVCC) -arch=all-major -Wno-deprecated-gpu-targets -Ilib/include $< \
		-L$(BUILD)/lib -lthrong -Xlinker -rpath,'\$$ORIGIN/../lib' -o $@

.PHONY: examples
examples: $(EXAMPLES) ## build the example programs
