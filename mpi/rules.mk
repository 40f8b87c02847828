# libthrong-mpi and throng-mpi, built where an MPI compiler is found. MPICC= leaves them out.

MPICC ?= $(shell command -v mpicc)

ifneq ($(MPICC),)
MPI_LIBRARY := $(BUILD)/lib/libthrong-mpi.so
MPI_COMMAND := $(BUILD)/bin/throng-mpi
# Open MPI's wrapper and MPICH's both show their command line. Its flags go to our own compiler.
MPI_SHOWN := $(shell $(MPICC) -show)
MPI_FLAGS := $(patsubst -I%,-isystem %,$(filter -I% -D%,$(MPI_SHOWN))) -pthread
MPI_LIBS := $(filter -L% -l% -Wl%,$(MPI_SHOWN)) -pthread -lm
MPI_OBJECTS := $(call objects_of,$(filter-out mpi/command.c mpi/run.c,$(wildcard mpi/*.c)))

$(call objects_of,$(wildcard mpi/*.c)): OBJECT_FLAGS := $(MPI_FLAGS)

$(MPI_LIBRARY).$(VERSION): $(BUILD)/obj/mpi/run.o $(MPI_OBJECTS) $(LIBRARY)
	$(LINK) -shared -Wl,-soname,libthrong-mpi.so.$(ABI) $(filter %.o,$^) -L$(BUILD)/lib -lthrong \
		-Wl,-rpath,'$$ORIGIN' $(MPI_LIBS) -o $@

$(MPI_LIBRARY): $(MPI_LIBRARY).$(VERSION)
	ln -sf $(<F) $@.$(ABI)
	ln -sf $(@F).$(ABI) $@

$(MPI_COMMAND): $(BUILD)/obj/mpi/command.o $(MPI_OBJECTS) \
		$(filter-out %/main.o,$(COMMAND_OBJECTS)) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(USE_LIBRARY) $(COMMAND_LIBS) $(MPI_LIBS) -o $@

all: $(MPI_LIBRARY) $(MPI_COMMAND)

# What the tests start under mpirun.
MPI_JOB_OBJECTS := $(call objects_of,$(wildcard tests/mpi/job/*.c))
$(MPI_JOB_OBJECTS): OBJECT_FLAGS := $(MPI_FLAGS)
$(BUILD)/tests/mpi_job: $(MPI_JOB_OBJECTS) $(MPI_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(MPI_JOB_OBJECTS) $(USE_LIBRARY) -lthrong-mpi $(MPI_LIBS) -o $@
$(BUILD)/tests/mpi_library_test: | $(BUILD)/tests/mpi_job $(MPI_COMMAND)
endif
