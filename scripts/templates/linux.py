"""The engine for Linux, with this system's Python and GStreamer.

A process holds one library of each name. If the game brought its own zlib or libelf, a newer
graphics driver would be handed those and might not load; and its own ALSA would not find the
system's sound server. So only Python and GStreamer are always the game's. Every other library is a
spare, for a system that lacks it.
"""

import functools
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from . import python, rust
from .folder import PYTHON, Folder, read
from .rust import output_of

ARCHITECTURE = platform.machine()
# The beginnings of names. glibc and the graphics driver's libraries are never carried.
_THE_SYSTEMS = re.compile(
    r"ld-linux|lib(c|m|mvec|dl|pthread|rt|util|resolv|anl)\.so|libnss_|libnsl\.so\.1"
    r"|lib(GL|EGL|OpenGL|glapi|vulkan|gbm|drm|wayland)"
)
_OWN = re.compile(r"lib(python|gst|orc-|glib-|gobject-|gio-|gmodule-)")
# The loader spells `$LIB` as its own distribution does.
_SYSTEM_FOLDERS = "/usr/$LIB:/$LIB"
# Debian's notices name the long licences here, and do not repeat them.
_COMMON = Path("/usr/share/common-licenses")


def build(*, has_tools: bool) -> Path:
    return rust.build_engine(None, has_tools=has_tools)


def assemble(engine: Path, name: str, folder: Folder) -> None:
    """The Python that runs this must be the one that the engine was built with."""
    library = Path(sysconfig.get_path("stdlib"))
    version = sysconfig.get_python_version()
    if f"libpython{version}" not in output_of("ldd", engine):
        sys.exit(f"{engine} was not built with Python {version}; run this with the one that it was")
    python.copy_library(library, sys.implementation.cache_tag or "", folder)
    folder.write(f"{PYTHON}/LICENSE.txt", (library / "LICENSE.txt").read_bytes())
    credit_python = functools.partial(
        folder.credit_python, version=platform.python_version(), licence=library / "LICENSE.txt"
    )
    credit_python(f"{PYTHON}/")
    sources: dict[str, Path] = {}

    def add(file: str, source: Path) -> dict[str, Path]:
        if source.name.startswith("libpython"):
            credit_python(file)
        elif file != name and not file.startswith(PYTHON):
            sources[file] = source
        return _add(folder, file, source)

    modules = python.native_modules((library / "lib-dynload").glob("*.so"))
    plugins = Path(output_of("pkg-config", "--variable=pluginsdir", "gstreamer-1.0").strip())
    folder.add_natives({name: engine, **modules}, plugins.glob("*.so"), add)
    (folder.path / name).chmod(0o755)
    _credit_packages(folder, sources)


def _add(folder: Folder, file: str, source: Path) -> dict[str, Path]:
    path = folder.write(file, source.read_bytes())
    # A backtrace names functions without it.
    subprocess.run(["strip", "--strip-debug", path], check=True)
    found = dict(re.findall(r"(\S+) => (.+) \(", output_of("ldd", source)))
    needs = {}
    for library in output_of("patchelf", "--print-needed", path).split():
        if not _THE_SYSTEMS.match(library):
            if library not in found:
                sys.exit(f"{source} needs {library}, which is missing; install it")
            needs[f"lib/{library}" if _OWN.match(library) else f"lib/spare/{library}"] = Path(
                found[library]
            )

    top = "$ORIGIN/" + "../" * file.count("/")
    search = ["--set-rpath", f"{top}lib:{_SYSTEM_FOLDERS}:{top}lib/spare"]
    if "/" in file:
        # This kind of path comes before LD_LIBRARY_PATH.
        subprocess.run(["patchelf", "--force-rpath", *search, path], check=True)
        return needs
    # The executable's must not be of that kind, which would hold for the graphics driver's
    # libraries too. It names its own libraries by their paths instead.
    subprocess.run(["patchelf", *search, path], check=True)
    own = [need for need in needs if not need.startswith("lib/spare/")]
    renames = [word for need in own for word in ("--replace-needed", Path(need).name, top + need)]
    subprocess.run(["patchelf", *renames, path], check=True)
    return needs


def _credit_packages(folder: Folder, sources: dict[str, Path]) -> None:
    # dpkg may know a file by another path, since /lib is a link to /usr/lib.
    patterns = [f"*/{source.name}" for source in sources.values()]
    search = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    rows = re.findall(r"^(\S+): (.+)$", search.stdout, re.MULTILINE)
    owners = {Path(path).resolve(): owner for owner, path in rows}
    shown = "--showformat=${binary:Package} ${source:Package} ${source:Version}\n"
    listing = output_of("dpkg-query", "--show", shown, *set(owners.values()))
    origins = dict(row.split(" ", 1) for row in listing.splitlines())
    for file, source in sources.items():
        if not (owner := owners.get(source.resolve())):
            sys.exit(f"{source} is from no Debian package, so its licence is not known")
        package = owner.partition(":")[0]
        text = read(Path("/usr/share/doc", package, "copyright"))
        folder.credit(file, f"the package {origins[owner]}", package, text)
        for common in re.findall(rf"{_COMMON}/([\w.-]*\w)", text):
            if (_COMMON / common).is_file():
                folder.write(f"licences/common-licenses/{common}", (_COMMON / common).read_bytes())
