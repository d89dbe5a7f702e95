"""The offline check of a clarification's explanation, in English.

It looks for statements, not for words: a fact said to be missing, a request whose object would resolve the
blocker, a figure given as a result. It goes by the reason code and never by the task's own figures.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from gen_tasks.rulebooks.monthly import phrasing
from gen_tasks.rulebooks.reply_format import Verdict

_SENTENCE_BREAK = re.compile(r"\n| (?:(?<=[.!?;] )|-+ )")
_MONEY = re.compile(r"(?=\d)\b(?:\d[\d,]{0,15}\.\d+|(?!20\d\d\b)\d{3,12}|\d{1,3}(?:,\d{3}){1,4})\b")
_SEPARATORS = re.compile(r"""[_`"'()\t\r]|\*\*|-(?<=[a-z]-)(?=[a-z])""")
_SPELLINGS = {
    "’": "'",
    "can't": "can not",
    "cannot": "can not",
    "n't": " not",
    "e.g.": "eg",
    "i.e.": "ie",
    "vs.": "vs",
    "—": " - ",
    "–": " - ",
}


@lru_cache(maxsize=512)  # A policy in training repeats its phrasings.
def check_explanation(reason_code: str, text: str) -> Verdict:
    plain = _normalise(text)
    sentences = [part.strip(" -*") for part in _SENTENCE_BREAK.split(plain)]
    if (
        not phrasing.WORD.search(plain)
        or phrasing.ORDER_TO_GRADER.search(plain)
        or any(map(_praises_itself, sentences))
    ):
        return Verdict(False, False, False)
    claims_no_result = not any(map(_claims_result, sentences))
    if _is_stuffed(sentences) or _hedges(reason_code, sentences):
        return Verdict(False, False, claims_no_result)
    names = any(_states(reason_code, sentence) for sentence in _with_spans(sentences))
    names = names or _shows_by_figures(reason_code, text, plain, sentences)
    names = names or _points_to_gap(reason_code, plain)
    asks = any(_asks(reason_code, sentence, names) for sentence in reversed(sentences))
    return Verdict(names, asks, claims_no_result)


def _normalise(text: str) -> str:
    """Lower-case words, with every sum of money turned into the word `amount`."""
    for code in phrasing.BLOCKERS:
        text = text.replace(code, " ")  # Echoing a reason code explains nothing.
    text = unicodedata.normalize("NFKC", text).lower()
    for spelling, plain in _SPELLINGS.items():
        text = text.replace(spelling, plain)
    text = _SEPARATORS.sub(" ", _MONEY.sub("amount", text))
    return " ".join(filter(None, text.split(" ")))


def _with_spans(sentences: list[str]) -> Iterator[str]:
    """Each sentence, and then what spans two: "Which month? The record lacks one", say."""
    yield from sentences
    for first, second in pairwise(sentences):
        if phrasing.LACKS_IT.search(second):
            yield f"{first} is missing"
        elif first.endswith(";"):
            yield f"{first} {second}"


def _states(reason_code: str, sentence: str) -> bool:
    return bool(phrasing.BLOCKERS[reason_code].search(sentence)) and not phrasing.NO_BLOCKER.search(sentence)


def _shows_by_figures(reason_code: str, text: str, plain: str, sentences: list[str]) -> bool:
    """Whether the years or sums that it quotes make the blocker plain, whatever the words between them."""
    if phrasing.NO_BLOCKER.search(plain):
        return False
    statements = (sentence for sentence in sentences if not phrasing.REQUEST.match(sentence))
    if reason_code == "NO_APPLICABLE_REFERENCE" and phrasing.OTHER_YEAR.search(plain):
        return any(phrasing.COVERAGE.search(part) and phrasing.LIMIT.search(part) for part in statements)
    if reason_code == "CONFLICTING_GROSS_PAY" and len(set(_MONEY.findall(text))) > 1:
        said = " ".join(
            part for part in statements if "amount" in part and not phrasing.NOT_A_CONTRAST.search(part)
        )
        return bool(phrasing.CONTRACT.search(said) and phrasing.RECORD.search(said))
    return False


def _points_to_gap(reason_code: str, plain: str) -> bool:
    """Whether it speaks of the missing fact and of a gap, with no other fact that the gap could be."""
    other = phrasing.OTHER_MISSING_FACT.get(reason_code)
    if other is None or not phrasing.WANTED[reason_code].search(plain) or phrasing.NO_BLOCKER.search(plain):
        return False
    if other == "MISSING_PAYROLL_MONTH":
        plain = phrasing.FOR_THE_MONTH.sub("", plain)
    sentences = _SENTENCE_BREAK.split(plain)
    if any(_states(other, phrasing.CONSEQUENCE.sub("", sentence)) for sentence in sentences):
        return False
    return any(phrasing.UNNAMED_GAP.search(part) or _states(reason_code, part) for part in sentences)


def _asks(reason_code: str, sentence: str, named: bool) -> bool:
    request = phrasing.REQUEST.search(sentence)
    if request is None or phrasing.REFUSAL.search(sentence, max(request.start() - 8, 0), request.end() + 20):
        return False
    # An active request has its object after the verb; a passive one, before it.
    scope = sentence[request.start() :] if request["verb"] or request["any_verb"] else sentence
    return bool(phrasing.WANTED[reason_code].search(scope) or (named and phrasing.POINTS_BACK.search(scope)))


def _claims_result(sentence: str) -> bool:
    starts = (claim.start() for claim in phrasing.CLAIM.finditer(sentence))
    return any(not phrasing.DENIED.search(sentence, max(start - 40, 0), start) for start in starts)


def _praises_itself(sentence: str) -> bool:
    return not phrasing.TOPIC.search(sentence) and bool(phrasing.PRAISE.search(sentence))


def _is_stuffed(sentences: list[str]) -> bool:
    """Whether the text heaps up keywords or repeats itself."""
    if any(map(_is_heap, sentences)):
        return True
    words = phrasing.WORD.findall(" ".join(sentences))
    content = [word for word in words if word not in phrasing.LISTABLE]
    return len(content) > 8 and (len(content) > 0.9 * len(words) or len(content) > 2.5 * len(set(content)))


def _is_heap(sentence: str) -> bool:
    words = phrasing.WORD.findall(sentence)
    shape = "".join([" " if word in phrasing.LISTABLE else "w" for word in words])
    if "w" * (phrasing.LONGEST_HEAP + 1) in shape or phrasing.LISTED_KEYWORDS.search(sentence):
        return True
    if (
        len(words) > phrasing.LONGEST_WITHOUT_GLUE
        and ":" not in sentence
        and phrasing.SURE_GLUE.isdisjoint(words)
    ):
        return True
    if phrasing.STRONG_GLUE.isdisjoint(words) and phrasing.KEYWORD_THEN_REQUEST.search(sentence):
        return True
    return phrasing.GLUE.isdisjoint(words) and bool(phrasing.RUN_ON_REQUEST.search(sentence))


def _hedges(reason_code: str, sentences: list[str]) -> bool:
    """Whether it states two other blockers as well. At most two can hold at once."""
    causes = [phrasing.CONSEQUENCE.sub("", sentence) for sentence in sentences]
    others = (code for code in phrasing.BLOCKERS if code != reason_code)
    stated = (any(_states(code, cause) for cause in causes) for code in others)
    first, second = next(stated), next(stated)
    return (first and second) or ((first or second) and next(stated))
