"""Turns a .blend into a playable Footlight scene. `docs/blender.md` is the reference."""

from .export import Job, export, run
from .panel import register, unregister
from .tags import ExportError

__all__ = ["ExportError", "Job", "export", "register", "run", "unregister"]
