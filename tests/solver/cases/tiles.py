"""Sliding tiles, three wide and two or three high. Half of all boards cannot be solved."""

from .case import Case, door, for_each, function, row, story, use, uses

TOUCH = """
    def touch(a, b):
        return abs(a % 3 - b % 3) + abs(a // 3 - b // 3) == 1
    """
SLIDE_IN_STRING = """
    gap = Story.board.index("_")
    if touch(gap, n):
        cells = list(Story.board)
        cells[gap], cells[n] = cells[n], cells[gap]
        Story.board = "".join(cells)
    """
SLIDE_IN_INTS = """
    for other in range(CELLS):
        if touch(other, n) and getattr(Story, f"cell{other}") == 0:
            setattr(Story, f"cell{other}", getattr(Story, f"cell{n}"))
            setattr(Story, f"cell{n}", 0)
            break
    """
LATCH = """
    if is_solved():
        Story.is_open = True
    """
HIDE_PANEL = """
    for n in range(CELLS):
        scene.hide(f"tile{n}")
    """
HIDE_OR_SHOW_PANEL = """
    change = scene.hide if scene.is_shown("tile0") else scene.show
    for n in range(CELLS):
        change(f"tile{n}")
    """

# For each number of cells, the tiles to press from the start to the goal.
SOLUTIONS = {6: [1, 4, 3, 0, 1, 2, 5], 9: [3, 4, 1, 2, 5, 4, 7, 6, 3, 4, 5, 8]}


def scrambled(cells):
    """The board that `SOLUTIONS` solves, with 0 for the gap, which is at the top left."""
    board = [*range(1, cells), 0]
    for place in reversed([0, *SOLUTIONS[cells][:-1]]):
        gap = board.index(0)
        board[gap], board[place] = board[place], 0
    return board


def text(board):
    return "".join(str(tile or "_") for tile in board)


def tiles(name, verdict, cells, *, stored_in="string", after_slide=None, crank=None):
    start, goal = scrambled(cells), [*range(1, cells), 0]
    if verdict == "unwinnable":
        start[1], start[2] = start[2], start[1]

    if stored_in == "string":
        variables, slide = {"board": text(start)}, SLIDE_IN_STRING
        is_solved = f'return Story.board == "{text(goal)}"'
    else:
        variables, slide = {f"cell{n}": tile for n, tile in enumerate(start)}, SLIDE_IN_INTS
        is_solved = f'return [getattr(Story, f"cell{{n}}") for n in range(CELLS)] == {goal}'

    parts = [
        story(is_open=False, **variables),
        f"CELLS = {cells}",
        TOUCH,
        function("def is_solved():", is_solved),
        for_each("tile", cells, slide, *([after_slide] if after_slide else [])),
        use("crank", crank or 'await player.say("It is stuck.")'),
        door("Story.is_open" if after_slide else "is_solved()"),
    ]
    return Case(
        f"tiles-{cells // 3}x3-{name}",
        verdict,
        f"{row('tile', cells)} crank door",
        parts,
        f"{uses('tile', SOLUTIONS[cells])}; use door",
        stands=dict.fromkeys(row("tile", cells).split()),
    )


def of_size(cells):
    # This swaps two tiles, which leads to the other half of the boards.
    prise = 'Story.board = Story.board.translate(str.maketrans("12", "21"))'
    return [
        tiles("string", "proven", cells),
        tiles("ints", "proven", cells, stored_in="ints", after_slide=LATCH),
        tiles("unsolvable", "unwinnable", cells),
        tiles("panel-hidden", "dead_ends", cells, after_slide=LATCH, crank=HIDE_PANEL),
        tiles("panel-comes-back", "proven", cells, crank=HIDE_OR_SHOW_PANEL),
        tiles("prised-once", "dead_ends", cells, crank=f"if first_time():\n    {prise}"),
        tiles("prised-at-will", "proven", cells, crank=prise),
    ]


CASES = [
    *of_size(6),
    tiles("ints-unsolvable", "unwinnable", 6, stored_in="ints"),
    # With one cell shut, the gap cannot go all round the board.
    tiles("one-tile-sticks", "dead_ends", 6, crank='scene.hide("tile0")'),
    *of_size(9),
]
