"""Measures the hotspot maps of the courtyard and the sample game.

Usage: hotspots.py FOOTLIGHT
"""

import sys
from functools import partial

from runs import PROJECT, column, figure, interleaved, report, shared


def main(footlight: str) -> None:
    for game in filter(None, [shared("games/courtyard"), PROJECT / "game_data"]):
        [reports] = interleaved(partial(report, footlight, "bench", "hotspots", game))
        for shot, first in reports[0].items():
            rounds = [one[shot] for one in reports]
            anywhere, deepest = (
                figure(column(rounds, key), "ns") for key in ("anywhere_ns", "deepest_ns")
            )
            size = f"{first['bytes']:,} bytes, {first['bytes'] / first['rgba_bytes']:.2%} of RGBA"
            print(f"{shot}: {size}; a look-up {anywhere}, on an edge {deepest}")


if __name__ == "__main__":
    main(*sys.argv[1:])
