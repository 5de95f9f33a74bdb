# Entry points. Each installs what it lacks into the build folder; CMake and Ninja do the building.
SHELL := bash
BUILD := build
# A file that includes MLIR takes up to 1.5 GB to compile, so memory may be scarcer than cores.
JOBS ?= $(shell awk -v cores=$$(nproc) '/MemTotal/ { fit = int($$2 / 1500000) + 1; \
                print (fit < cores ? fit : cores) }' /proc/meminfo)
CMAKE_FLAGS ?=
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
RESULTS ?= $(BUILD)/bench-results

TOOLS := $(BUILD)/python/bin
export PATH := $(abspath $(BUILD))/toolchain/bin:$(PATH)
FOLDERS := $(wildcard .ci bench dialects examples frontend passes python runtime scripts test tools)
find_files = $(shell find $(FOLDERS) -type f \( $(1) \) | sort)
CXX_FILES = $(call find_files,-name '*.h' -o -name '*.c' -o -name '*.cpp' -o -name '*.cu' -o -name '*.cuh')
PYTHON_FILES = $(call find_files,-name '*.py')
SHELL_FILES = $(call find_files,-name '*.sh' -o -path .ci/run)

.PHONY: configure build install deb wheel demo gpu-bundle bench bench-report against-seal test test-full \
        fuzzers fuzz lock reference lint lint-tools format clean
.NOTPARALLEL:

configure:
	@scripts/setup.sh build $(BUILD)
	cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)

build: configure
	cmake --build $(BUILD) --parallel $(JOBS)

install: build
	cmake --install $(BUILD) --prefix "$(PREFIX)"

deb: build
	cd $(BUILD) && cpack

wheel:
	@scripts/setup.sh package $(BUILD)
	rm -rf $(BUILD)/plain-wheel
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(TOOLS)/pip wheel --no-deps --wheel-dir $(BUILD)/plain-wheel .
	$(TOOLS)/python scripts/manylinux.py $(BUILD)/plain-wheel/*.whl $(BUILD)

demo: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target compiler
	$(BUILD)/bin/ringsmith compile examples/prince.circ --batch 5 -o $(BUILD)/prince
	$(BUILD)/prince run --input examples/prince.csv > $(BUILD)/prince.csv
	@cat $(BUILD)/prince.csv
	@diff examples/prince.expected.csv $(BUILD)/prince.csv
	@echo "PRINCE ran on encrypted keys and blocks, and gave its published test vectors."

gpu-bundle: build
	@scripts/setup.sh bench $(BUILD)
	PYTHONPATH=test/support:scripts python3 -B test/gpu/make_bundle.py $(BUILD) --jobs $(JOBS)

bench: gpu-bundle
	$(BUILD)/gpu-bundle/run.sh bench $(RESULTS)
	PATH="$(abspath $(TOOLS)):$$PATH" python bench/tpch.py $(BUILD)/gpu-bundle/bin $(RESULTS)
	$(MAKE) bench-report

bench-report:
	@scripts/setup.sh bench $(BUILD)
	$(TOOLS)/python bench/report.py $(RESULTS)
	$(TOOLS)/python bench/report_numbers.py $(RESULTS)
	$(TOOLS)/python bench/report_schemes.py $(RESULTS)
	$(TOOLS)/python bench/papers.py $(RESULTS)

against-seal: build
	@scripts/setup.sh seal $(BUILD)
	PATH="$(abspath $(BUILD))/bin:$$PATH" $(TOOLS)/python bench/against_seal.py --write

test: build lint
	@scripts/setup.sh test $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(JOBS) || \
	  { sed -n "/^FAIL: Ringsmith/,/^\*\{20\}$$/p" $(BUILD)/Testing/Temporary/LastTest.log | tail -n 40; \
	    grep '^FAIL: Ringsmith' $(BUILD)/Testing/Temporary/LastTest.log; exit 1; }

test-full: export RINGSMITH_TEST_FULL = 1
test-full: fuzzers test

fuzzers:
	@scripts/setup.sh build $(BUILD)
	cmake -S . -B $(BUILD)-fuzz -G Ninja -DRINGSMITH_FUZZ=ON -DRINGSMITH_CUDA=OFF \
	  -DRINGSMITH_SETUP_DIR=$(abspath $(BUILD))
	cmake --build $(BUILD)-fuzz --parallel $(JOBS) --target fuzzers

fuzz: fuzzers
	@scripts/setup.sh test $(BUILD)
	for target in circuits rows weights arrays models files; do \
	  test/fuzz/run.sh $(BUILD)-fuzz $$target $(BUILD)-fuzz/corpus -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

lint: build lint-tools
	@clang-format --dry-run --Werror $(CXX_FILES)
	@shellcheck $(SHELL_FILES)
	@$(TOOLS)/ruff format --check $(PYTHON_FILES)
	@$(TOOLS)/ruff check $(PYTHON_FILES)
	@$(TOOLS)/mypy $(filter-out test/%,$(PYTHON_FILES))
	@python3 scripts/tidy.py $(BUILD) --jobs $(JOBS)

lock:
	scripts/setup.sh lock $(BUILD)

reference:
	@scripts/setup.sh build $(BUILD)
	scripts/reference.sh docs/reference

lint-tools:
	@scripts/setup.sh lint $(BUILD)

format: lint-tools
	@clang-format -i $(CXX_FILES)
	@$(TOOLS)/ruff format $(PYTHON_FILES)

clean:
	rm -rf $(BUILD) $(BUILD)-fuzz $(BUILD)-wheel
