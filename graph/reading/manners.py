"""What people put before and after a request, which changes nothing about it."""

ASIDES = "heads up|fyi|btw"
POLITELY = (
    r"\W*+(?:(?:please|pl[sz]|ok(?:ay)?|so|oh|hey|hi|hello|sorry|actually|just|maybe|let'?s"
    r"|i think|(?:can|could|would) (?:you|u|we)|you can|we (?:need to|have to|should|must)"
    rf"|i(?: want|['’]d like) to|{ASIDES})[,:!]? |请)*"
)
KINDLY = (
    r"(?:[,?!]? (?:please|pl[sz]|thanks|thank you|thx|ty|(?:right |for )?now|right away|asap"
    r"|immediately)\b){0,4}"
)
