"""The packaged add-on is an extension by Blender's own rules, and works once it is installed."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import bpy
from kit import SCRIPTS, SceneTest

# The first operator is the one that Blender calls for a file that is dropped on its window.
INSTALL_AND_EXPORT = """
import os, sys, bpy
archive, blend, folder = sys.argv[1:]
bpy.ops.extensions.package_install_files(
    filepath=archive, repo="user_default", enable_on_install=True
)
assert "bl_ext.user_default.footlight_export" in bpy.context.preferences.addons
bpy.ops.wm.open_mainfile(filepath=blend)
bpy.context.scene.fl_folder = folder
assert bpy.ops.footlight.export() == {"FINISHED"}
os._exit(0)
"""


class ExtensionTest(SceneTest):
    def run_python(self, *arguments):
        # It is installed among the test's files, and not in the user's own Blender.
        environment = os.environ | {"BLENDER_USER_RESOURCES": str(self.root / "user")}
        command = [sys.executable, "-B", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_it_is_valid_and_installs_and_exports(self):
        (self.root / "user").mkdir()
        archive = self.root / "footlight_export.zip"
        self.run_python(SCRIPTS / "package.py", self.root)
        with zipfile.ZipFile(archive) as opened:
            self.assertIn("blender_manifest.toml", opened.namelist())
        tools = Path(bpy.utils.system_resource("SCRIPTS"), "addons_core/bl_pkg/cli/blender_ext.py")
        self.run_python(tools, "validate", archive)

        self.run_python("-c", INSTALL_AND_EXPORT, archive, self.save_blend(), self.folder)
        self.assertTrue((self.root / "user/extensions/user_default/footlight_export").is_dir())
        self.assertIn("key", self.shots()["main"]["underlays"])
