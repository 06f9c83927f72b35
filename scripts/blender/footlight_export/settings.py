"""Changes to the open file that are undone afterwards, however the export ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from .interrupts import uninterrupted

# An owner, the name of one of its properties, and the value to go back to.
Saved = tuple[Any, str, object]


def _value(owner: Any, key: str) -> object:
    """An array is copied, since Blender gives a view of it that would change with it."""
    value = getattr(owner, key)
    return tuple(value) if getattr(owner.bl_rna.properties[key], "is_array", False) else value


def _all_values(group: Any) -> list[Saved]:
    saved: list[Saved] = []
    for about in group.bl_rna.properties:
        key = about.identifier
        if about.type == "POINTER":
            inner = getattr(group, key)
            if key != "rna_type" and inner is not None and not isinstance(inner, bpy.types.ID):
                saved += _all_values(inner)
        elif about.type != "COLLECTION" and not about.is_readonly:
            saved.append((group, key, _value(group, key)))
    return saved


def _put_back(saved: list[Saved]) -> list[Exception]:
    """Carries on past a value that Blender refuses, and returns each refusal."""
    errors: list[Exception] = []
    for owner, key, old in saved:
        try:
            if _value(owner, key) != old:
                setattr(owner, key, old)
        except ReferenceError:
            # The owner has been deleted, so there is nothing to put back.
            continue
        except (AttributeError, TypeError, ValueError, RuntimeError) as error:
            errors.append(error)
    return errors


class Change:
    """Sets properties, and remembers what they were."""

    def __init__(self) -> None:
        self._saved: list[Saved] = []

    def __call__(self, owner: Any, /, **values: object) -> None:
        self.remember(owner, *values)
        for key, value in values.items():
            if _value(owner, key) != value:
                setattr(owner, key, value)

    def remember(self, owner: Any, *keys: str) -> None:
        """For properties that Blender may change by itself."""
        self._saved += [(owner, key, _value(owner, key)) for key in keys]

    def remember_all(self, group: Any) -> None:
        """For a group in which one setting alters others, as a file format does its depth and its
        codec.
        """
        self._saved += _all_values(group)

    def undo(self) -> None:
        oldest: dict[tuple[Any, str], Saved] = {}
        for owner, key, old in self._saved:
            oldest.setdefault((owner, key), (owner, key, old))
        # One value may be refused until another is back, or be altered as another is put back.
        # Going through them in both orders settles each such pair.
        saved = list(oldest.values())
        _put_back(saved[::-1])
        if errors := _put_back(saved):
            raise RuntimeError(f"a setting could not be put back after the export: {errors[0]}")


@contextmanager
def borrowed() -> Iterator[Change]:
    """Gives a function that sets properties until the block ends."""
    change = Change()
    try:
        yield change
    finally:
        with uninterrupted():
            change.undo()


@contextmanager
def temporary(collection: Any, *arguments: object, **options: object) -> Iterator[Any]:
    """A new member of one of `bpy.data`'s collections, which is removed when the block ends."""
    with ExitStack() as stack:
        with uninterrupted():
            made = collection.new(*arguments, **options)
            stack.callback(collection.remove, made)
        yield made
