"""Gathers the pages, has mdBook render them, and puts the sample among them."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import links, pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="manual")
    parser.add_argument("--mdbook", default="mdbook")
    parser.add_argument("--sample", type=Path, required=True, help="what `pack` wrote for the web")
    parser.add_argument("--out", type=Path, required=True, help="mdBook empties this folder")
    arguments = parser.parse_args()
    if not (arguments.sample / "index.html").is_file():
        sys.exit(f"{arguments.sample} has no index.html; name the folder ID-web that `pack` writes")

    with tempfile.TemporaryDirectory() as scratch:
        source = pages.gather(Path(scratch))
        if broken := links.broken(source):
            sys.exit("\n".join(broken))
        build = [arguments.mdbook, "build", scratch, "--dest-dir", arguments.out.resolve()]
        subprocess.run(build, check=True)
    shutil.copytree(arguments.sample, arguments.out / "sample")
    print(f"to read it: python3 -m http.server --bind 127.0.0.1 --directory {arguments.out}")


main()
