"""`.export.json`, which records the files and the keys that exports have written."""

import json
from dataclasses import dataclass, field

from .tables import LAYER_KEYS, PART_KEYS, Table, subtables
from .transaction import is_plain_name

RECORD = ".export.json"
# A record with no version was saved after each picture, so a stopped export may have left keys out
# of it.
VERSION = 2


@dataclass
class Record:
    # The digest of each file, as it was written.
    files: dict[str, str] = field(default_factory=dict)
    # All the exported keys, even those that `export.toml` leaves to the author's own files.
    tables: Table = field(default_factory=dict)
    # The keys of shots whose cameras have gone. They are kept until a full export.
    absent_shots: dict[str, Table] = field(default_factory=dict)
    # The keys of hotspots that have gone. An older or a touched-up image still has their colours.
    absent_hotspots: dict[str, Table] = field(default_factory=dict)
    # The prop of each object that gave one its name. The first release kept no such list.
    props: dict[str, str] | None = None
    has_all_keys: bool = False

    def encode(self) -> bytes:
        document = {"version": VERSION, "files": self.files, "tables": self.tables}
        if self.absent_shots:
            document["absent_shots"] = self.absent_shots
        if self.absent_hotspots:
            document["absent_hotspots"] = self.absent_hotspots
        if self.props is not None:
            document["props"] = self.props
        return (json.dumps(document, indent=1) + "\n").encode()

    def fill_from(self, exported: Table) -> None:
        """Takes from `export.toml` the rendered keys that the record lacks."""
        for key in PART_KEYS:
            if key in exported:
                self.tables.setdefault(key, exported[key])
        shots = self.tables["shots"] = subtables(self.tables, "shots")
        for name, exported_shot in subtables(exported, "shots").items():
            shot = shots.setdefault(name, {})
            for key, value in exported_shot.items():
                if key in LAYER_KEYS:
                    shot[key] = subtables(exported_shot, key) | subtables(shot, key)
                elif key in ("background", "hotspots", "closeup", "shift", "depth", "fog", "focus"):
                    shot.setdefault(key, value)


def decode(data: bytes) -> Record | None:
    """None if it is damaged, as by a conflict in version control."""
    try:
        document = json.loads(data)
    except ValueError:
        return None
    if not isinstance(document, dict):
        return None

    files, tables = document.get("files"), document.get("tables")
    record = Record(
        absent_shots=subtables(document, "absent_shots"),
        absent_hotspots=subtables(document, "absent_hotspots"),
    )
    if isinstance(files, dict):
        for name, digest in files.items():
            if is_plain_name(name) and isinstance(digest, str):
                record.files[name] = digest
    if isinstance(props := document.get("props"), dict):
        record.props = {name: prop for name, prop in props.items() if isinstance(prop, str)}
    if isinstance(tables, dict):
        record.tables = tables
        record.has_all_keys = "version" in document
    return record
