PYTHON ?= python3
VENV ?= .venv
PROFILE ?= paper
JOBS ?= auto
# For update-results: which experiments. The default is all of them.
WHICH ?=
# For paper-results: such as --seeds 5 or --time-limit 3600.
OPTIONS ?=

BIN := $(VENV)/bin
TOOL := $(BIN)/fgsm-repro
CORE := mnist-logistic mnist-softmax mnist-maxout mnist-eps-sweep mnist-adv-training

.PHONY: run test regression reproduce-all update-results paper-results bench docs

run: $(VENV)/.installed
	$(TOOL) run mnist-maxout --profile quick

test: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

# The runs start from an empty model store, and write into an empty folder.
regression: $(VENV)/.installed
	$(TOOL) verify
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	export FGSM_REPRO_CACHE="$$scratch/cache" && \
	$(TOOL) run $(CORE) --profile quick --jobs $(JOBS) --out "$$scratch/runs/quick" && \
	$(TOOL) run mnist-logistic mnist-softmax --out "$$scratch/runs/paper" && \
	$(TOOL) check "$$scratch/runs" --against results

# What could be run is reported and checked even where something else could not.
reproduce-all: $(VENV)/.installed
	status=0; \
	$(TOOL) run --all --profile $(PROFILE) --jobs $(JOBS) --out runs/$(PROFILE) || status=1; \
	$(TOOL) report runs/$(PROFILE) && $(TOOL) check runs/$(PROFILE) && exit $$status

update-results: $(VENV)/.installed
	$(BIN)/python scripts/paper_results.py --whole --profile $(PROFILE) $(WHICH)
	$(MAKE) docs

# Runs what results/paper lacks. It resumes, and packs whatever has finished.
paper-results: $(VENV)/.installed
	$(BIN)/python scripts/paper_results.py --jobs $(JOBS) $(OPTIONS)

bench: $(VENV)/.developing
	$(BIN)/pip install --quiet scikit-learn six
	$(BIN)/pip install --quiet --no-deps cleverhans==4.0.0 adversarial-robustness-toolbox==1.20.1 pyautoattack
	$(BIN)/python -m benchmarks $(PARTS)
	$(MAKE) docs

docs: $(VENV)/.installed
	$(BIN)/python scripts/update_docs.py

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable .
	touch $@

# torchattacks pins an old `requests`, so it comes without its dependencies.
$(VENV)/.developing: $(VENV)/.installed
	$(BIN)/pip install --editable '.[dev]'
	$(BIN)/pip install --no-deps torchattacks==3.5.1
	touch $@
