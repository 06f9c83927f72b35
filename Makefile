# `make play` and `make test` install what they need first. GAME=DIR plays another game.

GAME ?= game_data
TOOLS := $(abspath $(or $(CARGO_TARGET_DIR),target))/python-tools

.PHONY: play test lint

play:
	@scripts/setup.sh play
	cargo run --release --locked -- play "$(GAME)"

test: $(TOOLS)/installed
	@scripts/setup.sh test
	TOOLS_PYTHON="$(TOOLS)/bin/python" cargo test --locked

lint: $(TOOLS)/installed
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings
	"$(TOOLS)/bin/ruff" check .
	"$(TOOLS)/bin/ruff" format --check .
	"$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" scripts/footlight scripts/art
	MYPYPATH=scripts:game_data "$(TOOLS)/bin/mypy" --cache-dir "$(TOOLS)/mypy" --explicit-package-bases game_data

$(TOOLS)/installed: scripts/requirements-dev.txt
	@scripts/setup.sh test
	python3 -m venv "$(TOOLS)"
	"$(TOOLS)/bin/pip" install --quiet --requirement $<
	touch "$@"
