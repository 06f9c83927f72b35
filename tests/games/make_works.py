"""Writes the art of the game `works`: floors that cross, props that move, and a painting.

        y = 3.6                                  [ tower ]
        y = 2.4        ramp / ====deck====  ^        \\ slide
        y = 0     |gate|  /     road     #  lift      \\
               x = -5      -1            ladder 3  4.4   6
"""

import math
import struct
import wave

from make_assets import HERE, Gltf, box, pitched, write_picture
from make_troupe import BLENDER, Puppet, about, library
from PIL import Image, ImageDraw, ImageFilter

GAME = HERE / "works"
YARD, GARDEN = GAME / "scenes/yard", GAME / "scenes/garden"
DECK, TOWER = 2.4, 3.6
MARKS = {
    "start": (-5.2, 0, 1.5),
    "gate": (-5.6, 0, 0.3),
    "under": (1, 0, -0.7),
    "over": (1, DECK, -0.7),
    "foot": (2.4, 0, 0.35),
    "top": (2.4, DECK, -0.4),
    "lift": (3.7, 0, 0.6),
    "cage": (3.7, 0.05, -0.75),
    "bell": (5.3, TOWER, -0.75),
    "heap": (5.3, 0, 2),
    "cloud": (1, 4.5, 1),
    "nest": (-4, 4, -1),
}


def level(x0, z0, x1, z1, y):
    return [[(x0, y, z0), (x0, y, z1), (x1, y, z1), (x1, y, z0)]]


def paint(gltf, *colors):
    gltf.json["materials"] = [
        {
            "name": name,
            "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0},
            "doubleSided": True,
        }
        for name, color in colors
    ]


def write_yard():
    gltf = Gltf()
    paint(gltf, ("gravel", (1, 1, 1)), ("planks", (1, 1, 1)))
    ramp = [[(-5, 0, -1.5), (-5, 0, -0.3), (-1, DECK, -0.3), (-1, DECK, -1.5)]]
    gltf.node("walk", level(-6.2, -1.5, 6, 2.5, 0), 0)
    gltf.node("walk.001", ramp + level(-1, -1.5, 2.9, 0, DECK), 1)
    gltf.node("walk.002", level(4.4, -1.5, 6, 0, TOWER), 1)
    gltf.node("lift.walk", level(3, -1.5, 4.4, 0, 0.05))
    gltf.node("gate.block", level(-5.1, -1.5, -5, -0.3, 0))
    gltf.node("road.zone", level(0.2, -1.5, 1.8, 0, 0))
    gltf.node("span.zone", level(0.2, -1.5, 1.8, 0, DECK))
    gltf.node("ground", level(-12, -3, 12, 8, 0))
    gltf.node("wall", box((-12, 0, -1.8), (12, 9, -1.6)))
    gltf.node("deck", ramp + box((-1, DECK - 0.15, -1.5), (2.9, DECK, 0)))
    gltf.node("tower", box((4.4, TOWER - 0.15, -1.5), (6, TOWER, 0)))
    rungs = [box((2.15, 0.3 * n, 0), (2.65, 0.3 * n + 0.05, 0.05)) for n in range(1, 9)]
    gltf.node("ladder", [face for rung in rungs for face in rung])
    gltf.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]
    gltf.node("main", camera=0, translation=[0, 6.5, 15], rotation=pitched(0.27))
    lights = [{"type": "directional", "intensity": 2000}]
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    light = {"KHR_lights_punctual": {"light": 0}}
    gltf.node("sun", extensions=light, rotation=[-0.41, -0.26, -0.12, 0.866])
    for name, place in MARKS.items():
        gltf.node(name, translation=place, rotation=about("y", math.pi * (name == "foot")))
    gltf.write(YARD / "set.gltf")
    spots = {
        "#ff0000": (70, 200, 110, 270),
        "#00ff00": (345, 90, 390, 135),
        "#0000ff": (460, 215, 520, 280),
        "#ffff00": (550, 30, 600, 100),
    }
    write_picture(YARD / "hotspots.png", (640, 360), "black", spots.items())


def write_prop(name, faces, color, place, clip, path, ends):
    gltf = Gltf()
    paint(gltf, (name, color))
    gltf.node(name, faces, 0, translation=place)
    sampler = {"input": gltf.accessor([(0,), (2,)]), "output": gltf.accessor(ends)}
    channel = {"sampler": 0, "target": {"node": 0, "path": path}}
    gltf.json["animations"] = [{"name": clip, "samplers": [sampler], "channels": [channel]}]
    gltf.write(YARD / f"{name}.gltf")


def write_props():
    leaf, swing = box((-0.05, 0, 0), (0.05, 1.9, 1.2)), [about("y", 0), about("y", -math.pi / 2)]
    write_prop("gate", leaf, (0.5, 0.25, 0.1), (-5.05, 0, -1.5), "open", "rotation", swing)
    cage = box((-0.7, -0.1, -0.75), (0.7, 0, 0.75)) + box((-0.7, 0, -0.75), (0.7, 2, -0.7))
    rise = [(3.7, 0.05, -0.75), (3.7, TOWER, -0.75)]
    write_prop("lift", cage, (0.1, 0.3, 0.5), rise[0], "up", "translation", rise)
    for number in range(4):
        wheel = Image.new("RGBA", (40, 40))
        ImageDraw.Draw(wheel).ellipse((0, 0, 39, 39), "#503020")
        ImageDraw.Draw(wheel).pieslice((4, 4, 35, 35), 0, 90 * number + 89, "#f0c040")
        wheel.save(YARD / f"wheel{number}.png", optimize=True)


def write_garden():
    """Paving before a hedge, with the horizon at row 130, and a pillar that stands on row 270."""
    picture = Image.linear_gradient("L").resize((640, 360)).point(lambda value: min(255, 3 * value))
    picture = Image.composite(
        *(Image.new("RGB", (640, 360), it) for it in ("#f4dcae", "#6d9fd0")), picture
    )
    draw = ImageDraw.Draw(picture)
    for x in range(-20, 660, 34):
        top = 92 + 14 * math.sin(x)
        draw.ellipse((x - 30, top, x + 30, top + 120), "#3f6b3a" if x % 68 > 30 else "#4d7c42")
    draw.rectangle((0, 190, 640, 360), "#c2a97e")
    for n in range(-12, 13):
        draw.line((320 + 26 * n, 190, 320 + 100 * n, 360), "#a78f68")
    for depth in range(6, 24):
        draw.line([(x, 130 + 1380 / depth) for x in (0, 640)], "#a78f68")
    draw.rectangle((500, 120, 550, 190), "#5b3a26")
    picture.filter(ImageFilter.SMOOTH).quantize(48).save(GARDEN / "painting.png", optimize=True)

    pillar = Image.new("RGBA", (120, 440))
    for fill, corners in [("#e6dcc8", (16, 20, 104, 420)), ("#b5a78e", (76, 20, 104, 420))]:
        ImageDraw.Draw(pillar).rectangle(corners, fill)
    for top in (0, 410):
        ImageDraw.Draw(pillar).rounded_rectangle((0, top, 119, top + 29), 8, "#cfc2a8")
    pillar.reduce(2).save(GARDEN / "pillar.png", optimize=True)
    floor = [("white", (0, 192, 640, 360)), ("black", (290, 256, 350, 270))]
    write_picture(GARDEN / "floor.png", (640, 360), "black", floor)
    write_picture(GARDEN / "hotspots.png", (640, 360), "black", [("#ff0000", (500, 120, 550, 188))])


def write_tone(name, hertz, seconds):
    with wave.open(str(GAME / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        times = range(round(8000 * seconds))
        levels = [round(8000 * math.sin(math.tau * hertz * time / 8000)) for time in times]
        file.writeframes(struct.pack(f"<{len(levels)}h", *levels))


def main():
    for scene in (YARD, GARDEN):
        scene.mkdir(parents=True, exist_ok=True)
    Puppet(BLENDER, "LR", 0.92, 0.5, (0.7, 0.08, 0.06)).write(GAME / "ann.gltf")
    puppet = library()
    puppet.clip("Idle", 0.5, puppet.standing(lambda *_: 0, lambda *_: 0.15))
    puppet.clip("Walk", 1, puppet.walking)

    def hauling(share, side):
        return -2.2 + 0.5 * side * math.sin(math.tau * share)

    puppet.clip("Climb", 1, puppet.standing(hauling, lambda *_: 0.5))
    del puppet.json["meshes"], puppet.json["materials"]
    puppet.write(GAME / "clips.gltf")
    write_yard()
    write_props()
    write_garden()
    for name, hertz, seconds in [("hum", 200, 0.1), ("gravel", 1000, 0.05), ("planks", 500, 0.05)]:
        write_tone(name, hertz, seconds)


if __name__ == "__main__":
    main()
