"""The engine for macOS on Apple's processors. It can be built only there, and has not been."""

import subprocess
import sys
from pathlib import Path

from . import python, runtimes, rust
from .folder import PYTHON, Folder

ARCHITECTURE = "aarch64"
TRIPLE = "aarch64-apple-darwin"


def _python() -> Path:
    return runtimes.python("osx-arm64")


def _gstreamer() -> Path:
    return runtimes.gstreamer("macosx_11_0_universal2")


def build(*, has_tools: bool) -> Path:
    if sys.platform != "darwin":
        sys.exit("the engine for macOS can be built only on macOS")
    variables = runtimes.link_variables(_gstreamer() / "gstreamer_libs/lib", ".0")
    variables["PYO3_CONFIG_FILE"] = str(settings := rust.FETCHED / "pyo3-macos.txt")
    version, libraries = runtimes.PYTHON_VERSION, _python() / "lib"
    settings.write_text(
        f"version={version}\nshared=true\nlib_name=python{version}\nlib_dir={libraries}\n"
    )
    # Room for the paths that `assemble` adds.
    variables["RUSTFLAGS"] = "-C link-arg=-headerpad_max_install_names"
    return rust.build_engine(TRIPLE, has_tools=has_tools, variables=variables)


def assemble(engine: Path, name: str, folder: Folder) -> None:
    prefix, wheels = _python(), _gstreamer()
    library = prefix / f"lib/python{runtimes.PYTHON_VERSION}"
    runtimes.add_python(library, library / "LICENSE.txt", folder)
    places = [*wheels.glob("*/lib"), prefix / "lib"]
    known = {file.name: file for place in places for file in place.glob("*.dylib")}

    def add(file: str, source: Path) -> dict[str, Path]:
        path = folder.write(file, source.read_bytes())
        if source == engine:
            # Beside it in an authors' archive, and among the resources of a game's bundle.
            for place in ("@executable_path/lib", "@executable_path/../Resources/lib"):
                subprocess.run(["install_name_tool", "-add_rpath", place, path], check=True)
            subprocess.run(["codesign", "--force", "--sign", "-", path], check=True)
            path.chmod(0o755)
        elif not file.startswith(PYTHON):
            runtimes.credit(folder, file, source, prefix)
        imports = rust.output_of("otool", "-L", path).split()
        names = {word.removeprefix("@rpath/") for word in imports if word.startswith("@rpath/")}
        return {f"lib/{name}": known[name] for name in names - {source.name}}

    modules = python.native_modules((library / "lib-dynload").glob("*.so"))
    plugins = wheels.glob("*/lib/gstreamer-1.0/*.dylib")
    folder.add_natives({name: engine, **modules}, plugins, add)
