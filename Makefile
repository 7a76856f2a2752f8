PYTHON ?= $(or $(shell command -v python$(file <.python-version)),python3)
VENV := .venv
BIN := $(VENV)/bin
MESSAGE_SOURCES := $(wildcard tools/vision_msgs/* attention_ros/messages/vision_msgs/*.msg)

# Set by the ROS wheels of an environment that is already active; ours would then skip its own start-up.
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: setup demo test docs

setup: $(VENV)/.messages $(VENV)/.simulator $(VENV)/.weights

# SOURCE reaches the command through the environment, so that neither make nor the shell reads it as code.
override SOURCE := $(value SOURCE)
export SOURCE
demo: setup
	@$(BIN)/attention-ros demo $${SOURCE:+--source "$$SOURCE"}

# The nodes' tests have timeouts, so they get the machine to themselves.
test: setup $(VENV)/.test-weights
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --ignore test/nodes --numprocesses 2 --dist worksteal
	$(BIN)/pytest test/nodes

# Rewrites what follows from the typed settings: the table in docs/nodes.md, and config/attention.yaml.
docs: $(VENV)/.packages
	$(BIN)/python tools/write_settings.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)
	touch $(VENV)/COLCON_IGNORE

$(VENV)/.packages: setup.py requirements.txt | $(BIN)/pip
	$(BIN)/pip install --editable '.[ros,sim,dev]'
	touch $@

$(VENV)/.messages: $(MESSAGE_SOURCES) | $(VENV)/.packages
	$(BIN)/pip install --no-deps --force-reinstall ./tools/vision_msgs
	touch $@

# Only the simulator needs system packages, so a machine without them can still run the demo.
$(VENV)/.simulator: | $(VENV)/.packages
	$(BIN)/attention-ros sim --prepare && touch $@ || echo "The simulator is not ready; everything else is."

# Tried once. Without them the demo replays recorded tracks, and any other command tries again or says what to do.
$(VENV)/.weights: | $(VENV)/.packages
	$(BIN)/attention-ros models --download || echo "Some weights could not be had; everything else is ready."
	touch $@

$(VENV)/.test-weights: tools/fetch_test_weights.py | $(VENV)/.packages
	$(BIN)/python $< $(VENV)/weights
	touch $@
