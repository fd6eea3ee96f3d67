PYTHON ?= python3
VENV ?= .venv
OLDEST ?= build/oldest
BIN := $(VENV)/bin
SOURCES := $(shell find pairlens -name '*.py')

# Many tests start a process, which should not parse the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install extras test test-oldest lint demo check-install bench data reproduce

install: $(VENV)/.installed

# pip would byte-compile on one core, and the libraries' own tests too.
$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev]'
	$(BIN)/python -m compileall -qq -j 0 -x '/tests/' $(VENV) || true
	touch $@

$(VENV)/.checks: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable '.[checks]'
	touch $@

# Compiled here once, and not by each process of the tests.
$(VENV)/.kernels: $(VENV)/.installed $(SOURCES)
	$(BIN)/pairlens warm-up
	touch $@

# The optional packages. Their tests are skipped without them.
extras: install
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(BIN)/python -m pip install --quiet --editable '.[dask,documents,encoder,neural,spacy,stanza,vectors]' playwright

# Each of the two processes has a core, so more native threads would only wait for each other.
test: $(VENV)/.kernels
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# The tests, with each dependency at the lowest version that pyproject.toml allows. PyTorch is the
# exception: its old wheels bring several GB of GPU libraries. spaCy's model needs the network.
# One released pickle holds a user's estimator from scikit-learn 1.9, which no older one can run.
SPACY_MODEL ?= $(OLDEST)/bin/python -m spacy download en_core_web_sm
test-oldest:
	$(PYTHON) -m venv --clear $(OLDEST)
	$(PYTHON) -m scripts.release.check_install --pins dask documents encoder spacy stanza vectors >$(OLDEST)/pins.txt
	$(OLDEST)/bin/python -m pip install --quiet torch==2.13.0
	$(OLDEST)/bin/python -m pip install --quiet --requirement $(OLDEST)/pins.txt --editable '.[dev]'
	$(SPACY_MODEL)
	NUMBA_CACHE_DIR=$(abspath $(OLDEST))/compiled $(OLDEST)/bin/pytest -k "not own-classifier"

lint: $(VENV)/.checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(VENV)/.kernels
	mkdir -p build/demo
	$(BIN)/pairlens extract examples/test.csv -o build/demo/features.csv
	$(BIN)/pairlens train examples/train.csv -o build/demo/demo.pairlens
	$(BIN)/pairlens evaluate examples/test.csv --model build/demo/demo.pairlens
	$(BIN)/pairlens compare "A man plays a guitar." "A man is playing an instrument."

# The wheel, in a fresh environment with no network and nothing writable.
check-install: $(VENV)/.checks
	$(BIN)/python -m scripts.release.check_install

# Needs NLTK's wordnet corpus for the peer written with NLTK.
bench: extras $(VENV)/.kernels
	$(BIN)/python -m scripts.benchmarks.speedup
	$(BIN)/python -m scripts.benchmarks.speed
	$(BIN)/python -m scripts.benchmarks.search

# Rebuilds pairlens/data, each file after those that it reads. CONTRIBUTING.md says what it needs.
data: extras
	$(BIN)/python -m pip install --quiet --editable '.[data]'
	$(BIN)/python -m scripts.building.build_lexicon
	$(BIN)/python -m scripts.building.build_common_words
	$(BIN)/python -m scripts.building.build_values
	$(BIN)/python -m scripts.building.train_analyzer
	$(BIN)/python -m scripts.building.build_component
	$(BIN)/python -m scripts.building.train_edits
	$(BIN)/python -m scripts.building.train_intent_vectors
	$(BIN)/python -m scripts.building.build_models
	$(BIN)/python -m scripts.building.build_answer
	$(BIN)/python -m scripts.building.build_bridges

# Every accuracy table, or only some: make reproduce TABLES="classic encoders". See docs/reproducing.md.
reproduce: extras $(VENV)/.kernels
	$(BIN)/python -m scripts.reproduce $(TABLES)
