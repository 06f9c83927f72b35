"""The achievements, earned or not."""

from footlight import interface, ui


def entry(page: interface.Achievements, achievement: interface.Achievement) -> ui.Widget:
    if achievement.icon:
        badge = ui.image(achievement.icon, width=88, height=88)
    else:
        badge = ui.icon("star", size=88, color="accent" if achievement.is_earned else "faint")
    words = ui.column(
        ui.text(achievement.name),
        ui.text(achievement.description, size=26, color="faint"),
        align="start",
        gap=0,
        grow=1,
    )
    tick = ui.icon("check", color="accent", label="Earned") if achievement.is_earned else None
    face = ui.row(
        badge, words, tick, width="100%", gap=24, opacity=1 if achievement.is_earned else 0.5
    )
    return ui.button(face, page.read, style="line", padding=(10, 20))


@interface.achievements
def achievements(page: interface.Achievements) -> ui.Widget:
    entries = [entry(page, achievement) for achievement in page.achievements]
    return interface.page("Achievements", ui.scroll(*entries, gap=4))
