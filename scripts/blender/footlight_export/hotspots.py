"""The colour of each hotspot, and a shot's hotspot image."""

import colorsys

import numpy as np

from . import pixels
from .folder import Folder
from .job import ExportError
from .lens import Shot
from .passes import Passes
from .pixels import Pixels
from .tables import Table, subtables
from .tags import Thing, number_tag


def _rgb(color: object) -> tuple[int, ...]:
    if isinstance(color, list):
        return tuple(color)
    digits = str(color).removeprefix("#")
    try:
        return tuple(
            bytes.fromhex("".join(2 * digit for digit in digits) if len(digits) == 3 else digits)
        )
    except ValueError:
        raise ExportError(
            f'`{color}` in the scene\'s files is no colour; write it as "#ff8800"'
        ) from None


def hotspot_table(things: list[Thing], folder: Folder) -> Table:
    """A hotspot keeps its colour from export to export, so that an image touched up by hand stays
    right.
    """
    absent = {"hotspots": folder.record.absent_hotspots}
    known = {
        prop: _rgb(about["color"])
        for table in (absent, folder.record.tables, folder.exported_tables, folder.author_tables)
        for prop, about in subtables(table, "hotspots").items()
        if "color" in about
    }
    table: Table = {}
    for thing in things:
        if thing.hotspot:
            number = len(known)
            while thing.prop not in known:
                # The golden angle keeps each hue far from those before it.
                shade = colorsys.hsv_to_rgb(number * 0.381966 % 1, 1, (1, 0.6, 0.8)[number % 3])
                if (
                    color := tuple(round(255 * channel) for channel in shade)
                ) not in known.values():
                    known[thing.prop] = color
                number += 1
            table[thing.prop] = {
                "color": "#" + bytes(known[thing.prop]).hex(),
                "name": thing.hotspot,
            }
    return table


def name_clashes(things: list[Thing], table: Table) -> list[str]:
    """A note for each hotspot whose name is lost to another of the same prop."""
    lost = {
        (thing.prop, thing.hotspot): thing
        for thing in things
        if thing.hotspot and thing.hotspot != table[thing.prop]["name"]
    }
    return [
        f'{thing.label} is part of the prop `{prop}`, so it is called "{table[prop]["name"]}" '
        f'and not "{name}"; give it a Prop of its own'
        for (prop, name), thing in lost.items()
    ]


def hotspot_image(passes: Passes, shot: Shot, table: Table) -> Pixels | None:
    """Flat colours with no anti-aliasing. None if no hotspot shows."""
    things = passes.survey.things
    hot = [thing for thing in things if thing.hotspot]
    if not hot:
        return None
    shown = [thing for thing in things if thing.hotspot or thing.role in ("solid", "scenery")]
    # A window or a glow can be clicked, though the camera sees through it.
    seen = passes.take(shot, shot.size, shown, opaque=hot).numbers

    masks: dict[str, Pixels] = {}
    for prop in sorted(table):
        numbers = [at for at, thing in enumerate(things) if thing.hotspot and thing.prop == prop]
        if (mask := np.isin(seen, numbers)).any():
            masks[prop] = mask
    if not masks:
        return None

    picture = np.zeros((*seen.shape, 4), np.float32)
    picture[..., 3] = 1
    # The small are painted last, so that what they grow by is never lost to a large neighbour.
    for prop in sorted(masks, key=lambda prop: -int(masks[prop].sum())):
        reach = max(
            int(number_tag(thing.owners, "grow", 0)) for thing in things if thing.prop == prop
        )
        mask = pixels.grow(masks[prop], reach) if reach else masks[prop]
        picture[mask, :3] = np.array(_rgb(table[prop]["color"])) / 255
    return picture
