from bot.buttons import Press
from bot.views.blocks import Message, actions, button, note, section
from scheduler.pausing import Pause


def pause_card(pause: Pause) -> Message:
    if pause.resumed_by:
        over = f"▶️ Paused by <@{pause.by}>, and resumed by <@{pause.resumed_by}>."
        return Message("Resumed", [note(over)])
    heading = f"⏸️ <@{pause.by}> paused everything."
    blocks = [
        section(f"*{heading}* Nothing is published or reminded until an approver resumes."),
        note("Posts that fall due meanwhile will need new times."),
        actions(button("Resume", Press(verb="resume", subject=pause.id), "primary")),
    ]
    return Message(heading, blocks, in_channel_too=True)
