# Benchmarks that make remakes. results/README.md has the others.

PEERS ?= python3

.PHONY: results-bbob
results-bbob: all ## remake the BBOB table and plots; PEERS is a Python with the peers installed
	$(PEERS) -m results.bbob --throng $(COMMAND) --output results/bbob
	scripts/demo $(COMMAND) $(BUILD)/demo > /dev/null
	cp $(BUILD)/demo/convergence.png docs/demo.png
