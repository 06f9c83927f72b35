"""Writes the frame benchmark's scene: a Footlight game folder, with a `scene.json` that both sides
read.

Usage: frame_scene.py FOLDER MODEL.glb ACTORS [--scale N] [--plain]

The scene has all that the Blender add-on would give it: a bake, a film and a depth image. `--plain`
leaves those out.

Units are metres, radians and pixels, and +Y is up. In `scene.json` files are relative to the
folder, and at frame `n` each of `actors` is placed so:

    angle    = phase + n * turn_per_frame
    position = center + radius * (sin(angle), 0, cos(angle))
    heading  = angle                                about +Y; CesiumMan faces his +X
    seconds  = clip_start + n / frames_per_second   into the model's first clip, which loops
"""

import argparse
import base64
import json
import math
import shutil
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Floats = NDArray[np.float64]

SIZE, OVERLAY_SIZE, OVERLAY_AT = (1920, 1080), (640, 540), (0, 540)
# From here an actor of 1.5 m in the middle of the floor is 350 px tall.
EYE, TARGET, VERTICAL_FOV = (0.0, 3.4, 7.6), (0.0, 0.6, 0.0), math.radians(30)
SUN = (0.5, -0.75, -0.43)
FLOOR = ((-20.0, 0.0, -20.0), (20.0, 0.0, 8.0))
# Two stand behind the actors and take their shadows; the third stands in front and hides their
# feet.
BOXES = [
    ((-2.9, 0.0, -2.9), (-1.7, 1.3, -1.9)),
    ((1.0, 0.0, -2.7), (2.8, 0.9, -1.9)),
    ((1.2, 0.0, 1.8), (2.0, 0.6, 2.4)),
]
FIELD, RADIUS, SPEED, FRAMES_PER_SECOND = (5.2, 2.2), 0.5, 0.8, 60
SCENE = "scenes/yard"
FAR = 40
LOOK = f"""lighting = 'light.bake'
film.table = 'film.png'
lights.sun.angle = 0.526
shots.main.depth = {{ image = 'depth.png', near = 0, far = {FAR} }}
"""


def unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector, axis=-1, keepdims=True))


def axes(forward: Floats) -> Floats:
    """Right, up and back, as rows, of something that looks along its -Z."""
    back = -unit(forward)
    right = unit(np.cross((0.0, 1.0, 0.0), back))
    return np.array([right, np.cross(back, right), back])


def walks(count: int) -> list[dict[str, Any]]:
    """Circles spread evenly over the field, however many are taken. The first is in its middle."""
    plastic = 1.324717957244746
    return [
        {
            "name": f"walker{n}",
            "center": [
                ((0.5 + n / plastic) % 1 - 0.5) * FIELD[0],
                0.0,
                ((0.5 + n / plastic**2) % 1 - 0.5) * FIELD[1],
            ],
            "radius": RADIUS,
            "phase": 2.4 * n,
            "turn_per_frame": SPEED / RADIUS / FRAMES_PER_SECOND,
            "clip_start": 0.37 * n,
        }
        for n in range(count)
    ]


def box_hits(origins: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """For each ray, the distance to the nearest box, or infinity, and the normal there."""
    shape = np.broadcast_shapes(origins.shape, directions.shape)
    distances, normals = np.full(shape[:-1], np.inf), np.zeros(shape)
    for corners in BOXES:
        low, high = ((np.array(corner) - origins) / directions for corner in corners)
        entries = np.minimum(low, high)
        entry = entries.max(axis=-1)
        is_hit = (entry > 0) & (entry < np.maximum(low, high).min(axis=-1)) & (entry < distances)
        distances[is_hit] = entry[is_hit]
        normals[is_hit] = ((entries == entry[..., None]) * -np.sign(directions))[is_hit]
    return distances, normals


def cast_rays(width: int, height: int) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """For each pixel the point that it shows, the normal there, and whether that is the floor."""
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - 0.5 - np.arange(height))
    depth = np.full_like(x, -height / 2 / math.tan(VERTICAL_FOV / 2))
    eye = np.array(EYE)
    rays = unit(np.stack([x, y, depth], axis=-1) @ axes(np.array(TARGET) - eye))
    to_box, normals = box_hits(eye, rays)
    on_floor = np.isinf(to_box)
    normals[on_floor] = (0, 1, 0)
    points = eye + rays * np.where(on_floor, -eye[1] / rays[..., 1], to_box)[..., None]
    return points, normals, on_floor


def background() -> Image.Image:
    """The floor and the boxes, with the boxes' own shadows in the picture."""
    points, normals, on_floor = cast_rays(*SIZE)
    to_sun = -unit(np.array(SUN))
    is_lit = np.isinf(box_hits(points + normals * 1e-4, to_sun)[0])
    tiles = (np.floor(points[..., 0] * 2) + np.floor(points[..., 2] * 2)) % 2
    paint = np.where(
        on_floor[..., None], (0.42, 0.4, 0.36) + 0.08 * tiles[..., None], (0.5, 0.27, 0.12)
    )
    light = 0.3 + 0.9 * is_lit * np.maximum(normals @ to_sun, 0)
    # Grain, so that the file is no quicker to decode than a rendered picture.
    grain = np.random.default_rng(0).normal(0, 1.5, paint.shape)
    return Image.fromarray((255 * (paint * light[..., None]) ** (1 / 2.2) + grain).astype(np.uint8))


def write_look(scene: Path, size: list[int]) -> None:
    """Writes the files of `LOOK`."""
    depth = (cast_rays(*SIZE)[0] - EYE) @ unit(np.array(TARGET) - EYE)
    levels = Image.fromarray((depth / FAR * 65535).astype(np.float32))
    levels = levels.resize((2 * size[0], 2 * size[1]), Image.Resampling.BILINEAR)
    Image.fromarray(np.asarray(levels).astype(np.uint16)).save(scene / "depth.png")

    green, blue, red = np.meshgrid(*[np.linspace(0, 0.99, 33) ** 2] * 3, indexing="ij")
    light = np.stack([red, green, blue], axis=-1).reshape(33, -1, 3)
    light /= 1 - light
    Image.fromarray((255 * (1 - np.exp(-1.3 * light)) ** (1 / 2.2)).astype(np.uint8)).save(
        scene / "film.png"
    )

    reflection = {"side": 32, "at": [0, 1, 0], "box": [[-99, 0, -99], [99, 99, 99]]}
    grid = {"origin": [-4, 0.2, -2], "step": [0.7, 0.7, 0.7], "counts": [12, 4, 7]}
    header = json.dumps({"format": 1, **grid, "lamps": [], "reflection": reflection}).encode()
    probes = np.zeros((12 * 4 * 7, 9, 3))
    probes[:, 0], probes[:, 2] = (0.33, 0.33, 0.32), (-0.04, -0.03, 0.0)
    floats = np.concatenate([probes.ravel(), np.full(6 * 32 * 32 * 3, 0.3)]).astype("<f4")
    (scene / "light.bake").write_bytes(
        b"FOOTBAKE" + struct.pack("<I", len(header)) + header + floats.tobytes()
    )


def overlay() -> Image.Image:
    """Reeds with soft edges, which cover about a third of their rectangle."""
    width, height = (2 * side for side in OVERLAY_SIZE)
    image = Image.new("RGBA", (width, height), (50, 100, 40, 0))
    for root, tip, top, green in np.random.default_rng(0).random((60, 4)).tolist():
        x = root * (width - 200) + 40
        blade = [(x - 24, height), (x + 24, height), (x + 200 * tip - 40, top * height / 2)]
        ImageDraw.Draw(image).polygon(blade, fill=(50, 80 + int(70 * green), 40, 255))
    return image.reduce(2)


def set_file(actors: list[dict[str, Any]]) -> dict[str, Any]:
    """glTF. Every mesh is a cube or a square of side 1, placed and scaled by its node."""
    corners = [float(corner >> axis & 1) for corner in range(8) for axis in range(3)]
    square, *faces = [
        (0, 4, 5, 1),
        (0, 1, 5, 4),
        (2, 6, 7, 3),
        (0, 2, 3, 1),
        (4, 5, 7, 6),
        (0, 4, 6, 2),
        (1, 3, 7, 5),
    ]
    indices = [index for a, b, c, d in [square, *faces] for index in (a, b, c, a, c, d)]
    data = struct.pack("<24f42I", *corners, *indices)

    def posed(position: tuple[float, ...], forward: Floats) -> list[float]:
        return [value for axis in axes(forward).tolist() for value in (*axis, 0.0)] + [
            *position,
            1.0,
        ]

    def placed(name: str, low: tuple[float, ...], high: tuple[float, ...]) -> dict[str, Any]:
        scale = [b - a or 1.0 for a, b in zip(low, high, strict=True)]
        return {"name": name, "mesh": int(low[1] == high[1]), "translation": low, "scale": scale}

    light = {"KHR_lights_punctual": {"light": 0}}
    nodes = [
        {"name": "main", "camera": 0, "matrix": posed(EYE, np.array(TARGET) - EYE)},
        {"name": "sun", "matrix": posed((0, 10, 0), np.array(SUN)), "extensions": light},
        placed("floor", *FLOOR),
        placed("walk", (-3.6, 0.0, -1.9), (3.6, 0.0, 1.8)),
        *(placed(f"box{n}", *box) for n, box in enumerate(BOXES)),
        *({"name": actor["name"], "translation": actor["center"]} for actor in actors),
    ]
    cube = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 8}
    triangles = {"bufferView": 1, "componentType": 5125, "type": "SCALAR"}
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "cameras": [{"type": "perspective", "perspective": {"yfov": VERTICAL_FOV, "znear": 0.5}}],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 1930}]}
        },
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": n}]} for n in (1, 2)],
        "accessors": [
            {**cube, "min": [0, 0, 0], "max": [1, 1, 1]},
            {**triangles, "count": 36, "byteOffset": 24},
            {**triangles, "count": 6},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 96},
            {"buffer": 0, "byteOffset": 96, "byteLength": 168},
        ],
        "buffers": [
            {
                "byteLength": len(data),
                "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
            }
        ],
    }


def write(folder: Path, model: Path, count: int, scale: int = 1, *, plain: bool = False) -> None:
    """`scale` multiplies every size in pixels: 2 gives 4K. There is at least one actor, the
    player.
    """
    size, overlay_size, overlay_at = (
        [scale * v for v in pair] for pair in (SIZE, OVERLAY_SIZE, OVERLAY_AT)
    )
    actors, scene = walks(count), folder / SCENE
    names = [actor["name"] for actor in actors]
    scene.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(model, folder / "walker.glb")
    background().resize((size[0], size[1])).save(scene / "background.jpg", quality=92)
    overlay().resize((overlay_size[0], overlay_size[1])).save(scene / "reeds.png")
    (scene / "set.gltf").write_text(json.dumps(set_file(actors)))
    (scene / "look.toml").write_text("" if plain else LOOK)
    if not plain:
        write_look(scene, size)
    (scene / "scene.toml").write_text(
        "set = 'set.gltf'\n[shots.main]\nbackground = 'background.jpg'\n"
        f"overlays.reeds = {{ image = 'reeds.png', at = {overlay_at} }}\n[actors]\n"
        + "".join(f"{name} = {{ mark = '{name}' }}\n" for name in names[1:])
    )
    (folder / "cast.toml").write_text(
        "".join(
            f"[{name}]\nmodel = 'walker.glb'\nspeed = {SPEED}\n"
            f"clips = {{ idle = '0', walk = '0' }}\n"
            for name in names
        )
    )
    (folder / "game.toml").write_text(
        f"id = 'frame-benchmark'\nsize = {size}\nplayer = '{names[0]}'\n"
        f"start = {{ scene = 'yard', mark = '{names[0]}' }}\n"
    )
    described = {
        "size": size,
        "frames_per_second": FRAMES_PER_SECOND,
        "camera": {"position": EYE, "target": TARGET, "vertical_fov": VERTICAL_FOV, "near": 0.5},
        "sun": {"direction": unit(np.array(SUN)).tolist()},
        "floor": FLOOR,
        "boxes": BOXES,
        "background": f"{SCENE}/background.jpg",
        "overlay": {"image": f"{SCENE}/reeds.png", "at": overlay_at, "size": overlay_size},
        "model": "walker.glb",
        "actors": actors,
    }
    (folder / "scene.json").write_text(json.dumps(described, indent=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes the frame benchmark's scene.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--plain", action="store_true")
    write(**vars(parser.parse_args()))
