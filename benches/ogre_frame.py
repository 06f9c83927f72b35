"""Draws the scene of `frame_scene.py` with OGRE's GL3Plus renderer, and prints the times as JSON.

Usage: ogre_frame.py FOLDER [--frames N] [--samples N] [--background-alone] [--screenshot FILE.png]

It needs an X display, and the Python that `make` sets up with `ogre-python`. It draws into a
texture and presents nothing. A frame's time runs from placing the actors to the end of `glFinish`.
"""

import argparse
import ctypes
import json
import math
import os
import sys
import time
from pathlib import Path
from typing import Any

# The Assimp codec finds the shader system's library only if that is loaded already.
import Ogre
import Ogre.Bites
import Ogre.RTShader

PLUGINS = ["RenderSystem_GL3Plus", "Codec_STBI", "Codec_Assimp"]
VOLUME_LENGTH = 2.5
WARM_UP_FRAMES = 10


def seconds_since_start() -> float:
    """By the kernel's record of when this process began, which is good to 10 ms."""
    ticks = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")


def peak_mebibytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def start(folder: Path, scene: dict[str, Any]) -> Any:
    root = Ogre.Root("", "", "")
    for plugin in PLUGINS:
        root.loadPlugin(str(Path(Ogre.__file__).parent / "OGRE" / plugin))
    root.setRenderSystem(root.getAvailableRenderers()[0])
    root.initialise(False)
    # OpenGL needs a window for its context.
    root.createRenderWindow("context", 1, 1, False).setAutoUpdated(False)
    resources = Ogre.ResourceGroupManager.getSingleton()
    media = next(Path(sys.prefix).glob("share/OGRE-*/Media"))
    for library in "Main", "RTShaderLib":
        resources.addResourceLocation(str(media / library), "FileSystem", Ogre.RGN_INTERNAL)
    for place in folder, (folder / scene["background"]).parent:
        resources.addResourceLocation(str(place), "FileSystem", Ogre.RGN_DEFAULT)
    Ogre.RTShader.ShaderGenerator.initialize()
    resources.initialiseAllResourceGroups()
    return root


def unlit_material(name: str) -> tuple[Any, Any]:
    material = Ogre.MaterialManager.getSingleton().create(name, Ogre.RGN_DEFAULT)
    only_pass = material.getTechnique(0).getPass(0)
    only_pass.setLightingEnabled(False)
    return material, only_pass


def add_picture(world: Any, file: str, queue: int) -> tuple[Any, Any]:
    """Gives a rectangle that fills the screen, and the pass that draws it."""
    material, only_pass = unlit_material(file)
    only_pass.setDepthCheckEnabled(False)
    only_pass.setDepthWriteEnabled(False)
    texture = only_pass.createTextureUnitState(Path(file).name)
    texture.setNumMipmaps(0)
    # A texel to a pixel needs no filter, and a software rasteriser is quicker without one.
    texture.setTextureFiltering(Ogre.TFO_NONE)
    rectangle = world.createScreenSpaceRect(True)
    rectangle.setMaterial(material)
    rectangle.setRenderQueueGroup(queue)
    world.getRootSceneNode().attachObject(rectangle)
    return rectangle, only_pass


def add_overlay(world: Any, scene: dict[str, Any]) -> None:
    overlay, (width, height) = scene["overlay"], scene["size"]
    rectangle, only_pass = add_picture(world, overlay["image"], Ogre.RENDER_QUEUE_OVERLAY)
    only_pass.setSceneBlending(Ogre.SBT_TRANSPARENT_ALPHA)
    (left, top), (across, down) = overlay["at"], overlay["size"]
    xs, ys = (
        [2 * x / width - 1 for x in (left, left + across)],
        [1 - 2 * y / height for y in (top, top + down)],
    )
    rectangle.setCorners(xs[0], ys[0], xs[1], ys[1], False)


def add_set(world: Any, scene: dict[str, Any]) -> None:
    """Depth alone. The set casts no shadows, since the background has them."""
    material, only_pass = unlit_material("hidden")
    only_pass.setColourWriteEnabled(False)
    for low, high in [scene["floor"], *scene["boxes"]]:
        is_floor = low[1] == high[1]
        entity = world.createEntity(
            Ogre.SceneManager.PT_PLANE if is_floor else Ogre.SceneManager.PT_CUBE
        )
        entity.setMaterial(material)
        entity.setCastShadows(False)
        # Before the actors, whom it must hide.
        entity.setRenderQueueGroup(Ogre.RENDER_QUEUE_MAIN - 1)
        node = world.getRootSceneNode().createChildSceneNode()
        node.attachObject(entity)
        node.setPosition(*((a + b) / 2 for a, b in zip(low, high, strict=True)))
        x, y, z = (b - a for a, b in zip(low, high, strict=True))
        # OGRE's plane is 200 a side and faces +Z. Its cube is 100 a side.
        if is_floor:
            node.pitch(Ogre.Radian(-math.pi / 2))
        node.setScale(*((x / 200, z / 200, 1) if is_floor else (x / 100, y / 100, z / 100)))
    # Each queue with shadows would be darkened in a pass of its own.
    world.getRenderQueue().getQueueGroup(Ogre.RENDER_QUEUE_MAIN - 1).setShadowsEnabled(False)


def add_sun(world: Any, scene: dict[str, Any]) -> None:
    world.setShadowTechnique(Ogre.SHADOWTYPE_STENCIL_MODULATIVE)
    world.setShadowUseInfiniteFarPlane(False)
    world.setShadowDirectionalLightExtrusionDistance(VOLUME_LENGTH)
    world.setShadowColour(Ogre.ColourValue(0.6, 0.6, 0.6))
    world.setAmbientLight(Ogre.ColourValue(0.5, 0.5, 0.5))
    sun = world.createLight("sun", Ogre.Light.LT_DIRECTIONAL)
    node = world.getRootSceneNode().createChildSceneNode()
    node.attachObject(sun)
    node.setDirection(Ogre.Vector3(*scene["sun"]["direction"]), Ogre.Node.TS_WORLD)


def add_actors(world: Any, scene: dict[str, Any]) -> list[tuple[dict[str, Any], Any, Any]]:
    """Gives each actor's walk, node and clip."""
    mesh = Ogre.MeshManager.getSingleton().load(scene["model"], Ogre.RGN_DEFAULT)
    # Without this it casts no shadow, and says nothing.
    mesh.buildEdgeList()
    actors = []
    for walk in scene["actors"]:
        entity = world.createEntity(mesh)
        node = world.getRootSceneNode().createChildSceneNode()
        node.attachObject(entity)
        clip = entity.getAnimationState(entity.getSkeleton().getAnimation(0).getName())
        clip.setEnabled(True)
        actors.append((walk, node, clip))
    return actors


def add_view(world: Any, scene: dict[str, Any], samples: int) -> Any:
    """Gives the target."""
    lens, (width, height) = scene["camera"], scene["size"]
    camera = world.createCamera("main")
    camera.setFOVy(Ogre.Radian(lens["vertical_fov"]))
    camera.setAspectRatio(width / height)
    camera.setNearClipDistance(lens["near"])
    camera.setFarClipDistance(100)
    node = world.getRootSceneNode().createChildSceneNode()
    node.attachObject(camera)
    node.setFixedYawAxis(True)
    node.setPosition(*lens["position"])
    node.lookAt(Ogre.Vector3(*lens["target"]), Ogre.Node.TS_WORLD)
    shape = Ogre.TEX_TYPE_2D, width, height, 0, Ogre.PF_BYTE_RGBA, Ogre.TU_RENDERTARGET
    texture = Ogre.TextureManager.getSingleton().createManual(
        "target", Ogre.RGN_DEFAULT, *shape, None, False, samples if samples > 1 else 0
    )
    target = texture.getBuffer().getRenderTarget()
    # The background covers every pixel, so the colour needs no clearing.
    target.addViewport(camera).setClearEveryFrame(True, Ogre.FBT_DEPTH)
    return target


def main(
    folder: Path, frames: int, samples: int, background_alone: bool, screenshot: Path | None
) -> None:
    scene = json.loads((folder / "scene.json").read_text())
    logs = Ogre.LogManager()
    logs.createLog("ogre", True, True, True).setMinLogLevel(Ogre.LML_WARNING)
    root = start(folder, scene)
    shaders = Ogre.RTShader.ShaderGenerator.getSingleton()
    resolver = Ogre.Bites.SGTechniqueResolverListener(shaders)
    Ogre.MaterialManager.getSingleton().addListener(resolver)
    world = root.createSceneManager()
    shaders.addSceneManager(world)
    target = add_view(world, scene, samples)
    add_picture(world, scene["background"], Ogre.RENDER_QUEUE_BACKGROUND)
    actors = []
    if not background_alone:
        add_sun(world, scene)
        add_set(world, scene)
        add_overlay(world, scene)
        actors = add_actors(world, scene)
    gl = ctypes.CDLL("libGL.so.1")

    def draw(frame: int) -> float:
        began = time.perf_counter()
        for walk, node, clip in actors:
            angle, (x, y, z) = walk["phase"] + frame * walk["turn_per_frame"], walk["center"]
            node.setPosition(
                x + walk["radius"] * math.sin(angle), y, z + walk["radius"] * math.cos(angle)
            )
            node.setOrientation(Ogre.Quaternion(Ogre.Radian(angle), Ogre.Vector3(0, 1, 0)))
            clip.setTimePosition(walk["clip_start"] + frame / scene["frames_per_second"])
        root.renderOneFrame()
        gl.glFinish()
        return 1000 * (time.perf_counter() - began)

    draw(0)
    first_frame_s = seconds_since_start()
    times = [draw(frame) for frame in range(1, WARM_UP_FRAMES + frames)]
    result = {
        "frame_ms": times[WARM_UP_FRAMES - 1 :],
        "first_frame_s": first_frame_s,
        "peak_mib": peak_mebibytes(),
        "triangles": target.getStatistics().triangleCount,
        "device": root.getRenderSystem().getCapabilities().getDeviceName(),
    }
    if screenshot:
        target.writeContentsToFile(str(screenshot))
    print(json.dumps(result), flush=True)
    # Python would free OGRE's objects in an order of its own, which crashes.
    os._exit(0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Draws the frame benchmark's scene with OGRE.")
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--frames", type=int, default=120, help="how many to time, after ten that are not"
    )
    parser.add_argument("--samples", type=int, default=1, help="for each pixel")
    parser.add_argument("--background-alone", action="store_true")
    parser.add_argument("--screenshot", type=Path, help="of the last frame")
    main(**vars(parser.parse_args()))
