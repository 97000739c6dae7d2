"""Finds what began after a brake was acknowledged.

A call that the bot decided on before the ack may arrive at any time after it, so a call is judged
by the soonest that it can have been decided on. No allowance in seconds is needed for that.
"""


def overruns(campaign, post):
    pauses = [each for each in campaign.pauses.brakes if each.brand in ("", campaign.place.brand)]
    brakes = [*pauses, *post.holds, *post.moves, *filter(None, [post.skip])]
    for what, arrived, soonest in _departures(campaign, post):
        for brake in brakes:
            if brake.since < arrived < brake.until and (
                brake.is_from_rest or brake.since < soonest
            ):
                fault = "before its new time" if brake.name == "move" else f"after a {brake.name}"
                late = (arrived - brake.since).total_seconds()
                yield f"went out {fault}: {what}, {late:.0f} s after the ack by the bot's clock"


def _departures(campaign, post):
    """Each call for the post: what it was, when it arrived, and the soonest it can have begun."""
    calls = campaign.calls(post)
    for before, call in zip([None, *calls], calls, strict=False):
        time = post.time_as_of(call.arrived)
        if before is None:
            yield "a publication", call.arrived, time
        elif before.body == call.body:
            # After a kill, a resend does not wait for the first call's answer.
            yield "a resend", call.arrived, max(time, before.arrived)
        else:
            yield "a later part", call.arrived, max(time, min(before.taken_up, call.arrived))
    for arrived, network in campaign.world.slack.reminders[campaign.ts]:
        if network == post.network:
            refused = [call.taken_up for call in calls if call.taken_up < arrived]
            yield "a reminder", arrived, max([post.time_as_of(arrived), *refused])
