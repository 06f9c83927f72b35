"""The land and the sky of `examples/moon`, and its files."""

import math
from pathlib import Path
from random import Random

from . import hilltop_things as things
from .canvas import Canvas, gradient, mix, noise, save_flat, save_icon
from .shapes import EVERYTHING, Shape, curve, ellipse, glow, leaf, line, polygon, rectangle, tapered

SHORE = 612


def sky(canvas: Canvas) -> None:
    colors = "#141845", "#22306e", "#484a92", "#94609c", "#ee8f86", "#ffd29a"
    canvas.fill(EVERYTHING, gradient((0, -40), (0, 560), *colors))
    canvas.haze(glow(1000, 560, 900, 260), "#ffb070", 0.5)
    chance = Random(1)
    for _ in range(420):
        x, y, size = chance.uniform(0, 1920), chance.triangular(0, 430, 0), chance.random() ** 4
        canvas.fill(ellipse(x, y, 0.8 + 1.7 * size), "#fff4d8", 1 - y / 460)
        if size > 0.75:
            canvas.haze(glow(x, y, 16, 2) | glow(x, y, 2, 16), "#fff4d8", 0.9)
    for x, y, length in (700, 372, 300), (900, 405, 220), (1480, 345, 330), (1700, 392, 260):
        cloud = leaf(x - length, y, 2 * length, 0, 0.014)
        for _ in range(7):
            start = x + chance.uniform(-0.9, 0.2) * length
            cloud |= leaf(start, y - chance.uniform(0, 18), 0.7 * length, 0, 0.045)
        canvas.fill(
            cloud.blurred(1.5), gradient((0, y - 28), (0, y + 8), "#72599c", "#f8a596"), 0.9
        )


def ridge(seed: int, row: float, height: float) -> Shape:
    """Mountains, which dip where the afterglow is."""
    broad, fine = noise(seed, 190, 1080)[0], noise(seed + 1, 34, 1080)[0]
    tops = []
    for x in range(0, 1920, 3):
        dip = 1 - 0.85 * math.exp(-(((x - 1020) / 380) ** 2))
        tops.append((x, row - height * dip * (1 + 0.22 * broad[x] + 0.035 * fine[x])))
    return polygon(*tops, (1921, tops[-1][1]), (1921, SHORE), (0, SHORE))


def valley(canvas: Canvas) -> None:
    ranges = [
        (3, 545, 135, "#85649f", "#dd8f98"),
        (8, 585, 105, "#56508e", "#9a6c9c"),
        (14, 612, 62, "#323a72", "#54508a"),
    ]
    for seed, row, height, top, foot in ranges:
        canvas.fill(ridge(seed, row, height), gradient((0, row - height), (0, row + 30), top, foot))
    lake = rectangle(0, SHORE, 1920, 800)
    canvas.fill(lake, gradient((0, SHORE), (0, 730), "#b0769c", "#5a5798", "#333f7c"))
    canvas.haze(glow(1020, 640, 480, 110) & lake, "#ffb888", 0.8)
    chance = Random(5)
    for _ in range(150):
        x, y = chance.gauss(1000, 300), chance.uniform(SHORE + 3, 730)
        canvas.fill(leaf(x, y, chance.uniform(25, 110), 0, 0.012), "#ffd8b0", 0.4)
    for _ in range(34):
        x, y = chance.gauss(690, 65), SHORE - chance.triangular(2, 24, 2)
        canvas.fill(rectangle(x, y - 2, x + 3, y + 2), "#ffdf90")
        canvas.haze(glow(x + 1, y, 11) | glow(x + 1, SHORE + 14, 3, 18), "#ffb050", 0.55)


def meadow(canvas: Canvas) -> None:
    brow = curve((-20, 640), (380, 670), (800, 745), (1250, 735), (1620, 680), (1940, 660))
    ground = polygon(*brow, (1940, 1080), (-20, 1080))
    canvas.fill(ground, gradient((0, 680), (0, 1080), "#44767a", "#2f6468", "#1c3f54"))
    canvas.light(ground & Shape(0, 0, noise(9, 190, 22).clip(0, 1)), "#80b090", 0.22)
    chance = Random(6)
    for column in range(0, 1920, 3):
        row = min(brow, key=lambda point: abs(point[0] - column))[1]
        blade = leaf(column, row + 12, chance.uniform(14, 30), chance.gauss(-86, 12), 0.07)
        canvas.fill(blade, "#44767a")
    for _ in range(1500):
        x, y = chance.uniform(0, 1920), chance.uniform(740, 1090)
        color = mix("#1a4052", "#5a9484", chance.random() - (y - 740) / 900)
        for degrees in -112, -90, -64:
            length = chance.uniform(0.5, 1) * (y - 620) / 13
            canvas.fill(leaf(x, y, length, degrees + chance.uniform(-9, 9), 0.07), color, 0.8)
    for step in range(9):
        x, y = 930 - 34 * step + 38 * math.sin(step * 0.8), 900 + 15 * step + 1.1 * step**2
        size = 30 + 4.5 * step + chance.uniform(-4, 4)
        canvas.shade(ellipse(x, y + 4, size + 3, size / 5 + 2), things.SHADOW, 0.7)
        things.solid(
            canvas,
            ellipse(x, y, size, size / 5)
            | ellipse(x + chance.uniform(-14, 14), y - 3, size * 0.7, size / 5),
            "#547490",
            2,
        )
    for _ in range(46):
        x, y = chance.uniform(0, 1920), chance.uniform(770, 1060)
        petals = chance.choice(["#d8d4f8", "#f0b0c0", "#f8e0a0"])
        for _ in range(4):
            bloom = ellipse(x + chance.gauss(0, 17), y + chance.gauss(0, 6), (y - 560) / 150)
            canvas.fill(bloom, petals, 0.8)


def tree(canvas: Canvas) -> None:
    canvas.shade(ellipse(220, 835, 330, 50).blurred(22), things.SHADOW, 0.8)
    wood = tapered(120, 62, (190, 815), (235, 660), (170, 500), (225, 330))
    limbs = [
        (58, [(205, 430), (300, 330), (450, 300), (590, 215)]),
        (56, [(210, 400), (120, 300), (40, 270), (-30, 180)]),
        (60, [(218, 360), (250, 240), (230, 150), (300, 60)]),
        (70, [(195, 750), (165, 805), (120, 822), (70, 826)]),
        (70, [(215, 750), (245, 805), (290, 822), (340, 826)]),
    ]
    for width, path in limbs:
        wood |= tapered(width, 8, *path)
    canvas.fill(wood, "#2c2547")
    canvas.light(wood & Shape(0, 0, noise(4, 6, 90).clip(0, 1)), "#8070a0", 0.5)
    canvas.fill(wood.rim(9, 0).blurred(2) & wood, "#b06f7c", 0.7)

    chance = Random(12)
    crowns = [
        (40, 40),
        (260, 10),
        (470, 70),
        (620, 170),
        (120, 170),
        (370, 190),
        (-20, 250),
        (510, 235),
    ]
    for x, y in crowns:
        canvas.fill(ellipse(x, y, 125, 68), "#14263f")
        for index in range(380):
            angle, reach = chance.uniform(0, math.tau), math.sqrt(chance.random())
            across, down = reach * math.cos(angle), reach * math.sin(angle)
            lit = 0.3 + 0.25 * across - 0.35 * down + index / 1900 + chance.uniform(-0.1, 0.1)
            sprig = leaf(x + 145 * across, y + 82 * down, 31, chance.gauss(60, 55), 0.27)
            canvas.fill(sprig, mix("#13253e", "#37707a", lit))
    for x, y in (330, 245), (470, 270), (585, 205), (90, 235), (420, 120), (200, 95):
        things.solid(canvas, ellipse(x, y, 11), "#d0607a", 3)


def foreground(canvas: Canvas) -> None:
    chance = Random(7)
    for _ in range(170):
        aside = abs(chance.gauss(0, 190))
        x, height = (
            chance.choice([aside, 1920 - aside]),
            chance.uniform(0.4, 1) * (230 - aside / 2.6),
        )
        lean = chance.gauss(0, 30)
        blade = tapered(
            11, 1, (x, 1090), (x + lean / 4, 1090 - height * 0.6), (x + lean, 1090 - height)
        )
        canvas.fill(blade, mix("#0b1630", "#16344a", chance.random()))
    for x, top in (70, 830), (165, 890), (1790, 870), (1870, 810):
        canvas.fill(line(4, (x, 1080), (x, top)), "#10243c")
        for row in range(0, 110, 9):
            for degrees in -20, -160:
                petal = leaf(x, top + row, 9 + row / 6, degrees + chance.uniform(-14, 14), 0.3)
                canvas.fill(petal, mix("#b49af0", "#4a4098", row / 110))


def paint(*, is_done: bool) -> tuple[Canvas, Shape]:
    """Gives the picture, before or after the bucket and the towel are taken, and the well."""
    canvas = Canvas()
    sky(canvas)
    valley(canvas)
    meadow(canvas)
    things.washing(canvas, has_towel=not is_done)
    tree(canvas)
    things.scarecrow(canvas, has_bucket=not is_done)
    well = things.well(canvas)
    foreground(canvas)
    canvas.shade(EVERYTHING - ellipse(960, 540, 1100, 660).blurred(130), "#302860", 0.6)
    return canvas, well


def write(game: Path) -> None:
    folder = game / "scenes/hilltop"
    (first, _), (bare, well) = paint(is_done=False), paint(is_done=True)
    bare.save(folder / "painting.jpg")
    bare.save_part(well, (980, 440, 1340, 900), folder / "well.png")
    first.save_change(bare, (1540, 420, 1700, 560), folder / "bucket.png")
    first.save_change(bare, (440, 500, 600, 700), folder / "towel.png")

    # These two are added to the picture, so they are painted on black.
    for paint_light, box, file in (
        (things.moonlight_in_well, (760, 380, 1560, 1040), "shine.jpg"),
        (things.moon_in_sky, (800, 0, 1800, 620), "moon.jpg"),
    ):
        light = Canvas()
        paint_light(light)
        light.image().crop(box).save(folder / file, quality=95)

    ground = polygon(
        (420, 790), (1500, 790), (1500, 850), (1700, 860), (1580, 1030), (340, 1030), (380, 860)
    )
    save_flat({"#ffffff": ground - ellipse(1160, 862, 150, 36)}, folder / "floor.png")
    hotspots = {
        "#0000ff": polygon((760, 0), (1920, 0), (1920, 390), (760, 390)),
        "#ff0000": rectangle(1000, 450, 1320, 890, 40),
        "#00ff00": rectangle(1500, 430, 1740, 820, 40),
        "#ffff00": rectangle(455, 515, 585, 690),
    }
    save_flat(hotspots, folder / "hotspots.png")
    for name, draw in things.ICONS.items():
        save_icon(draw, game / f"icons/{name}.png")
