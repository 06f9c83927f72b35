"""Holds `footlight solve` to the verdict that is true of each small game in `cases/`.

Each game is first played by hand, as its case says, so that a slip in the table is not taken for
a fault of the solver.
"""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from cases import CASES, OUT_OF_REACH, SLOW
from toy import run, solve, write_game


def write(case, folder):
    write_game(
        folder,
        case.rooms,
        case.items.split(),
        [case.script],
        stands=case.stands,
        actors=case.actors,
    )


def play(footlight, case, folder):
    ending = "none" if case.verdict == "unwinnable" else "out"
    lines = [line.strip() for line in case.play.split(";")]
    playtest = folder / "by_hand.play"
    playtest.write_text("\n".join([*lines, f"expect ending {ending}", ""]))
    done = run(folder, footlight, "test", folder, playtest)
    assert done.returncode == 0, f"the case's own playthrough fails: {done.stderr}"


def outcome(verdict, has_exceptions):
    return f"{verdict}, raises" if has_exceptions else verdict


def judge(footlight, case, flags):
    """Prints the case's line, and gives whether the solver was right."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write(case, folder)
        try:
            play(footlight, case, folder)
            began = time.monotonic()
            report = solve(footlight, folder, *flags)
            seconds = time.monotonic() - began
        except AssertionError as error:
            print(f"{case.name:36} FAILED: {error}", flush=True)
            return False

    found = outcome(report["verdict"], report["exceptions"])
    wanted = outcome(case.verdict, case.has_exceptions)
    line = f"{case.name:36} {found:20} {report['states']:9,} states {seconds:6.1f} s"
    if found != wanted:
        label = "UNDECIDED" if report["verdict"] == "inconclusive" else "WRONG"
        line += f"  {label}: it is {wanted}. {report['limit'] or ''}"
    print(line.rstrip(), flush=True)
    return found == wanted or (report["verdict"] == "inconclusive" and case.name in OUT_OF_REACH)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footlight")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a case, or a pattern: 'shop-*'")
    parser.add_argument("--quick", action="store_true", help="leave out the slow cases")
    parser.add_argument("--max-seconds", metavar="S", help="the limit for each solve")
    parser.add_argument("--write", type=Path, metavar="DIR", help="only write the games there")
    arguments = parser.parse_intermixed_args()

    patterns = arguments.names or ["*"]
    for pattern in patterns:
        if not any(fnmatch(case.name, pattern) for case in CASES):
            parser.error(f"there is no case {pattern}")
    cases = [case for case in CASES if any(fnmatch(case.name, pattern) for pattern in patterns)]
    if arguments.quick:
        cases = [case for case in cases if case.name not in SLOW + OUT_OF_REACH]

    if arguments.write:
        for case in cases:
            write(case, arguments.write / case.name)
        return

    flags = ["--max-seconds", arguments.max_seconds] if arguments.max_seconds else []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        are_right = list(pool.map(lambda case: judge(arguments.footlight, case, flags), cases))
    missed = [case.name for case, is_right in zip(cases, are_right, strict=True) if not is_right]
    print(f"{len(cases) - len(missed)} of {len(cases)} are right, or known to be out of reach")
    if missed:
        sys.exit(f"not right: {' '.join(missed)}")


if __name__ == "__main__":
    main()
