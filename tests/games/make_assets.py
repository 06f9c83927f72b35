"""Writes the sets, models, pictures and sounds of the fixture games. Needs Pillow and ffmpeg.

They all play in one yard, seen from +Z. A river runs down it, between x = 2 and x = 3:

    z = -3  +------------ wall ------------+   +--------+
            | gate      lever       tower  |   |        |
            |           (crate)            |===|  far   |     === the bridge
            | west      start      [mat]   |   |        |     [mat] a zone
    z = 3   +------------------------------+   +--------+
           x = -5                          2   3        5
"""

import base64
import json
import math
import struct
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).parent
MARKS = {
    "start": (-1.5, 2),
    "west": (-4, 2),
    "gate": (-4, -2),
    "lever": (-1.5, -2.2),
    "tower": (1, -2),
    "mat": (1, 2),
    "bank": (1.2, 0),
    "span": (2.5, 0),
    "far": (4, 0),
}
HOTSPOTS = {
    "#ff0000": (130, 70, 170, 130),
    "#00ff00": (255, 90, 280, 130),
    "#0000ff": (500, 170, 550, 210),
    "#ffff00": (250, 165, 290, 200),
}


class Gltf:
    def __init__(self):
        self.json = {
            "asset": {"version": "2.0"},
            "nodes": [],
            "meshes": [],
            "accessors": [],
            "bufferViews": [],
        }
        self.data = b""

    def accessor(self, rows):
        flat = [value for row in rows for value in row]
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": 4 * len(flat)}
        )
        self.data += struct.pack(f"<{len(flat)}f", *flat)
        self.json["accessors"].append(
            {
                "bufferView": len(self.json["accessors"]),
                "componentType": 5126,
                "count": len(rows),
                "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[len(rows[0])],
                "min": [min(column) for column in zip(*rows, strict=True)],
                "max": [max(column) for column in zip(*rows, strict=True)],
            }
        )
        return len(self.json["accessors"]) - 1

    def node(self, name, quads=None, material=None, **more):
        if quads:
            corners = [quad[i] for quad in quads for i in (0, 1, 2, 0, 2, 3)]
            primitive = {"attributes": {"POSITION": self.accessor(corners)}}
            if material is not None:
                primitive["material"] = material
            self.json["meshes"].append({"primitives": [primitive]})
            more["mesh"] = len(self.json["meshes"]) - 1
        self.json["nodes"].append({"name": name, **more})

    def write(self, path):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        self.json["buffers"] = [{"byteLength": len(self.data), "uri": uri}]
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        roots = [number for number in range(len(self.json["nodes"])) if number not in children]
        self.json["scenes"] = [{"nodes": roots}]
        path.write_text(json.dumps(self.json, separators=(",", ":")) + "\n")


def flat(x0, z0, x1, z1):
    return [[(x0, 0, z0), (x0, 0, z1), (x1, 0, z1), (x1, 0, z0)]]


def box(low, high):
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    corners = [
        (x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])
    ]
    return [[corners[i] for i in face] for face in faces]


def pitched(angle):
    return [-math.sin(angle / 2), 0, 0, math.cos(angle / 2)]


def write_set(path, marks):
    gltf = Gltf()
    gltf.node("walk", flat(-5, -3, 2, 3) + flat(3, -3, 5, 3))
    gltf.node("bridge.walk", flat(2, -0.6, 3, 0.6))
    gltf.node("bridge", box((2, -0.1, -0.6), (3, 0, 0.6)))
    gltf.node("crate.block", flat(-2, -0.5, -1, 0.5))
    gltf.node("crate", box((-2, 0, -0.5), (-1, 0.9, 0.5)))
    gltf.node("mat.zone", flat(0.3, 1.3, 1.7, 2.7))
    gltf.node("ground", flat(-9, -3.2, 2, 6) + flat(3, -3.2, 9, 6))
    gltf.node("wall", box((-9, 0, -3.4), (9, 3, -3.2)))
    gltf.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.62, "znear": 0.1}}]
    gltf.node("main", camera=0, translation=[0, 6, 11], rotation=pitched(0.47))
    gltf.node("high", camera=0, translation=[0, 12, 4], rotation=pitched(1.25))
    gltf.json["extensions"] = {
        "KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 2000}]}
    }
    light = {"KHR_lights_punctual": {"light": 0}}
    gltf.node(
        "sun", extensions=light, translation=[-3, 5, 4], rotation=[-0.41, -0.26, -0.12, 0.866]
    )
    for name, (x, z) in marks.items():
        gltf.node(name, translation=[x, 0, z])
    gltf.write(path)


def write_figure(path):
    """A red peg with a nose. Its head is an open shell, and no vertex is shared."""
    gltf = Gltf()
    gltf.json["materials"] = [
        {"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.05, 0.05, 1]}, "doubleSided": True}
    ]
    gltf.node("body", box((-0.2, 0, -0.15), (0.2, 1.1, 0.15)), material=0)
    head = box((-0.16, 1.15, -0.16), (0.16, 1.5, 0.16))
    gltf.node(
        "head", [*head[:2], *head[3:], *box((-0.04, 1.28, 0.16), (0.04, 1.36, 0.28))], material=0
    )
    gltf.node("hand", translation=[0.45, 0.7, 0])
    gltf.json["animations"] = [
        {
            "name": name,
            "samplers": [{"input": gltf.accessor(times), "output": gltf.accessor(places)}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }
        for name, times, places in [
            ("Idle", [(0,)], [(0, 0, 0)]),
            ("Walk", [(0,), (0.25,), (0.5,)], [(0, 0, 0), (0, 0.06, 0), (0, 0, 0)]),
            ("Crane", [(0,)], [(0, 0.6, 0)]),
        ]
    ]
    gltf.write(path)


def write_picture(path, size, color, boxes=(), text=""):
    picture = Image.new("RGB", size, color)
    draw = ImageDraw.Draw(picture)
    for fill, corners in boxes:
        draw.rectangle(corners, fill)
    draw.text((size[0] / 2, size[1] / 2), text, "#201810", anchor="mm", font_size=64)
    picture.save(path, optimize=True)


def write_map(path):
    """An island, with a road between the three places of the game `travel`."""
    picture = Image.new("RGB", (2600, 1560), "#9db8b4")
    draw = ImageDraw.Draw(picture)
    for size, fill in [(1.07, "#b3c8c0"), (1.012, "#6b5638"), (1, "#efe3c6")]:
        coast = []
        for turn in (math.tau * n / 240 for n in range(240)):
            reach = size * (1 + sum(math.sin(n * turn + n * n) / (5 * n) for n in (3, 5, 8, 13)))
            coast.append((1300 + 1050 * reach * math.cos(turn), 800 + 590 * reach * math.sin(turn)))
        draw.polygon(coast, fill)
    for n in range(41):
        x, share = 650 + 1378 * n / 40, n / 40
        y = 1014 + 78 * share - 590 * math.sin(math.pi * share**1.2)
        draw.ellipse((x - 8, y - 8, x + 8, y + 8), "#8a6a2c")
    for x, y in [(1150, 1050), (1300, 980), (1450, 1090), (1290, 1160), (760, 620), (880, 560)]:
        draw.line([(x - 70, y), (x, y - 90), (x + 70, y)], "#6b5638", 9, "curve")
    picture.reduce(2).quantize(32).save(path, optimize=True)


def ffmpeg(path, *sources):
    inputs = [word for source in sources for word in ("-f", "lavfi", "-i", source)]
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *inputs, "-fflags", "+bitexact", str(path)], check=True
    )


def main():
    for scene in HERE.glob("*/scenes/*"):
        if scene.parts[-3] in ("troupe", "works"):
            continue
        is_patched = scene.parts[-3] == "patch_v2"
        write_set(scene / "set.gltf", {**MARKS, "tower": (-3, 1)} if is_patched else MARKS)
        write_picture(scene / "hotspots.png", (640, 360), "black", HOTSPOTS.items())
        write_figure(scene.parent.parent / "figure.gltf")

    lock = HERE / "lock/scenes/yard"
    places = [(100 + 115 * index, 120, 194 + 115 * index, 239) for index in range(4)]
    write_picture(lock / "lock.png", (640, 360), "#30281e", [("#8a6a2c", (70, 90, 569, 269))])
    write_picture(
        lock / "dials.png",
        (640, 360),
        "black",
        zip(["#100000", "#200000", "#300000", "#400000"], places, strict=True),
    )
    for digit in range(4):
        write_picture(lock / f"{digit}.png", (95, 120), "#eee2c4", text=str(digit))

        sun = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(sun).ellipse((20, 20, 379, 379), "#e8902c")
    sun.save(HERE / "cuts/notebook/sun.png", optimize=True)
    Image.linear_gradient("L").save(HERE / "cuts/notebook/downwards.png", optimize=True)

    write_map(HERE / "travel/interface/map.png")

    tour = HERE / "tour"
    stripes = [("#56708c", (x, 0, x + 39, 359)) for x in range(0, 1280, 80)]
    write_picture(tour / "scenes/street/wide.png", (1280, 360), "#6c86a2", stripes)
    write_picture(tour / "scenes/street/green.png", (20, 20), "#00ff00")
    write_picture(tour / "scenes/street/yellow.png", (20, 20), "#ffff00")
    for name, pitch in [("low", 220), ("high", 880), ("voice/en/HELLO", 3000)]:
        ffmpeg(tour / f"{name}.ogg", f"sine={pitch}:d={3 if 'voice' in name else 1}")
    ffmpeg(tour / "film.ogv", "testsrc=s=160x90:r=10:d=1", "sine=1500:d=1")


if __name__ == "__main__":
    main()
