"""Runs the `test_*.py` files here, with a Python that has `bpy`. `-k WORD` picks some of the
tests.
"""

import sys
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent
sys.path.insert(0, str(TESTS.parents[1] / "scripts" / "blender"))
unittest.main(
    module=None, argv=[sys.argv[0], "discover", "--start-directory", str(TESTS), *sys.argv[1:]]
)
