"""The room that `footlight new game` starts with: its walls, its light and its files."""

from pathlib import Path
from random import Random

from . import furniture
from .canvas import Canvas, gradient, mix, noise, save_flat, save_icon
from .shapes import (
    EVERYTHING,
    Point,
    Shape,
    arc,
    arch,
    ellipse,
    glow,
    leaf,
    line,
    polygon,
    rectangle,
)

# The same view as the `perspective` in starter/scenes/room/scene.toml.
HORIZON, FOCAL_LENGTH, EYE_HEIGHT = 330, 1500, 2.2
# Metres from the viewer to the back wall, and from the middle to each side wall.
BACK, SIDE = 7.5, 4.0
SHADOW, SUNLIGHT = "#4a3a68", "#ffc470"


def at(x: float, y: float, depth: float = BACK) -> Point:
    """The pixel of a point in the room, in metres."""
    return 960 + FOCAL_LENGTH * x / depth, HORIZON + FOCAL_LENGTH * (EYE_HEIGHT - y) / depth


def band(low: float, high: float) -> Shape:
    """The part of all three walls between two heights."""
    corners = [(-SIDE, 5.5), (-SIDE, BACK), (SIDE, BACK), (SIDE, 5.5)]
    upper = [at(x, high, depth) for x, depth in corners]
    return polygon(*upper, *(at(x, low, depth) for x, depth in reversed(corners)))


def walls(canvas: Canvas) -> None:
    canvas.fill(EVERYTHING, gradient((0, 0), (0, 600), "#2f6468", "#4f8f88"))
    for row in range(10):
        for column in range(25):
            x, y = 185 + 64 * column + 32 * (row % 2), 70 + 54 * row
            sprig = leaf(x, y, 19, -90) | leaf(x, y, 15, -140) | leaf(x, y, 15, -40)
            canvas.fill(sprig & rectangle(160, 0, 1760, 600), "#b9dcb4", 0.2)

    canvas.fill(band(0, 0.95), "#d8c6a2")
    for left in range(180, 1740, 132):
        panel = canvas.fill(rectangle(left, 612, left + 108, 728, 4), "#cbb791")
        canvas.fill(panel.rim(-4, -4), "#a48e72")
        canvas.fill(panel.rim(2, 2), "#efe0bd")
    for low, high in (0, 0.13), (0.9, 0.98):
        canvas.shade(band(low, high).moved(0, 5).blurred(3), SHADOW, 0.4)
        canvas.fill(canvas.fill(band(low, high), "#dfcda8").rim(0, -3), "#f7ebcb")
    canvas.shade(rectangle(0, 0, 160, 900) | rectangle(1760, 0, 1920, 900), SHADOW, 0.35)


def beams(canvas: Canvas) -> None:
    timber = band(3.55, 5)
    for x, way in (160, 1), (1760, -1):
        timber |= rectangle(x - 24, 0, x + 24, 774) | line(30, (x, 210), (x + 170 * way, 40))
    canvas.shade(timber.moved(10, 14).blurred(12), SHADOW, 0.6)
    canvas.fill(timber, "#5b3a2c")
    canvas.light(timber & Shape(0, 0, noise(5, 5, 160).clip(0, 1)), "#a08060", 0.25)
    canvas.fill(timber.rim(-3, 3), "#8c5d3d")


def floor(canvas: Canvas) -> None:
    chance = Random(4)
    for board in range(-13, 13):
        left, right, far = board * SIDE / 13, (board + 1) * SIDE / 13, BACK
        while far > 4.2:
            near = max(far - chance.uniform(0.8, 2.4), 4.1)
            corners = [(left, far), (right, far), (right, near), (left, near)]
            outline = [at(x, 0, depth) for x, depth in corners]
            canvas.fill(polygon(*outline), mix("#93573a", "#b0734a", chance.random()))
            for _ in range(5):
                x = chance.uniform(left, right)
                grain = line(1.5, at(x, 0, chance.uniform(near, far)), at(x, 0, near))
                canvas.shade(grain, "#7a4a30", 0.2)
            canvas.fill(line(2.5, *outline, outline[0]), "#573226", 0.8)
            far = near
    canvas.shade(band(0, 0.1).moved(0, 18).blurred(16) - band(0, 2), SHADOW, 0.8)

    canvas.shade(ellipse(903, 925, 432, 94).blurred(4), SHADOW, 0.7)
    canvas.fill(ellipse(900, 920, 430, 92), "#2c4660")
    for size, color in (0.95, "#c9a878"), (0.93, "#7f3340"), (0.72, "#c9a878"), (0.7, "#35546e"):
        canvas.fill(ellipse(900, 906 + 14 * size**2, 430 * size, 92 * size), color)
    for x, y in arc(900, 915, 355, 76, 0, 352):
        canvas.fill(polygon((x - 13, y), (x, y - 5), (x + 13, y), (x, y + 5)), "#d8a860")
    canvas.shade(ellipse(900, 920, 430, 92) & Shape(0, 0, noise(6, 6, 2).clip(0, 1)), SHADOW, 0.25)


def sunlight(canvas: Canvas) -> None:
    """It comes through a window to the left of the viewer, and is what lights the hero."""
    canvas.shade(EVERYTHING, gradient((300, 900), (1900, 0), "#f0e6e6", "#dcd6e6", "#a9a8cc"))
    for across in range(3):
        for down in range(2):
            x, y = 420 + 190 * across + 150 * down, 975 - 82 * down + 12 * across
            pane = polygon((x, y), (x + 172, y + 11), (x + 305, y - 62), (x + 133, y - 73))
            canvas.light(pane.blurred(5), SUNLIGHT, 0.6)
    for x, width, amount in (520, 150, 0.09), (780, 120, 0.1), (1050, 150, 0.07):
        shaft = polygon((x - 1150, 0), (x - 1150 + width, 0), (x + width, 920), (x, 920))
        canvas.haze(shaft.blurred(22), SUNLIGHT, amount)
    canvas.light(glow(800, 760, 1100, 750), SUNLIGHT, 0.4)
    canvas.shade(EVERYTHING - ellipse(940, 560, 1080, 680).blurred(130), "#3c2c58", 0.75)


def paint(*, is_open: bool) -> tuple[Canvas, Shape]:
    """Gives the picture, with the chest and the door open or shut, and the shape of the table."""
    canvas = Canvas()
    walls(canvas)
    floor(canvas)
    beams(canvas)
    furniture.window(canvas)
    furniture.shelves(canvas)
    furniture.door(canvas, is_open=is_open)
    furniture.chest(canvas, is_open=is_open)
    furniture.plant(canvas)
    table = furniture.table(canvas)
    sunlight(canvas)
    furniture.lamp(canvas)
    return canvas, table


def write(game: Path) -> None:
    folder = game / "scenes/room"
    (shut, table), (opened, _) = paint(is_open=False), paint(is_open=True)
    shut.save(folder / "painting.jpg")
    shut.save_part(table, (1440, 640, 1800, 1020), folder / "table.png")
    opened.save_change(shut, (260, 550, 560, 820), folder / "chest_open.png")
    opened.save_change(shut, (1260, 310, 1520, 780), folder / "door_open.png")

    ground = polygon((545, 785), (1680, 785), (1900, 930), (1900, 1060), (330, 1060), (270, 850))
    ground -= rectangle(250, 780, 535, 840) | ellipse(1620, 985, 150, 42)
    save_flat({"#ffffff": ground}, folder / "floor.png")
    hotspots = {
        "#ff0000": arch(1270, 320, 1510, 772),
        "#0000ff": rectangle(275, 640, 550, 822, 20),
        "#00ff00": arch(700, 130, 1060, 560),
    }
    save_flat(hotspots, folder / "hotspots.png")
    save_icon(furniture.key, game / "icons/key.png")
