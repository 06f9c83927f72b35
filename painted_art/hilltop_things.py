"""What the player can use in `examples/moon`."""

import math
from random import Random

from .canvas import Canvas, gradient, mix
from .shapes import Shape, arc, curve, ellipse, glow, leaf, line, polygon, rectangle, tapered

SHADOW, WOOD, STRAW, MOONLIGHT = "#282858", "#4f3a52", "#d0a468", "#ffeeb8"


def solid(canvas: Canvas, shape: Shape, color: str, edge: int = 3) -> Shape:
    """Fills a shape, with the sky's light on its upper edge and shade on its lower."""
    canvas.fill(shape, color)
    canvas.light(shape.rim(-edge, -edge), "#ffb0a0", 0.45)
    canvas.shade(shape.rim(edge, edge), SHADOW, 0.5)
    return shape


def well(canvas: Canvas) -> Shape:
    canvas.shade(ellipse(1175, 880, 200, 38).blurred(14), SHADOW, 0.9)
    canvas.begin_object()
    for x in 1046, 1274:
        solid(canvas, rectangle(x - 10, 540, x + 10, 760), WOOD)
    solid(canvas, line(16, (1046, 618), (1274, 618)), "#6a4c58")
    solid(canvas, line(7, (1284, 618), (1306, 618), (1306, 660), (1328, 660)), "#34304e", 2)
    for x in range(1128, 1196, 8):
        solid(canvas, line(8, (x, 607), (x + 2, 629)), "#b8946c", 2)
    canvas.fill(line(4, (1160, 630), (1160, 680)), "#b8946c")
    canvas.fill(line(4, (1160, 680), *arc(1160, 696, 9, 10, -90, 170)), "#34304e")

    chance = Random(3)
    wall = polygon((1022, 752), (1298, 752), *arc(1160, 858, 138, 34, 0, 180))
    canvas.fill(wall, "#2c2c50")
    for course in range(4):
        for start in range(-13 * (course % 2), 180, 26):
            ends = max(start + 1, 0), min(start + 25, 180)
            top = 757 + 26 * course
            stone = polygon(
                *arc(1160, top, 138, 34, *ends), *arc(1160, top + 22, 138, 34, *ends)[::-1]
            )
            canvas.fill(stone, mix("#626a98", "#8f84aa", chance.random()))
            canvas.light(stone.rim(0, -3), "#c0b0c0", 0.35)
    canvas.shade(wall, gradient((1022, 0), (1298, 0), "#c0b0c8", "#ffffff", "#b0b0d0", "#606090"))
    solid(canvas, ellipse(1160, 752, 146, 36), "#9a92b8", 4)
    canvas.fill(ellipse(1160, 749, 112, 23), gradient((0, 726), (0, 772), "#3a3c6a", "#12142e"))
    for degrees in range(10, 360, 30):
        inner, outer = (
            arc(1160, y, a, b, degrees, degrees)[0] for y, a, b in ((749, 113, 24), (752, 145, 35))
        )
        canvas.fill(line(2, inner, outer), "#4a4874")

    canvas.fill(polygon((1040, 456), (1280, 456), (1326, 566), (994, 566)), "#3a2444")
    for row in range(4, -1, -1):
        half, count = 122 + 11 * row, 9 + row % 2
        for index in range(count):
            left = 1160 - half + 2 * half * index / count
            tile = rectangle(left, 452 + 22 * row, left + 2 * half / count - 1, 484 + 22 * row, 9)
            canvas.fill(tile, mix("#8a4262", "#bb6470", chance.random() * 0.6 + 0.4 - row / 10))
            canvas.shade(tile.rim(1, 4), SHADOW, 0.6)
    solid(canvas, line(14, (1036, 454), (1284, 454)), WOOD)
    for along in range(90):
        sway = 15 * math.sin(along / 5) + chance.uniform(-12, 12)
        ivy = leaf(1044 + sway, 870 - 3.2 * along, 17, chance.uniform(0, 360), 0.36)
        canvas.fill(ivy, mix("#1c4a52", "#54947c", chance.random()))
    return canvas.end_object()


def scarecrow(canvas: Canvas, *, has_bucket: bool) -> None:
    canvas.shade(ellipse(1635, 818, 90, 13).blurred(7), SHADOW, 0.8)
    solid(canvas, line(13, (1612, 815), (1622, 540)) | line(10, (1492, 580), (1748, 592)), WOOD)
    chance = Random(9)
    for x, y, degrees in (1520, 584, 175), (1722, 594, 10), (1596, 700, 95), (1644, 700, 85):
        for _ in range(12):
            wisp = leaf(
                x,
                y + chance.uniform(-8, 8),
                chance.uniform(26, 48),
                chance.gauss(degrees, 20),
                0.04,
            )
            canvas.fill(wisp, STRAW)
    hem = [(1676, 716), (1654, 700), (1638, 722), (1616, 702), (1594, 720), (1562, 708)]
    coat = polygon(
        (1516, 566),
        (1620, 556),
        (1726, 576),
        (1722, 616),
        (1664, 614),
        *hem,
        (1578, 610),
        (1518, 606),
    )
    solid(canvas, coat, "#a04a5c", 4)
    solid(canvas, polygon((1634, 650), (1660, 646), (1664, 676), (1636, 680)), "#4f76a0", 2)
    canvas.fill(line(2, (1620, 570), (1616, 700)), "#5c2c4c")
    for y in 606, 636, 666:
        canvas.fill(ellipse(1608, y, 4), STRAW)
    solid(canvas, ellipse(1622, 530, 37, 39), "#cfa886", 5)
    for x in 1607, 1635:
        canvas.fill(ellipse(x, 529, 5), "#34284a")
    canvas.fill(line(2.5, *arc(1621, 540, 18, 13, 25, 155)), "#34284a")
    solid(canvas, line(11, (1596, 566), (1620, 573), (1646, 568)), "#4f76a0", 2)
    for _ in range(14):
        canvas.fill(leaf(1622, 498, chance.uniform(22, 38), chance.uniform(-170, -10), 0.05), STRAW)
    if has_bucket:
        pail = polygon((1598, 448), (1656, 454), (1666, 514), (1578, 506))
        canvas.fill(pail, gradient((1578, 0), (1666, 0), "#e0c0cc", "#a0a8cc", "#586090"))
        solid(canvas, line(6, (1577, 506), (1667, 514)), "#b8b8d8", 2)
        canvas.fill(line(2, (1592, 470), (1658, 476)), "#586090")


def washing(canvas: Canvas, *, has_towel: bool) -> None:
    solid(canvas, line(10, (742, 775), (750, 500)), WOOD)
    canvas.fill(line(3, *curve((220, 490), (500, 545), (750, 512))), "#3a2f50")
    for x, y, color in (340, 512, "#c8687c"), (385, 519, "#c8687c"), (660, 523, "#d8b070"):
        sock = line(19, (x, y + 10), (x + 2, y + 52), (x + 18, y + 62))
        solid(canvas, sock, color, 2)
        for row in 18, 32:
            canvas.fill(sock & rectangle(x - 12, y + row, x + 14, y + row + 6), "#e8dcec")
        canvas.fill(line(4, (x, y - 6), (x, y + 8)), STRAW)
    if has_towel:
        towel = polygon(
            (464, 526),
            (574, 528),
            *curve((576, 600), (586, 682), (530, 670), (474, 684), (466, 600)),
        )
        canvas.fill(towel, gradient((0, 526), (0, 680), "#f8e0e0", "#b8b4dc"))
        for row in 640, 656:
            canvas.fill(towel & line(7, (460, row), (530, row - 5), (590, row + 2)), "#5a7cc0")
        for x in 492, 548:
            canvas.shade(
                tapered(2, 16, (x, 535), (x + 2, 600), (x + 8, 680)).blurred(3) & towel,
                SHADOW,
                0.25,
            )
        for x in 474, 564:
            canvas.fill(line(5, (x, 519), (x, 538)), STRAW)


def moon(canvas: Canvas, x: float, y: float, radius: float) -> Shape:
    disc = canvas.fill(ellipse(x, y, radius), MOONLIGHT)
    for across, down, size in (
        (-0.35, -0.3, 0.24),
        (0.3, 0.1, 0.3),
        (-0.2, 0.5, 0.15),
        (0.25, -0.55, 0.11),
        (-0.62, 0.18, 0.09),
    ):
        canvas.shade(
            ellipse(x + across * radius, y + down * radius, size * radius).blurred(1),
            "#d8c8a0",
            0.6,
        )
    return disc


def moonlight_in_well(canvas: Canvas) -> None:
    canvas.haze(glow(1160, 720, 390, 320), "#a89048", 0.3)
    beam = polygon((1052, 750), (1024, 572), (1296, 572), (1268, 750)).blurred(8)
    canvas.haze(beam, gradient((0, 560), (0, 750), "#000000", "#403810"))
    canvas.haze(ellipse(1160, 749, 110, 22).blurred(2), "#c8a850")


def moon_in_sky(canvas: Canvas) -> None:
    canvas.haze(glow(1300, 200, 490, 410), "#8898c0", 0.55)
    # The sky that it is added to gives it back its blue.
    canvas.shade(moon(canvas, 1300, 200, 96), "#c4c050")


def bucket_icon(canvas: Canvas) -> None:
    canvas.fill(line(6, *arc(96, 72, 60, 56, 180, 360)), "#b8b8d8")
    pail = polygon((34, 72), (158, 72), *arc(96, 164, 46, 12, 0, 180))
    canvas.fill(pail, gradient((34, 0), (158, 0), "#e8dce8", "#a0a8cc", "#586090"))
    canvas.fill(ellipse(96, 72, 64, 15), "#d8d8ec")
    canvas.fill(ellipse(96, 72, 56, 10), "#3a3c6a")


def towel_icon(canvas: Canvas) -> None:
    solid(canvas, rectangle(52, 26, 160, 150, 12), "#b8b4dc")
    towel = solid(canvas, rectangle(34, 26, 144, 170, 12), "#f0e4ec")
    for row in 122, 142:
        canvas.fill(towel & rectangle(0, row, 192, row + 10), "#5a7cc0")


def wet_moon_icon(canvas: Canvas) -> None:
    canvas.shade(moon(canvas, 96, 80, 64), "#8098c8", 0.8)
    for x, y in (62, 142), (100, 154), (134, 138):
        canvas.fill(
            ellipse(x, y + 20, 8) | polygon((x, y), (x + 7, y + 17), (x - 7, y + 17)), "#8fd0f8"
        )


def moon_icon(canvas: Canvas) -> None:
    moon(canvas, 96, 96, 74)


ICONS = {"bucket": bucket_icon, "towel": towel_icon, "wet_moon": wet_moon_icon, "moon": moon_icon}
