"""A journal of goals."""

from footlight import Goal, Screen, ui


def entry(goal: Goal) -> ui.Widget:
    mark = ui.icon("check", size=48, label="Done") if goal.is_done else ui.icon("diamond", size=48)
    return ui.row(
        mark, ui.text(goal.text, grow=1), align="start", opacity=0.5 if goal.is_done else 1
    )


class Journal(Screen):
    """A list of what the player is trying to do."""

    def __init__(self, id: str, *goals: Goal, title: str = "Journal") -> None:
        """Lists the goals that the player knows of, with those still to reach first."""
        super().__init__(id)
        self.title = title

        @self.view
        def view() -> ui.Widget:
            known = sorted((goal for goal in goals if goal.is_known), key=lambda goal: goal.is_done)
            return ui.column(
                ui.text(title, style="heading", size=48),
                None if known else ui.text("There is nothing here yet.", text_align="center"),
                ui.scroll(*(entry(goal) for goal in known), grow=1),
                style="paper",
            )
