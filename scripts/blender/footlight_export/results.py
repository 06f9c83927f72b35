"""What an export has made, and how that joins what earlier exports left in the scene's folder."""

from dataclasses import dataclass, field
from pathlib import Path

from .folder import Folder, update_folder
from .tables import LAYER_KEYS, Table, subtables


@dataclass
class Results:
    """It is held in memory until every step is done, so an export that stops has written
    nothing.
    """

    # The keys that do not belong to a shot.
    tables: Table
    # For each camera, the keys that this export has settled. A value of None removes the key.
    shots: dict[str, Table]
    # The author's own keys, as they were when the export began.
    author_tables: Table
    # The prop of each object that gives one its name.
    props: dict[str, str]
    # What the author should be told.
    notes: list[str]
    files: dict[str, bytes] = field(default_factory=dict)


def save(results: Results, path: Path, *, is_full: bool) -> list[str]:
    """Returns what the author should be told. Only a full export discards the shots that have
    gone.
    """
    with update_folder(path, results.author_tables) as folder:
        kept: set[str] = set()
        for name, data in results.files.items():
            if not folder.write(name, data):
                kept.add(name)

        record = folder.record
        present = subtables(record.tables, "shots")
        earlier = record.absent_shots | present
        shots: dict[str, Table] = {}
        for name, keys in results.shots.items():
            before = earlier.get(name, {})
            _hold_kept_layers(keys, before, kept, folder)
            shots[name] = {
                key: value for key, value in (before | keys).items() if value is not None
            }
        if "set.glb" not in results.files:
            # The set on disk still has their cameras.
            shots |= {name: keys for name, keys in present.items() if name not in shots}

        hotspots = record.absent_hotspots | subtables(record.tables, "hotspots")
        record.absent_hotspots = {
            prop: keys for prop, keys in hotspots.items() if prop not in results.tables["hotspots"]
        }
        record.props = (record.props or {}) | results.props
        record.tables = results.tables | {"shots": shots}
        record.absent_shots = (
            {} if is_full else {name: earlier[name] for name in earlier if name not in shots}
        )
    return folder.notes


def _hold_kept_layers(keys: Table, before: Table, kept: set[str], folder: Folder) -> None:
    """A layer that was painted over stays where it was, since the new place is that of another
    cut.
    """
    for kind in LAYER_KEYS:
        for name, layer in subtables(keys, kind).items():
            old_place = subtables(before, kind).get(name, {}).get("at")
            if layer["image"] in kept and old_place not in (None, layer["at"]):
                folder.notes.append(
                    f"{layer['image']} stays at {old_place}; the new one goes at {layer['at']}"
                )
                layer["at"] = old_place
