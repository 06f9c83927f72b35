"""Checks a game's TOML files as an editor would, by the schemas that `new game` has wired up.

Usage: validate_schemas.py NEW_GAME GAME
"""

import json
import sys
import tomllib
from pathlib import Path

import jsonschema

wired, game = map(Path, sys.argv[1:])
schemas = {}
for rule in tomllib.loads((wired / ".taplo.toml").read_text())["rule"]:
    schema = json.loads((wired / rule["schema"]["path"]).read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    schemas |= {file: schema for pattern in rule["include"] for file in game.glob(pattern)}

assert game / "game.toml" in schemas
errors = [
    f"{file}: {error.message}"
    for file, schema in schemas.items()
    for error in jsonschema.Draft7Validator(schema).iter_errors(tomllib.loads(file.read_text()))
]
sys.exit("\n".join(errors) or None)
