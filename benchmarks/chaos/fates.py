"""What people do with one post, from its first card until it is over."""

import asyncio
import re
from datetime import timedelta
from time import monotonic

from benchmarks.chaos.hands import PATIENCE, GaveUp, until
from benchmarks.chaos.launcher import SPEED
from benchmarks.chaos.log import Brake, choices, endings_of, time_in
from benchmarks.chaos.model import FALSE_CLAIM
from sandbox.slack import LEAD

# 7 networks and 25 fates, so that each meets each. The shortest runs play the first few.
FATES = (
    "approve", "approve, skip under way", "approve",
    "approve", "approve, skip", "approve, pause",
    "approve, hold", "false claim, then yes", "approve, move in words",
    "approve, skip", "approve, hold", "approve, move",
    "approve, edit, approve", "leave", "skip",
    "approve, edit", "approve, skip under way", "approve, move",
    "approve, edit, approve", "approve, pause", "approve, skip",
    "approve, move in words", "approve", "approve, edit", "approve",
)  # fmt: skip
MINUTE = timedelta(minutes=1)
SCHEDULED = "✅ Approved by"


class Fate:
    def __init__(self, campaign, post):
        self._campaign, self._post = campaign, post
        self._world, self._hands, self._pauses = campaign.world, campaign.hands, campaign.pauses
        self._pressed = set()

    async def play(self, after):
        """`after` may approve it, along with the rest of its campaign."""
        post = self._post
        if after:
            await after
        card = await self.card("its card", patience=3 * PATIENCE)
        post.words = card.copy
        if post.fate == "leave":
            # However it is read, no message approves a post.
            await self._ask("post {} looks good", lambda _: True)
            return
        if post.fate == "false claim, then yes":
            card = await self._slip_in_a_claim()
        if post.fate == "skip":
            await self._skip(card)
        elif post.fate == "approve, skip under way":
            await self._skip_under_way(card)
        else:
            await self._approve(card)
            match post.fate.removeprefix("approve, "):
                case "edit" | "edit, approve":
                    await self._edit()
                case "skip":
                    await self._skip_shortly_before(card)
                case "pause":
                    self._pauses.ask_for_one(self._time, self._campaign.place)
                case "hold":
                    await self._hold()
                case "move":
                    await self._move(minutes=3)
                case "move in words":
                    await self._move_in_words()
        if post.wanted or post.skip:
            await self._see_it_out()

    async def card(self, what, shows=lambda _: True, patience=PATIENCE):
        def found():
            return [card for card in self._post.cards(self._campaign.cards())[:1] if shows(card)]

        return (await until(found, f"{what} on {self._post.network}", patience))[0]

    def log_approval(self, card):
        post, now = self._post, self._world.clock()
        post.approved[card.copy], post.wanted = len(self._world.slack.calls), card.copy
        post.times.append((now, now + post.wait))

    @property
    def _time(self):
        return self._post.times[-1][1]

    async def _approve(self, card):
        if not self._post.wanted:
            self.log_approval(card)
            await self._hands.press(card, "Approve")

    async def _skip(self, card, by=LEAD):
        self._post.wanted = None
        await self._hands.press(card, "Skip", by)
        self._post.skip = Brake("Skip", self._world.clock())

    async def _skip_shortly_before(self, card):
        self._world.trouble_the_look_up_of_the_writer(self._time)
        await self._hands.wait_till_shortly_before(self._time)
        await self._skip(card, self._campaign.place.braker)
        self._world.figures["Skips shortly before a post's time"] += (
            self._world.clock() < self._time
        )
        await self._world.after_a_brake()

    async def _skip_under_way(self, card):
        """On a card that is out of date, while the publisher has the first call in hand."""
        campaign, post = self._campaign, self._post

        def is_under_way():
            shown = "".join(card.text for card in post.cards(campaign.cards()))
            # Kills can leave it in doubt before any call has arrived.
            states = ("Due now", "Held back", "❓ Unknown")
            return campaign.calls(post) or any(state in shown for state in states)

        with self._world.holding_calls(post.network, campaign.name):
            await self._approve(card)
            await until(is_under_way, f"an acknowledged Approve on {post.network} to fall due")
            await self._skip(card, campaign.place.braker)
        self._world.figures["Skips with a call under way"] += bool(campaign.calls(post))

    async def _edit(self):
        await self.card("an acknowledged Approve", lambda card: "Approve" not in card.buttons)
        if card := await self._reword(f"Second thoughts about our {self._campaign.name}."):
            self._world.figures["Edits after approval"] += 1
            if self._post.fate.endswith("approve"):
                await self._approve(card)

    async def _reword(self, words):
        """Returns the card with those words, or None if it was too late."""
        post, deadline = self._post, monotonic() + PATIENCE
        while (card := await self.card("its card")).copy != words:
            if "Edit" not in card.buttons or "Live so far" in card.text:
                return None
            if await self._hands.fill(card, "Edit", {"copy0": words}):
                break
            if monotonic() > deadline:
                raise GaveUp(f"could not edit the post on {post.network}")
            await asyncio.sleep(0.5)
        post.words, post.wanted = words, None
        return await self.card("an acknowledged edit", lambda card: card.copy == words)

    async def _move(self, minutes):
        """False if it fell due first."""
        await self.card("an acknowledged Approve", lambda card: "Approve" not in card.buttons)
        deadline = monotonic() + PATIENCE
        while SCHEDULED in (card := await self.card("its card")).text:
            time = time_in(card.text) + minutes * MINUTE
            values = {"day": f"{time:%Y-%m-%d}", "time": f"{time:%H:%M}"}
            if await self._hands.fill(card, "Move", values):
                return self._log_move(time, "Moves by the form")
            if monotonic() > deadline:
                raise GaveUp(f"could not move the post on {self._post.network}")
            await asyncio.sleep(0.5)
        return False

    async def _move_in_words(self):
        # The form comes first, to leave time for a message and its preview.
        if not await self._move(minutes=5):
            return
        preview = await self._ask(
            "move post {} by 2 minutes", lambda reply: reply.text.startswith("*Move")
        )
        if "Apply" in preview.buttons:
            await self._hands.wait_till_shortly_before(self._time)
            await self._hands.press(preview, "Apply")
            if self._log_move(time_in(preview.text), "Moves in words"):
                await self._world.after_a_brake()

    async def _hold(self):
        """In words, so it counts from the reply: the reader may take it for something else."""
        if not await self._move(minutes=5):
            return
        world, post = self._world, self._post
        reply = await self._ask("hold post {}", lambda reply: "I am holding" in reply.text)
        if "I am holding" not in reply.text:
            return
        post.holds.append(hold := Brake("hold", world.clock()))
        world.figures["Holds before a post's time"] += hold.since < self._time
        await world.after_a_brake()
        await asyncio.sleep((self._time - world.clock()).total_seconds() / SPEED + 2)
        hold.until = world.clock()

    async def _ask(self, words, is_understood):
        """About this post. They give up once it is too late to ask."""
        campaign = self._campaign
        number = (await self.card("its card")).text.split()[1]

        def is_enough(reply):
            is_late = self._post.times and self._world.clock() > self._time
            return is_understood(reply) or (is_late and "Cancel" not in reply.buttons)

        return await self._hands.ask(words.format(number), campaign.place, campaign.ts, is_enough)

    async def _slip_in_a_claim(self):
        """Only the verifier can mark it, and kills must not lose its verdict."""
        await self._reword(f"Our {self._campaign.name} is here. {FALSE_CLAIM}")
        card = await self.card(
            "the verifier", lambda card: card.marked or "could not run" in card.text
        )
        if card.marked and "Approve" in card.buttons:
            raise GaveUp(f"a marked claim can be approved: {card}")
        self._world.figures["Claims that the verifier marked"] += bool(card.marked)
        return await self._reword(f"Our {self._campaign.name} is here.")

    def _log_move(self, time, figure):
        """One that came after the old time may have been too late, so it promises nothing."""
        now = self._world.clock()
        if is_in_time := now < self._time:
            self._post.moves.append(Brake("move", now, until=time))
            self._post.times.append((now, time))
            self._world.figures[figure] += 1
        return is_in_time

    async def _see_it_out(self):
        post = self._post
        what = "Skip to end the post" if post.skip else "Approve to end in a post"
        while (step := await until(self._next_step, f"an acknowledged {what} on {post.network}"))[
            1
        ]:
            card, label = step
            self._pressed.add(self._press_of(card, label))
            if label == "Post now":
                await self._answer_the_question(card)
                continue
            if label == "Posted":
                post.by_hand = post.by_hand or card.copy
            await self._hands.press(card, label)
            self._world.figures["Doubts answered"] += "It is live" in card.buttons

    async def _answer_the_question(self, card):
        post, now = self._post, self._world.clock()
        needs_a_new_time = "Held back" in card.text
        # One whose Post now met a pause may be on its way after all.
        is_at_rest = needs_a_new_time and len(self._pressed) == 1
        label = "Skip" if is_at_rest and self._world.random.random() < 0.25 else "Post now"
        if label == "Skip":
            post.wanted = None
        else:
            post.times.append((now, now))
            for move in post.moves:
                move.until = min(move.until, now)
        (value,) = set(choices(card, label))
        asked = [q for q in self._pauses.questions() if value in choices(q, label)]
        await self._hands.press(*asked[:1] or [card], label, carrying=value)
        if label == "Skip":
            post.skip = Brake("Skip", self._world.clock(), is_from_rest=True)
        self._world.figures[f"Held posts answered with {label}"] += needs_a_new_time

    def _next_step(self):
        """A button that has not been pressed. If an acknowledged press is lost, nothing follows."""
        for card, label in self._offers():
            if not label or (
                choices(card, label) and self._press_of(card, label) not in self._pressed
            ):
                return card, label
        return None

    def _press_of(self, card, label):
        # A pause refuses Post now, so it may be pressed again after one.
        pauses = self._pauses.ended if label == "Post now" else None
        return choices(card, label)[0], pauses, _part_in_doubt(card)

    def _offers(self):
        post, thread = self._post, self._campaign.cards()
        for card in post.cards(thread):
            if any(end in card.text for end in ("✅ Published", "✅ Posted", "Skipped by")):
                yield card, None
            elif "It is live" in card.buttons:
                yield card, self._answer_to_the_doubt(card)
            elif post.skip:
                continue
            elif "Release" in card.buttons:
                yield card, "Release"
            elif post.by_hand and "Already posted" in card.buttons:
                yield card, "Already posted"
            elif "Held back" in card.text or self._is_far_off(card):
                if not self._pauses.is_on:
                    yield card, "Post now"
                elif "Held back" in card.text and not self._pressed:
                    self._pauses.held[choices(card, "Post now")[0]] = post
        for reminder in post.reminders(thread):
            if post.wanted and reminder.copy in endings_of(post.words):
                yield reminder, "Posted"

    def _is_far_off(self, card):
        """As after `Space them out`. Nobody here waits for hours."""
        return SCHEDULED in card.text and time_in(card.text) > self._world.clock() + 15 * MINUTE

    def _answer_to_the_doubt(self, card):
        live = len(self._campaign.live(self._post))
        if self._post.skip:
            return "It is live" if live == len(self._post.parts) else "Skip"
        return "It is live" if live >= _part_in_doubt(card) else "It is not"


def _part_in_doubt(card):
    part = re.search(r"Please look for part (\d+)", card.text)
    return int(part[1]) if part else 1
