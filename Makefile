# `make play` and `make test` install what they need first. GAME=DIR plays another game.

GAME ?= game_data
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
TOOLS := $(TARGET)/python-tools
BLENDER := $(TARGET)/blender
NEWEST_BLENDER := $(TARGET)/blender-newest
OGRE := $(TARGET)/ogre
MDBOOK := $(TARGET)/mdbook/bin/mdbook
BENCHES := frame walkthrough browser idle video routes hotspots scenes solver
# A version manager's shim would change PATH, and so have Cargo build pyo3 again.
TEMPLATES = PYTHONPATH=scripts "$(shell python3 -c 'import sys; print(sys.executable)')" -B -m templates
PYTEST := "$(TOOLS)/bin/python" -B -m pytest -v -p no:cacheprovider

.PHONY: play templates dist docs paintings test test-blender test-web test-windows test-random test-packed test-install add-release notices fuzz bench bench-build polyanya lint
# Two benchmarks at once would time each other.
.NOTPARALLEL:

play:
	@scripts/setup.sh play
	cargo run --release --locked -- play "$(GAME)"

test: $(TOOLS)/installed
	@scripts/setup.sh test
	TOOLS_PYTHON="$(TOOLS)/bin/python" cargo test --locked

# The oldest Blender that the add-on supports, and then the newest.
test-blender: $(BLENDER)/installed $(NEWEST_BLENDER)/installed
	BLENDER_PYTHON="$(BLENDER)/bin/python" cargo test --locked --test suite -- --ignored --nocapture blender
	BLENDER_PYTHON="$(NEWEST_BLENDER)/bin/python" cargo test --locked --test suite -- --ignored --nocapture blender

# `make template-web` builds one. That for macOS can be built only there.
templates: template-linux template-windows template-web

template-%:
	@scripts/setup.sh $*
	$(TEMPLATES) template $*

# The authors' archives. Each holds all the templates that have been built.
dist: templates dist-linux dist-windows

dist-%:
	@scripts/setup.sh $*
	$(TEMPLATES) dist $*

# The manual as a site, in target/docs.
docs: template-web $(TOOLS)/installed $(MDBOOK)
	cargo run --release --locked -- pack game_data --target web --out "$(TARGET)/docs-sample"
	PYTHONPATH=scripts "$(TOOLS)/bin/python" -B -m manual --mdbook "$(MDBOOK)" --sample "$(TARGET)"/docs-sample/*-web --out "$(TARGET)/docs"

# pytest empties the folder that each leaves its screenshots in. The second also passes saves between the two.
test-web: template-linux template-web $(TOOLS)/downloads
	@scripts/setup.sh test-web
	cargo build --release --locked
	$(PYTEST) --basetemp "$(TARGET)/test-web" tests/downloads/test_web.py

test-windows: templates dist-windows $(TOOLS)/downloads
	@scripts/setup.sh test-web test-windows
	cargo build --release --locked
	$(PYTEST) --basetemp "$(TARGET)/test-windows" tests/downloads/test_windows.py

# `make test` runs the first of each kind, and the quicker puzzles.
test-random:
	cargo build --release --locked
	python3 -B tests/solver/random_games.py "$(TARGET)/release/footlight" 2000
	python3 -B tests/solver/random_worlds.py "$(TARGET)/release/footlight" 2000
	python3 -B tests/solver/random_puzzles.py "$(TARGET)/release/footlight" 2000
	python3 -B tests/solver/random_talks.py "$(TARGET)/release/footlight" 500
	python3 -B tests/solver/puzzles.py "$(TARGET)/release/footlight" --max-seconds 60

fuzz:
	fuzz/run

# `make bench-NAME` runs one.
bench: $(BENCHES:%=bench-%)

bench-%: bench-build $(TOOLS)/installed
	"$(TOOLS)/bin/python" -B benches/$*.py "$(TARGET)/release/footlight"

bench-build:
	cargo build --release --locked --features bench

bench-browser: template-web $(TOOLS)/downloads
bench-routes: polyanya
polyanya:
	cargo build --release --locked --manifest-path benches/polyanya/Cargo.toml --target-dir "$(TARGET)"

# Needs root. ROOT=DIR keeps the Debian root elsewhere.
test-packed: template-linux
	cargo build --release --locked
	scripts/test-packed.sh "$(TARGET)/release/footlight" "$(or $(ROOT),$(TARGET)/debian-root)"

test-install:
	scripts/test-install.sh "$(TARGET)"

# Keeps the games of COMMIT, and what its engine stores, for tests/releases.rs.
add-release:
	@scripts/setup.sh test
	python3 -B scripts/add_release.py "$(or $(COMMIT),HEAD)"

# The pictures of the starter and of the painted example.
paintings: $(TOOLS)/installed
	"$(TOOLS)/bin/python" -B -m painted_art

notices:
	python3 -B scripts/notices.py

lint: $(TOOLS)/installed
	cargo fmt --check
	cargo fmt --check --manifest-path benches/polyanya/Cargo.toml
	cargo fmt --check --manifest-path web/bindgen/Cargo.toml
	cargo clippy --locked --all-targets --features bench -- -D warnings
	$(TEMPLATES) check
	"$(TOOLS)/bin/ruff" check .
	"$(TOOLS)/bin/ruff" format --check .
	"$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" scripts/footlight scripts/manual scripts/templates scripts/blender scripts/add_release.py
	"$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" benches
	MYPYPATH=scripts "$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" tests/manual
	MYPYPATH=scripts/blender "$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" sample_art
	"$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" painted_art
	MYPYPATH=scripts:starter "$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" --explicit-package-bases starter
	MYPYPATH=scripts:examples/moon "$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" --explicit-package-bases examples/moon
	MYPYPATH=scripts:game_data "$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" --explicit-package-bases game_data

$(TOOLS)/installed: scripts/requirements-dev.txt
	@scripts/setup.sh test
	python3 -m venv "$(TOOLS)"
	"$(TOOLS)/bin/pip" install --quiet --requirement $<
	touch "$@"

$(TOOLS)/downloads: $(TOOLS)/installed
	"$(TOOLS)/bin/pip" install --quiet 'playwright==1.*' pefile
	touch "$@"

# Without micromamba, Cargo builds it.
$(MDBOOK):
	if command -v micromamba >/dev/null; \
	then micromamba create --yes --quiet --prefix "$(TARGET)/mdbook" --channel conda-forge mdbook=0.5.2; \
	else cargo install --locked --root "$(TARGET)/mdbook" mdbook@0.5.2; fi

# Blender as a Python module: 1 GB, and only for Python 3.11.
$(BLENDER)/installed:
	@scripts/setup.sh blender
	python3.11 -m venv "$(BLENDER)"
	"$(BLENDER)/bin/pip" install --quiet 'bpy==4.5.*' pillow
	touch "$@"

# This one is only for Python 3.13, and without that conda-forge's is used.
$(NEWEST_BLENDER)/installed:
	@scripts/setup.sh blender
	python3.13 -m venv "$(NEWEST_BLENDER)" 2>/dev/null || micromamba create --yes --quiet --prefix "$(NEWEST_BLENDER)" --channel conda-forge python=3.13 pip
	"$(NEWEST_BLENDER)/bin/python" -m pip install --quiet 'bpy==5.3.*'
	touch "$@"

# The frame benchmark's peer. It has no wheel for Python 3.11, so without Python 3.12 conda-forge's is used.
bench-frame: $(OGRE)/installed
$(OGRE)/installed:
	@scripts/setup.sh test
	python3.12 -m venv "$(OGRE)" 2>/dev/null || micromamba create --yes --quiet --prefix "$(OGRE)" --channel conda-forge python=3.12 pip
	"$(OGRE)/bin/python" -m pip install --quiet 'ogre-python==14.6.*'
	touch "$@"
