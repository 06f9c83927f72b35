"""Turns a .blend into a playable Footlight scene. `docs/blender.md` is the reference."""

from .export import export, run
from .job import ExportError, Job
from .panel import register, unregister

__all__ = ["ExportError", "Job", "export", "register", "run", "unregister"]
