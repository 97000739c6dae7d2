"""Messages, clicks and forms that wait to be handled, and the loop that handles them.

`arrivals` stores them, `reception` is the loop, and `messages` has a message read. What they ask
for is then carried out by `bot.actions`.
"""
