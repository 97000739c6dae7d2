"""Words that ask for nothing get a line at once, and start no work."""

import re

from copydesk.calendar import thread_posts
from copydesk.campaigns import Turn
from copydesk.plans import unstarted_plan
from copydesk.store import Transaction
from graph.reading.intents import TAKES_A_CLICK

HELP = """I plan, write and schedule social posts, and nothing goes out until you approve it. Try:
• Launch our smart bottle: 6 posts on X and LinkedIn, Tue and Thu at 9am
• Post this on X in 10 minutes, word for word: Offline mode has landed!
• Remember: our bottle costs $49. Never say revolutionary.
• Show the brand kit
• In a campaign's thread: move the launch two days, or export ics
• Pause everything"""

_HELP = re.compile(
    r"[\W_]*+"
    r"(?:help|帮助|(?:hi|hello|hey|good (?:morning|afternoon|evening)|你好|早上?好)"
    r"(?:,? (?:there|all|everyone|team|how are you))*)?[\W_]*+",
    re.I,
)
_THANKS = r"thank ?(?:you|u)|thanks?|thnaks|thx|ty|cheers|谢谢你?|多谢|辛苦了|🙏"
_AGREES = (
    r"ok(?:ay)?|kk?|cool|nice|great|perfect|got it|good|sure|awesome|amazing|love|well done|lol"
    r"|(?:ha)+|no (?:more )?changes|太?[好棒][的了]?|不错|收到|嗯+|哈+|[👍👌✅🎉]"
)
_FILLER = (
    r"so much|a lot|very|much|really|(?:that|it)(?:['’]?s)?|this|these|is|are|looks?|work|job|team"
)
_HESITATES = r"wait|hold on|hang on|no(?:pe)?|hm+|oops|等等|等一下|不对"
_ONLY_TALK = re.compile(rf"(?:(?:{_THANKS}|{_AGREES}|{_HESITATES}|{_FILLER})(?![a-z])|\W)++", re.I)


async def reply_to_small_talk(tx: Transaction, turn: Turn) -> str | None:
    text = turn.text
    if _ONLY_TALK.fullmatch(text):
        if re.search(rf"(?<![a-z])(?:{_HESITATES})(?![a-z]| (?:more )?changes)", text, re.I):
            return "Tell me what to change, or say “undo”, “stop” or “pause everything”."
        if re.search(_THANKS, text, re.I):
            return "You're welcome."
        if re.search(_AGREES, text, re.I):
            # It may be meant as an approval, which it is not.
            drafts = [p for p in await thread_posts(tx, turn.thread) if p.state == "draft"]
            return TAKES_A_CLICK if drafts or await unstarted_plan(tx, turn.thread) else "👍"
    return HELP if _HELP.fullmatch(text) else None
