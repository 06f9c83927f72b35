"""The engine for a browser, with Pyodide and the page that starts both.

A host may not compress what it serves, so the large files are zlib streams that the page unpacks.
"""

import io
import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
import zlib
from pathlib import Path

from . import rust
from .folder import Folder, read
from .python import is_carried
from .rust import FETCHED, ROOT, TARGET

ARCHITECTURE = "wasm32"
TRIPLE = "wasm32-unknown-unknown"
PYODIDE = "314.0.8"


def build(*, has_tools: bool) -> Path:
    """Gives the module. Its JavaScript bindings lie beside it."""
    assert not has_tools
    kind = ["--lib", "--crate-type", "cdylib", "--no-default-features"]
    rust.cargo("rustc", TRIPLE, "--profile", "web", *kind)
    built = TARGET / TRIPLE / "web"
    bindgen = ["--quiet", "--manifest-path", "web/bindgen/Cargo.toml"]
    rust.cargo("run", None, *bindgen, "--", str(built / "footlight.wasm"), str(built / "bound"))
    return built / "bound/engine_bg.wasm"


def _pyodide() -> Path:
    prefix = FETCHED / f"pyodide-{PYODIDE}"
    package = prefix / "node_modules/pyodide"
    if not package.is_dir():
        npm = shutil.which("npm") or sys.exit("npm is needed, to fetch Pyodide; install it")
        install = [npm, "install", "--silent", "--no-audit", "--no-fund", "--prefix", str(prefix)]
        subprocess.run([*install, f"pyodide@{PYODIDE}"], check=True)
    return package


def _library(pyodide: Path) -> bytes:
    """Its files are stored as they are, since the whole compresses better than each alone."""
    terse, trimmed = pyodide / "terse_stdlib.zip", io.BytesIO()
    if not terse.is_file():
        script = Path(__file__).with_name("trim_library.mjs")
        subprocess.run(["node", script, pyodide, terse], check=True)
    with (
        zipfile.ZipFile(terse) as whole,
        zipfile.ZipFile(trimmed, "w") as archive,
    ):
        for entry in whole.infolist():
            if is_carried(entry.filename.partition("/")[0].removesuffix(".py")):
                archive.writestr(zipfile.ZipInfo(entry.filename), whole.read(entry))
    return trimmed.getvalue()


def assemble(engine: Path, _name: str, folder: Folder) -> None:
    pyodide = _pyodide()
    lock = json.loads(read(pyodide / "pyodide-lock.json"))
    large = {
        "engine.wasm": engine.read_bytes(),
        "pyodide.asm.mjs": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "python_stdlib.zip": _library(pyodide),
        "pyodide-lock.json": json.dumps({"info": lock["info"], "packages": {}}).encode(),
    }
    for name, contents in large.items():
        folder.write(f"engine/{name}.zlib", zlib.compress(contents, 9))
    for script in [*ROOT.glob("web/*.js"), engine.with_name("engine.js")]:
        folder.write(f"engine/{script.name}", script.read_bytes())
    # Not every host knows that an .mjs file is JavaScript.
    folder.write("engine/pyodide.js", (pyodide / "pyodide.mjs").read_bytes())
    folder.write("index.html", (ROOT / "web/index.html").read_bytes())

    # Pyodide comes with no notices, and Python's is the same in every version.
    licence = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    folder.credit_python("Pyodide's Python", lock["info"]["python"], licence)
    folder.credit(
        "Pyodide", f"its release {PYODIDE}", "pyodide", read(ROOT / "notices/pyodide.txt")
    )
