"""What stands in the starter's room."""

from random import Random

from .canvas import Canvas, gradient, mix
from .shapes import (
    Shape,
    arc,
    arch,
    curve,
    ellipse,
    glow,
    leaf,
    line,
    polygon,
    rectangle,
    tapered,
)

SHADOW, BRASS, IRON, CREAM = "#4a3a68", "#e9b44c", "#3a3442", "#f3e6c6"


def solid(canvas: Canvas, shape: Shape, color: str, edge: int = 3) -> Shape:
    """Fills a shape, with a lit edge at its upper left and a dark one opposite."""
    canvas.fill(shape, color)
    canvas.light(shape.rim(-edge, -edge), "#ffe0b0", 0.3)
    canvas.shade(shape.rim(edge, edge), SHADOW, 0.45)
    return shape


def drop_shadow(canvas: Canvas, shape: Shape, distance: int = 12) -> None:
    canvas.shade(shape.moved(distance, distance // 2).blurred(distance * 0.6), SHADOW, 0.6)


def outdoors(canvas: Canvas, opening: Shape) -> None:
    sky = gradient((0, 130), (0, 430), "#6fb7e0", "#b5e0e8", "#ffefc4")
    canvas.fill(opening, sky)
    for x, y, size in (770, 290, 1.0), (990, 225, 0.7), (1010, 345, 0.5), (1370, 385, 0.5):
        cloud = rectangle(x - 95 * size, y - 16 * size, x + 95 * size, y + 14 * size, 13 * size)
        for aside, radius in (-45, 28), (-5, 44), (42, 30):
            cloud |= ellipse(x + aside * size, y + (12 - radius) * size, radius * size)
        canvas.fill(cloud & opening, gradient((0, y - 50), (0, y + 14), "#ffffff", "#ffe9d2"))
    canvas.fill(
        opening & rectangle(0, 420, 1920, 800), gradient((0, 420), (0, 540), "#8ccbd6", "#3f9bb8")
    )
    chance = Random(2)
    for _ in range(70):
        left, row = chance.uniform(690, 1500), chance.uniform(426, 540)
        ripple = line(1.5, (left, row), (left + chance.uniform(8, 30), row))
        canvas.fill(ripple & opening, "#ffffff", 0.55)
    hills = [
        ("#8fb5bd", [(640, 424), (720, 372), (800, 396), (890, 424)]),
        ("#7fb272", [(880, 560), (990, 470), (1150, 440), (1400, 520), (1600, 470), (1600, 800)]),
        ("#5d9a5c", [(640, 480), (760, 490), (900, 560), (1300, 610), (1600, 560), (1600, 800)]),
    ]
    for color, ridge in hills:
        foot = (ridge[0][0], ridge[-1][1])
        canvas.fill(polygon(*curve(*ridge), foot) & opening, color)
    lane = polygon(
        *curve((1300, 780), (1400, 690), (1340, 620), (1372, 590)),
        *curve((1384, 590), (1372, 618), (1470, 680), (1470, 780)),
    )
    canvas.fill(lane & opening, "#efd9a0")
    canvas.fill(polygon((925, 452), (927, 408), (951, 452)) & opening, "#fffaf0")
    canvas.fill(polygon((908, 455), (956, 455), (948, 464), (915, 464)) & opening, "#b8483f")


def window(canvas: Canvas) -> None:
    frame, glass = arch(700, 130, 1060, 560), arch(722, 152, 1038, 548)
    drop_shadow(canvas, frame)
    solid(canvas, frame, CREAM)
    outdoors(canvas, glass)
    bars = line(10, (880, 150), (880, 550)) | line(10, (722, 312), (1038, 312))
    bars |= line(7, (880, 312), (768, 200)) | line(7, (880, 312), (992, 200))
    solid(canvas, bars & glass, CREAM, 2)
    canvas.shade(glass.rim(-6, -6), SHADOW, 0.4)
    canvas.haze(glow(880, 380, 400), "#fff0c8", 0.22)
    sill = rectangle(672, 548, 1088, 572, 5)
    drop_shadow(canvas, sill)
    solid(canvas, sill, CREAM)

    for way in -1, 1:
        folds = [(135, 205, 185), (165, 222, 210), (195, 238, 236), (225, 254, 262)]
        for index, (top, waist, hem) in enumerate(folds):
            fold = tapered(
                46,
                24,
                (880 + way * top, 112),
                (880 + way * (top + 8), 300),
                (880 + way * waist, 452),
            )
            fold |= tapered(
                24, 38, (880 + way * waist, 445), (880 + way * hem, 520), (880 + way * hem, 640)
            )
            drop_shadow(canvas, fold, 7)
            canvas.fill(fold, mix("#e08a4e", "#c4633e", index % 2))
            canvas.shade(fold.rim(10, 0).blurred(3) & fold, "#8a3a48", 0.5)
            canvas.light(fold.rim(-5, 0), "#ffd090", 0.25)
        solid(canvas, line(13, (880 + way * 194, 456), (880 + way * 266, 442)), CREAM, 2)
    rod = line(10, (606, 110), (1154, 110)) | ellipse(604, 110, 13) | ellipse(1156, 110, 13)
    solid(canvas, rod, "#6b4430", 2)

    chance = Random(8)
    for _ in range(34):
        shoot = leaf(
            785 + chance.uniform(-16, 16),
            chance.uniform(490, 515),
            30,
            chance.uniform(-200, 20),
            0.3,
        )
        canvas.fill(shoot, mix("#2f6b46", "#69a552", chance.random()))
    for x, y in (765, 470), (792, 458), (812, 478), (782, 484):
        solid(canvas, ellipse(x, y, 9), "#e5484d", 2)
    solid(canvas, polygon((760, 512), (810, 512), (803, 550), (767, 550)), "#c4633e")


def shelves(canvas: Canvas) -> None:
    chance = Random(11)
    covers = ["#b8483f", "#e0a548", "#34506e", "#e8d8b0", "#7a3f5c", "#d9773f"]
    for row, left, right in (330, 262, 452), (470, 350, 540):
        x = left
        while x < right - 20:
            width, height = chance.randint(15, 26), chance.randint(62, 92)
            book = rectangle(x, row - height, x + width, row, 3)
            drop_shadow(canvas, book, 9)
            solid(canvas, book, chance.choice(covers), 2)
            for rule in row - height + 12, row - 14:
                canvas.fill(line(2, (x + 4, rule), (x + width - 4, rule)), BRASS, 0.8)
            x += width + 1
        board = rectangle(240, row, 566, row + 14, 3)
        for bracket in 275, 520:
            board |= polygon(
                (bracket, row),
                (bracket + 14, row),
                (bracket + 11, row + 42),
                (bracket + 3, row + 42),
            )
        drop_shadow(canvas, board)
        solid(canvas, board, "#8a5636")

    jug = ellipse(295, 440, 31) | rectangle(282, 388, 308, 430, 5)
    drop_shadow(canvas, jug, 9)
    solid(canvas, jug | line(6, *arc(316, 420, 18, 20, -110, 70)), "#e8e0cc", 5)
    canvas.fill(jug & rectangle(250, 432, 340, 446), "#3f6f9c")
    solid(canvas, polygon((490, 290), (546, 290), (538, 330), (498, 330)), "#c4633e")
    for x, length in (500, 60), (524, 30), (552, 130):
        for y in range(284, 284 + length, 9):
            ivy = leaf(x + chance.uniform(-6, 6), y, 24, chance.uniform(-20, 200), 0.34)
            canvas.fill(ivy, mix("#3f7f42", "#9cc45e", chance.random()))


def door(canvas: Canvas, *, is_open: bool) -> None:
    frame, opening = arch(1250, 300, 1530, 772), arch(1274, 324, 1506, 772)
    drop_shadow(canvas, frame)
    solid(canvas, frame, "#6b4430", 4)
    if is_open:
        outdoors(canvas, opening)
        solid(
            canvas, polygon((1468, 350), (1506, 350), (1506, 772), (1468, 742)) & opening, "#8f3340"
        )
    else:
        for plank, left in enumerate(range(1274, 1506, 39)):
            solid(
                canvas,
                rectangle(left, 320, left + 39, 772) & opening,
                ("#c24a40", "#b8423c")[plank % 2],
                2,
            )
        for row in 480, 690:
            solid(
                canvas, line(13, (1390, row), (1500, row)) | leaf(1398, row, 40, 180, 0.3), IRON, 2
            )
        solid(canvas, ellipse(1390, 405, 38), BRASS)
        canvas.fill(ellipse(1390, 405, 29), gradient((0, 375), (0, 435), "#8fcbe6", "#ffefc4"))
        solid(canvas, rectangle(1292, 548, 1322, 620, 12), BRASS, 2)
        solid(canvas, ellipse(1307, 567, 13), "#ffd878")
        canvas.fill(ellipse(1307, 596, 5) | line(4, (1307, 596), (1307, 608)), IRON)
    canvas.shade(opening.rim(-9, -9).blurred(3) & opening, SHADOW, 0.6)
    solid(canvas, polygon((1280, 780), (1520, 780), (1556, 812), (1296, 812)), "#c9a060", 2)


def chest(canvas: Canvas, *, is_open: bool) -> None:
    canvas.shade(polygon((280, 825), (520, 828), (650, 778), (330, 770)).blurred(9), SHADOW, 0.9)
    canvas.fill(polygon((500, 716), (548, 690), (548, 784), (500, 820)), "#5c3428")
    for row in range(716, 820, 26):
        solid(canvas, rectangle(276, row, 502, row + 26, 2), "#a8623a", 2)
    if is_open:
        canvas.fill(polygon((276, 716), (336, 690), (548, 690), (502, 716)), "#2c1a20")
        solid(canvas, rectangle(332, 574, 552, 692, 12), "#7a452e")
        canvas.fill(
            rectangle(346, 588, 538, 682, 8), gradient((0, 588), (0, 682), "#a83c48", "#5a2238")
        )
    else:
        canvas.fill(polygon(*curve((500, 718), (500, 660), (540, 640), (550, 692))), "#6b3d2a")
        lid = polygon(
            *curve((274, 718), (274, 668), (318, 652)),
            (534, 652),
            *curve((530, 652), (502, 672), (504, 718)),
        )
        canvas.fill(lid, gradient((0, 652), (0, 718), "#d9955a", "#a8623a"))
        for row in 668, 692:
            canvas.fill(line(2, (270, row), (540, row)) & lid, "#6b3d2a", 0.7)
        for x in 306, 470:
            solid(canvas, line(17, *curve((x, 714), (x, 672), (x + 32, 658))), BRASS, 2)
        solid(canvas, rectangle(272, 708, 506, 720, 3), "#c8903c", 2)
    for x in 306, 470:
        solid(canvas, rectangle(x - 9, 718, x + 9, 820), BRASS, 2)
        for row in range(732, 820, 25):
            canvas.fill(ellipse(x, row, 2.5), "#8a5a28")
    solid(canvas, rectangle(372, 716, 406, 754, 9), BRASS)
    canvas.fill(ellipse(389, 734, 5), IRON)


def lamp(canvas: Canvas) -> None:
    canvas.light(glow(1632, 370, 330), "#ff9840", 1.1)
    solid(canvas, line(6, *curve((1690, 300), (1690, 250), (1632, 250), (1632, 310))), IRON, 1)
    solid(canvas, ellipse(1690, 304, 11, 20), IRON, 2)
    glass = polygon((1602, 332), (1662, 332), (1652, 404), (1612, 404))
    canvas.fill(glass, "#ffc860")
    canvas.fill(glow(1632, 372, 50) & glass, "#ffffff")
    cage = line(4, (1602, 332), (1612, 404), (1652, 404), (1662, 332))
    solid(canvas, cage | polygon((1592, 336), (1632, 304), (1672, 336)), IRON, 1)
    canvas.haze(glow(1632, 370, 190), "#ffa840", 0.5)


def plant(canvas: Canvas) -> None:
    """It is nearer than the floor that can be walked on, and frames the picture."""
    leaves = [
        (20, 850, -100),
        (70, 880, -68),
        (-10, 940, -125),
        (110, 990, -38),
        (50, 990, -80),
        (120, 1075, -12),
        (10, 1080, -55),
    ]
    for index, (x, y, degrees) in enumerate(leaves):
        color = mix("#1c4a44", "#3f8a58", index / len(leaves))
        canvas.fill(line(7, *curve((20, 1200), (x - 10, y + 90), (x, y))), color)
        blade = leaf(x, y, 205, degrees, 0.24)
        drop_shadow(canvas, blade)
        solid(canvas, blade.blurred(0.6), "#2a5f4c")
        canvas.fill(blade, color, 0.7)
        canvas.fill(leaf(x, y, 190, degrees, 0.012), "#8fc47a", 0.6)


def table(canvas: Canvas) -> Shape:
    canvas.shade(ellipse(1690, 972, 200, 34).blurred(12), SHADOW, 0.8)
    canvas.begin_object()
    for x, y in (1630, 958), (1525, 1000), (1715, 1004):
        solid(
            canvas,
            tapered(20, 13, (1620, 900), ((1620 + x) / 2, 925), (x, y - 30), (x, y)),
            "#5b3a2c",
        )
    solid(canvas, rectangle(1606, 800, 1634, 925, 8) | ellipse(1620, 886, 23, 28), "#6b4430", 4)
    cloth = polygon((1462, 772), (1778, 772), *arc(1620, 822, 166, 40, 0, 180))
    canvas.fill(cloth, gradient((1460, 0), (1780, 0), "#f3e6c6", "#b9a9a4"))
    canvas.fill(line(7, *arc(1620, 809, 164, 40, 0, 180)) & cloth, "#b8483f")
    for x in range(1490, 1770, 42):
        canvas.shade(polygon((x, 800), (x + 9, 870), (x - 9, 870)).blurred(3) & cloth, SHADOW, 0.25)
    canvas.fill(ellipse(1620, 772, 158, 38), "#fff6de")
    canvas.shade(ellipse(1680, 770, 62, 11).blurred(4), SHADOW, 0.5)
    pot = ellipse(1650, 736, 44, 38) | ellipse(1650, 694, 8)
    pot |= tapered(18, 8, (1616, 748), (1588, 742), (1590, 716), (1574, 706))
    solid(canvas, pot | line(7, *arc(1692, 732, 22, 21, -100, 100)), "#3f7fae", 5)
    canvas.fill(line(3, *arc(1650, 706, 27, 7, 0, 180)), CREAM)
    canvas.fill(ellipse(1632, 726, 6, 9).blurred(2), "#ffffff", 0.7)
    solid(canvas, ellipse(1540, 783, 29, 7), "#d9d2c4", 1)
    cup = polygon(*arc(1540, 754, 20, 28, 0, 180)) | line(4, *arc(1520, 764, 9, 7, 90, 270))
    solid(canvas, cup, "#3f7fae", 2)
    canvas.fill(ellipse(1540, 754, 19, 4), "#7a452e")
    return canvas.end_object()


def key(canvas: Canvas) -> None:
    bow = ellipse(58, 58, 38) - ellipse(58, 58, 19)
    bit = line(15, (150, 150), (128, 172)) | line(15, (126, 126), (108, 144))
    solid(canvas, bow | line(18, (84, 84), (160, 160)) | bit, BRASS, 4)
