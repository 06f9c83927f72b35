"""Writes notices/crates.txt, the licences of the crates and fonts in the binary. `make notices`
runs it.
"""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent
TARGETS = [
    "x86_64-unknown-linux-gnu",
    "x86_64-pc-windows-gnu",
    "wasm32-unknown-unknown",
    "aarch64-apple-darwin",
]
NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
USUAL = {
    "MIT": ROOT / "LICENSE-MIT",
    "Apache-2.0": ROOT / "LICENSE-APACHE",
    "MPL-2.0": Path("/usr/share/common-licenses/MPL-2.0"),
}
PREFACE = """\
The executable holds Rust's standard library (MIT OR Apache-2.0, copyright the Rust Project
contributors) and those of the crates below that its system needs,
some of which hold fonts. The numbers after each are those of
its notices, which follow the list. Where a crate publishes no notice of its own, its authors are
named, with the usual text of its licence. The crates are unchanged, and the source of each is
published under its name and version.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def notices(crate: Path) -> list[Path]:
    return sorted(
        file
        for file in crate.rglob("*")
        if file.is_file()
        and file.suffix not in (".rs", ".py", ".sh", ".toml")
        and not {"tests", "examples", "benches"} & set(file.relative_to(crate).parts)
        and (
            any(NOTICE.match(part) for part in file.relative_to(crate).parts)
            or (file.parent.name == "fonts" and file.suffix == ".txt")
        )
    )


def main() -> None:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    # By their words, since many differ only in how they are laid out.
    texts: dict[str, tuple[int, str]] = {}
    lines = []
    # Boost's licence names nobody, so any crate's copy of it serves for all.
    boost = next(package for package in packages if package["name"] == "error-code")
    usual_texts = {**USUAL, "BSL-1.0": notices(Path(boost["manifest_path"]).parent)[0]}
    for package in sorted(packages, key=lambda package: (package["name"], package["version"])):
        name = (package["name"], f"v{package['version']}")
        if name not in linked or not package["source"]:
            continue
        own = notices(Path(package["manifest_path"]).parent)
        usual = [file for licence, file in usual_texts.items() if licence in package["license"]]
        if not own and not usual:
            raise SystemExit(
                f"{name[0]} has no notice; add the text of {package['license']} to USUAL"
            )
        numbers = set()
        for file in own or usual:
            text = file.read_text(encoding="utf-8", errors="replace").strip("\n")
            if file == USUAL["MIT"]:
                # Its first line is Footlight's own copyright.
                text = text.partition("\n\n")[2]
            numbers.add(texts.setdefault(" ".join(text.split()), (len(texts) + 1, text))[0])
        authors = (
            ", ".join(author.split(" <")[0] for author in package["authors"]) or "its contributors"
        )
        found = " ".join(f"[{number}]" for number in sorted(numbers))
        lines.append(
            f"{' '.join(name)}: {package['license']}; {'' if own else f'by {authors}; '}{found}"
        )
    parts = [
        PREFACE,
        *lines,
        *(f"\n{'=' * 40} [{number}]\n\n{text}" for number, text in texts.values()),
    ]
    (ROOT / "notices/crates.txt").write_text("\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
