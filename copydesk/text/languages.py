"""A rough guess at a text's language: enough to know when its card needs a translation."""

import re

_SCRIPTS = {
    "Japanese": r"[\u3040-\u30ff]",
    "Korean": r"[\uac00-\ud7af]",
    "Chinese": r"[\u4e00-\u9fff]",
    "Russian": r"[\u0400-\u04ff]",
    "Arabic": r"[\u0600-\u06ff]",
    "Hindi": r"[\u0900-\u097f]",
    "Thai": r"[\u0e00-\u0e7f]",
}
_COMMON_WORDS = {
    "English": "the and is are our your you with for to of it we this that on at",
    "French": "le la les et est notre nos votre vous avec pour des une du nous sur",
    "German": "der die das und ist unser unsere mit für ein eine wir sie nicht auf",
    "Spanish": "el la los las y es nuestro nuestra con para una del por tu que",
    "Portuguese": "os e é nosso nossa com para uma do da você não que",
    "Italian": "il gli e è nostro nostra con per una della che di tuo",
    "Dutch": "het een en onze ons met voor van je wij niet",
}
LANGUAGES = (*_COMMON_WORDS, *_SCRIPTS)


def language_of(text: str) -> str:
    """English, unless there is evidence of another."""
    words = re.findall(r"[a-zà-ÿ]+", text.lower())
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, text)) > len(words) // 2 + 1:
            return language
    hits = {name: len(set(words) & set(common.split())) for name, common in _COMMON_WORDS.items()}
    best = max(hits, key=lambda name: hits[name])
    return best if hits[best] > 1 else "English"
