# The `throng` command.

COMMAND := $(BUILD)/bin/throng
COMMAND_OBJECTS := $(call objects_of,$(wildcard cli/*.c cli/*/*.c))
COMMAND_FLAGS = $(shell pkg-config --cflags jansson)
COMMAND_LIBS = $(shell pkg-config --libs jansson) -pthread -lm

$(COMMAND_OBJECTS): OBJECT_FLAGS = $(COMMAND_FLAGS)
$(COMMAND_OBJECTS): | $(BUILD)/generated/packages_found

# So that a missing package is named, and not just its header.
$(BUILD)/generated/packages_found:
	@scripts/install-packages --check build
	@mkdir -p $(@D) && touch $@

$(COMMAND): $(COMMAND_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(COMMAND_OBJECTS) $(USE_LIBRARY) $(COMMAND_LIBS) -o $@

all: $(COMMAND)
