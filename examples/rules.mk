# The examples, built for the tests that run them. Objective files are compiled at run time.

EXAMPLE_PROGRAMS := $(addprefix $(BUILD)/examples/,minimize batch_callback ask_tell decay_fit \
	keyboard cluster fit deliveries front)
EXAMPLE_PLUGINS := $(BUILD)/examples/de.so $(BUILD)/examples/subset.so
EXAMPLES := $(EXAMPLE_PROGRAMS) $(EXAMPLE_PLUGINS) $(BUILD)/examples/minimize_static \
	$(if $(NVCC),$(BUILD)/examples/device_callback)

$(EXAMPLE_PROGRAMS): $(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $< $(USE_LIBRARY) -lm -o $@

$(BUILD)/examples/minimize_static: $(BUILD)/obj/examples/minimize.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

# The include path is how THRONG_EMBED finds the kernel file from here.
$(BUILD)/obj/examples/de_plugin/de.o: OBJECT_FLAGS := -fopenmp-simd -Iexamples/de_plugin
$(BUILD)/examples/de.so: $(BUILD)/obj/examples/de_plugin/de.o
	@mkdir -p $(@D)
	$(LINK) -shared $< -o $@

$(BUILD)/examples/subset.so: $(BUILD)/obj/examples/subset_plugin/subset.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -shared $< $(USE_LIBRARY) -o $@

$(BUILD)/obj/examples/device_callback.o: examples/device_callback.cu lib/include/throng/throng.h
	@mkdir -p $(@D)
	$(NVCC) -arch=all-major -Wno-deprecated-gpu-targets $(INCLUDES) -c $< -o $@

# Not linked by nvcc, which passes $ORIGIN through a shell.
$(BUILD)/examples/device_callback: $(BUILD)/obj/examples/device_callback.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $< $(USE_LIBRARY) $(addprefix -L,$(CUDA_LIB)) -lcudart_static -lstdc++ -pthread -ldl \
		-lrt -o $@

.PHONY: examples
examples: $(EXAMPLES) ## build the example programs
