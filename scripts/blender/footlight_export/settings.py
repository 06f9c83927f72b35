"""Changes to the open file that are undone afterwards, however the export ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol


class Change(Protocol):
    def __call__(self, owner: Any, /, **values: object) -> None: ...


@contextmanager
def borrowed() -> Iterator[Change]:
    """Gives a function that sets attributes until the block ends."""
    before: list[tuple[Any, str, object]] = []

    def change(owner: Any, /, **values: object) -> None:
        for key, value in values.items():
            old = getattr(owner, key)
            before.append((owner, key, tuple(old) if isinstance(value, tuple) else old))
            setattr(owner, key, value)

    try:
        yield change
    finally:
        for owner, key, old in reversed(before):
            setattr(owner, key, old)
