"""What an export has made, and how that joins what earlier exports left in the scene's folder."""

from dataclasses import dataclass, field
from pathlib import Path

from .folder import Folder, update_folder
from .tables import LAYER_KEYS, PART_KEYS, Table, subtables
from .transaction import digest


@dataclass
class Results:
    """It is held in memory until every step is done, so an export that stops has written
    nothing.
    """

    # The keys that do not belong to a shot. A value of None removes the key.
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
        files = dict(results.files)
        record = folder.record
        present = subtables(record.tables, "shots")
        earlier = record.absent_shots | present
        shots: dict[str, Table] = {}
        for name, keys in results.shots.items():
            before = earlier.get(name, {})
            _write_layers(keys, before, files, folder)
            shots[name] = {
                key: value for key, value in (before | keys).items() if value is not None
            }
        for name, data in files.items():
            folder.write(name, data)
        if "set.glb" not in results.files:
            # The set on disk still has their cameras.
            shots |= {name: keys for name, keys in present.items() if name not in shots}

        hotspots = record.absent_hotspots | subtables(record.tables, "hotspots")
        record.absent_hotspots = {
            prop: keys for prop, keys in hotspots.items() if prop not in results.tables["hotspots"]
        }
        record.props = (record.props or {}) | results.props
        tables = {key: record.tables.get(key) for key in PART_KEYS} | results.tables
        record.tables = {key: value for key, value in tables.items() if value is not None}
        record.tables["shots"] = shots
        record.absent_shots = (
            {} if is_full else {name: earlier[name] for name in earlier if name not in shots}
        )
    return folder.notes


def _write_layers(keys: Table, before: Table, files: dict[str, bytes], folder: Folder) -> None:
    """Writes the picture of each of a shot's still layers, and takes it out of `files`."""
    for kind in LAYER_KEYS:
        for name, layer in subtables(keys, kind).items():
            if "frames" in layer:
                continue
            data = files.pop(layer["image"])
            is_same_cut = folder.record.files.get(layer["image"]) == digest(data)
            if not folder.write(layer["image"], data):
                old = subtables(before, kind).get(name, {})
                if not is_same_cut or old.get("at") != layer["at"]:
                    _hold_layer(layer, old, files, folder)
                    _drop_absent_lamps(layer, keys)


def _hold_layer(layer: Table, old: Table, files: dict[str, bytes], folder: Folder) -> None:
    """A layer that was painted over keeps its place, its depth and its pictures under lamps, since
    the new ones are those of another cut.
    """
    if old.get("at") not in (None, layer["at"]):
        folder.notes.append(
            f"{layer['image']} stays at {old['at']}; the new one goes at {layer['at']}"
        )
        layer["at"] = old["at"]
    if "depth" in layer:
        del files[layer.pop("depth")["image"]]
    for name in layer.pop("lamps", {}).values():
        del files[name]
    layer |= {key: old[key] for key in ("depth", "lamps") if isinstance(old.get(key), dict)}


def _drop_absent_lamps(layer: Table, keys: Table) -> None:
    present = subtables(keys, "lamps")
    lamps = {key: name for key, name in layer.pop("lamps", {}).items() if key in present}
    if lamps:
        layer["lamps"] = lamps
