"""Runs Cargo for this system or another, and fetches what that takes."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
# What is fetched rather than built.
FETCHED = TARGET / "fetched"


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True, env=os.environ | {"LC_ALL": "C"})


def conda(name: str, *arguments: str) -> Path:
    """A folder that holds some of conda-forge's packages."""
    folder = FETCHED / name
    if not (folder / "complete").exists():
        if not shutil.which("micromamba"):
            sys.exit(f"micromamba is needed, to fetch {name}; install it")
        shutil.rmtree(folder, ignore_errors=True)
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", folder, *arguments], check=True)
        (folder / "complete").touch()
    return folder


def has_library(triple: str) -> bool:
    folder = Path(output_of("rustc", "--print", "target-libdir", "--target", triple).strip())
    if not folder.is_dir() and shutil.which("rustup"):
        subprocess.run(["rustup", "target", "add", triple], check=False, cwd=ROOT)
    return folder.is_dir()


def cargo(
    command: str, triple: str | None, *arguments: str, variables: Mapping[str, str] | None = None
) -> None:
    """With no triple it is for this system. A standard library that rustup cannot fetch is built
    from its source.
    """
    options = ["--locked", "--target-dir", str(TARGET)]
    environment = os.environ | dict(variables or {})
    if triple:
        options += ["--target", triple]
    if triple and not has_library(triple):
        version = output_of("rustc", "--version").split()[1]
        source = conda(f"rust-src-{version}", "--no-deps", f"rust-src={version}")
        panic = "panic_abort" if triple.startswith("wasm") else "panic_unwind"
        options.append(f"-Zbuild-std=std,{panic}")
        environment["RUSTC_BOOTSTRAP"] = "1"
        environment["__CARGO_TESTS_ONLY_SRC_ROOT"] = str(source / "lib/rustlib/src/rust/library")
    subprocess.run(["cargo", command, *options, *arguments], check=True, cwd=ROOT, env=environment)


def build_engine(
    triple: str | None, *, has_tools: bool, variables: Mapping[str, str] | None = None
) -> Path:
    """Gives the path of the executable, less any extension."""
    name = "footlight" if has_tools else "player"
    features = [] if has_tools else ["--no-default-features", "--features", "player"]
    cargo("build", triple, "--release", "--bin", name, *features, variables=variables)
    return TARGET / (triple or "") / "release" / name
