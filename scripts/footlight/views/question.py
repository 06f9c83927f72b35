"""What `game.ask` shows."""

from footlight import interface, ui


@interface.question
def question(question: interface.Question) -> ui.Widget:
    panel = ui.column(
        ui.text(question.prompt, size=38, text_align="center", balance=True),
        ui.field(question.answer, id="answer", width=760),
        style="panel",
        max_width=1200,
        gap=24,
    )
    return ui.at("50%", "32%", panel, anchor=(0.5, 0.5))
