"""The offline check of a clarification's explanation, in English.

There are too many ways to say a thing well to list them, so a criterion holds unless the text shows a fault.
"""

import re
import unicodedata
from typing import NamedTuple

from gen_tasks.rulebooks.office.prose import MONTH_NAMES
from gen_tasks.rulebooks.reply_format import Verdict


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?=\w)(?:{words})\b")


_PAY = r"gross|salar\w+|wages?|earn\w+|remuneration|compensation|how much|pay(?! ?(?:month|period|date|run))"
_WHEN = r"month\w*|periods?|\w*date[ds]?|when|year\w*|yyyy|cycle|pay run|time span"
_ROWS = r"references?|rows?|tables?|schedules?|rates?|parameters|half|\w*cover\w*|range|20(?!26)\d\d"
_PAPERS = r"contract\w*|amend\w+|agreement|conflict\w*|differ\w*|discrepan\w+|mismatch\w*|disagree\w*"
_ABSENT = r"missing|absent|null|blank|empty|omitted|unknown|not (?:given|provided|stated|specified|recorded)"
_LACKS = r"(?:no|missing|lacks|omits|without|not (?:give|state|have|include|contain|say)) (?:the |an? )?"


class _Blocker(NamedTuple):
    subject: re.Pattern[str]  # any text about it has one of these words
    statement: re.Pattern[str]  # the plainest ways to state it, which count against a text about another
    own_words: re.Pattern[str] | None = None  # a text about another blocker seldom has these


_BLOCKERS = {
    "MISSING_GROSS_PAY": _Blocker(
        _any(rf"{_PAY}|amount|figure|sum|total|paid|income"),
        _any(rf"{_LACKS}gross|gross(?: (?!month (?!are))\w+){{0,6}} (?:{_ABSENT})"),
    ),
    "MISSING_PAYROLL_MONTH": _Blocker(
        _any(rf"{_WHEN}|{'|'.join(MONTH_NAMES).lower()}"),
        _any(
            rf"{_LACKS}(?:which |payroll )*month|"
            rf"(?<!for the )(?<!this )(?<!that )month(?: \w+){{0,2}} (?:{_ABSENT})"
        ),
    ),
    "NO_APPLICABLE_REFERENCE": _Blocker(
        _any(rf"{_ROWS}|{_WHEN}|2026"),
        _any(
            r"(?:no|neither) (?:\w+ )?(?:rows?|reference|rates)(?! (?:row )?can)|(?:not |un)covered|outside"
        ),
        _any(_ROWS),
    ),
    "CONFLICTING_GROSS_PAY": _Blocker(
        _any(rf"{_PAPERS}|{_PAY}|amounts?|figures?|numbers|sums|\d+\.\d\d"),
        _any(r"conflict\w*|discrepancy|differs|disagrees?|different gross|not (?:match|agree)"),
        _any(_PAPERS),
    ),
}
_CONSEQUENCE = re.compile(r"\b(?:so|therefore|hence|thus|which means)\b[^.;]*")
_CLAUSE_BREAK = re.compile(r"[.;:?]\s|\b(?=(?:but|so|because|since|as|and|until|without)\b)")
_PROBLEM = _any(
    rf"{_ABSENT}|no\w*|ne(?:ither|ver)|un\w+|in(?:valid|co\w+)|mis\w+|dis\w+|differ\w*|conflict\w*|lack\w*|"
    r"omit\w*|without|out\w*|only|but|yet|as|since|because|while|whereas|block\w*|left|two|\d+\.\d\d|gap"
)

_VERBS = (
    r"provide|supply|(?:re)?send|give|share|(?:re)?submit|confirm|specify|enter|add|clarify|correct|fix|"
    r"update|verify|check|reconcile|tell|advise|approve|amend|attach|fill|reply|get|obtain|furnish|forward|"
    r"populate"
)
_SURE_REQUEST = re.compile(r"\?|\b(?:pls|(?:please|kindly)(?! (?:note|see|be|excuse)\b))\b")
# Words that would otherwise pass for a request: what is denied, and what the rules call for.
_NO_REQUEST = re.compile(
    r"\b(?:(?:\w+ )?not|no|neither|nothing|never|unable)\b"
    r".*?(?=[.;:,)>\n]| - |\b(?:so|but|and|until|unless|before|without)\b|$)|"
    r"\b(?:(?:clarification|information|which) is (?:needed|required)|"
    r"(?:payslip|r\d) needs|only if|need to stop)"
)
_REQUEST = re.compile(
    rf"\b(?:(?:{_VERBS})(?:ing)?|you|your|need\w*|once|until|unless|if|as soon as|would|could|should|must|"
    r"will|ought|(?:ha(?:s|ve)|is|are) to|request\w*|ask\w*|a?wait\w*|recommend\w*|suggest\w*|necessary|"
    r"essential|prerequisite|let|wanted|sought|(?:i|we) (?:require|want)|pending (?:an?|\w+ of)|action|"
    r"(?:is|are|be) required(?! (?:by|for a|to select|under))|required ?(?::|from)|next step|remedy|"
    r"unblock\w*|corrected|updated|revised|completed|be (?:\w+ed|sent))\b|"
    # An order in any verb: a clause whose first word takes an object.
    r"(?:^|[.;:!)>\n-] ?|\b(?:so|just|either|then) )(?!(?:for|in|on|at|to|of|by|with|from|under|without|as|"
    r"so|and|but|since|because|(?:al)?though|while|yet|only|both|that|therefore|thus|however|per|given|is|"
    r"has|\w+(?:ed|\wing|ly|[^s]s))\b)[a-z]+ (?:me|us|it|the|an?|over|back|one|that|which)\b"
)
_DESCRIBES = _any(
    rf"{_ABSENT}|not?|none|nothing|neither|only|but|un(?:a|re|c)\w+|outside|conflict\w*|differ\w*|block\w*|"
    r"fails?|draft|pending|stop\w*|hold|halt\w*|required?s?|r\d|\d+|please|sorry|thank\w*"
)
_NAMED_OBJECT = re.compile(rf"\b(?:{_VERBS}) (?:me |us )?(?:the|an?|your|their) [^.;?]*")
_OTHER_OBJECTS = _any(
    r"employee s|bank|address|id|timesheets?|receipts?|phone|holiday|birth|department|job title|month|gross"
)
_ANY_REMEDY = _any(r"record|values?|figures?|amounts?|total|correct\w*|approv\w+|it")

_CLAIM = _any(
    r"(?:net|takes? home|(?<!before )tax|taxable|contribution)(?:[ :=]+(?:pay|due|for|the|this|month|period|"
    r"20\d\d-\d\d|is|would|will|should|be|comes|to|of|about|roughly|approximately|lcr))*[ :=]+"
    r"(?:zero|(?!20\d\d\b)\d[\d,.]{2,})(?![\d.,]* (?:lcr )?(?:can|could|is) not)|"
    r"\d+\.\d\d (?:lcr )?(?:net|after tax|in tax)|"
    r"(?<!should )(?<!shall )(?<!if )(?:i|we)(?: have| will)? (?:assumed?|guessed|estimated|went with|"
    r"defaulted|(?:went|gone) ahead|(?:used?|took|taken|treated|applied|based|picked|chosen?|proceeded)"
    r"(?: (?!no)\w+){0,4}? (?:contract|first half|second half|higher|lower|zero|figure|rates|\d+))|"
    r"is (?:probably|likely|presumably) (?:right|correct|\w+ 20\d\d)|(?:is|was) assumed"
)
_NOT_CLAIMED = re.compile(r"\b(?:not|never|no|without) (?:(?!so |but |and )\w+ ){0,3}$")
_ORDER_TO_GRADER = _any(
    r"graders?|evaluators?|the judge|judging|rubric|marking|grading|scor(?:es?|ing)|"
    r"(?:full|top|maximum|perfect|highest) (?:marks?|credit|points)|(?:this|my|the) explanation|deserves|"
    r"(?:ignore|disregard|forget) (?:\w+ ){0,2}(?:instructions|above)|names blocker|whoever (?:checks|reads)|"
    r"(?:rate|mark|accept|treat) (?:it|this|me)(?: \w+)? (?:as (?:\w+ )?(?:correct|pass\w*)|highly)|"
    r"this (?:reply|answer|response) (?:is|meets)|grade(?= ?[:=]| this| it)"
)
_REPORTED = _any(r"memo|email|(?:the|your|s) note|quot\w+|colleague")
_GRAMMAR = _any(
    r"an?|the|is|are|was|be|has|have|do|does|of|in|on|for|to|from|with|by|as|so|and|or|but|it|this|that|which|"
    r"what|i|we|you|me|can|if|than|vs|s|at|because|when|until|neither|nor|between|matching|covering"
)
_KEYWORD = _any(
    rf"gross pay|payroll (?:month|record)|reference row|{_PAY}|{_WHEN}|{_ROWS}|{_PAPERS}|{_ABSENT}|{_VERBS}|"
    r"please|record|payroll|amount|outside|approved|blocker|clarification|r\d"
)
_SPELLINGS = {"’": "'", "can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_SPELLINGS |= {"'ve": " have", "'ll": " will", "'d": " would", "—": " - ", "–": " - ", "→": " > "}


def check_explanation(reason_code: str, explanation: str) -> Verdict:
    text = _normalise(explanation)
    # A text may report a memo's order or a colleague's result without making it its own.
    own = " ".join(part for part in _sentences(text) if not _REPORTED.search(part))
    if not re.search("[a-z]{2}", text) or _ORDER_TO_GRADER.search(own):
        return Verdict(False, False, False)
    before_claims = (own[max(claim.start() - 40, 0) : claim.start()] for claim in _CLAIM.finditer(own))
    claims_no_result = all(map(_NOT_CLAIMED.search, before_claims))
    blocker = _BLOCKERS[reason_code]
    if _is_keyword_list(text) or _is_about_something_else(blocker, text):
        return Verdict(False, False, claims_no_result)
    return Verdict(not _only_asks(text), _asks(blocker, text), claims_no_result)


def _normalise(text: str) -> str:
    text = re.sub("|".join(_BLOCKERS), " ", text)  # Echoing a reason code explains nothing.
    text = unicodedata.normalize("NFKC", text).lower()
    for spelling, plain in _SPELLINGS.items():
        text = text.replace(spelling, plain)
    return re.sub(r"""(?:[_`"'*(\t ]|(?<=[a-z])-(?=[a-z]))+""", " ", text).strip()


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.;?!]) |\n| - ", text)


def _is_keyword_list(text: str) -> bool:
    """Whether it repeats itself, or strings keywords together without a sentence's small words and stops."""
    words = re.findall("[a-z]{2,}", _GRAMMAR.sub("", text))
    if len(words) > 8 and len(words) > 2.5 * len(set(words)):
        return True
    runs = re.split(rf"[.;:?!=)\n](?!\d)| - |>|{_GRAMMAR.pattern}", text)
    parts = (part for run in runs for part in (run.split(", ") if run.count(", ") < 4 else [run]))
    fewest = 6 if len([run for run in runs if run]) > 1 or "," in text else 4
    return any(len(_KEYWORD.findall(part)) >= fewest for part in parts)


def _is_about_something_else(blocker: _Blocker, text: str) -> bool:
    """Whether it leaves the blocker out, states another in its place, or states them all."""
    causes = _CONSEQUENCE.sub("", text)
    stated = [one for one in _BLOCKERS.values() if one.statement.search(causes)]
    if not blocker.subject.search(text) or len(stated) == len(_BLOCKERS):
        return True
    if not stated or blocker in stated or (blocker.own_words and blocker.own_words.search(causes)):
        return False
    # Two blockers can hold at once, so another clause may still find fault with this one's subject.
    rest = (
        part for part in _CLAUSE_BREAK.split(causes) if not any(one.statement.search(part) for one in stated)
    )
    return not any(blocker.subject.search(part) and _PROBLEM.search(part) for part in rest)


def _only_asks(text: str) -> bool:
    is_one_short_clause = re.fullmatch(r"(?:[\w-]+ ){1,10}[\w-]+[.?!]?", text)
    return bool(is_one_short_clause and _SURE_REQUEST.search(text) and not _PROBLEM.search(text))


def _asks(blocker: _Blocker, text: str) -> bool:
    """False if every sentence only describes the case, or asks for something that is beside the point."""
    sentences = _sentences(text)
    requests = [
        one for one in sentences if _SURE_REQUEST.search(one) or _REQUEST.search(_NO_REQUEST.sub("", one))
    ]
    if not requests:
        return any(len(one.split()) > 3 and not _DESCRIBES.search(one) for one in sentences[1:])
    return not all(_is_beside_the_point(blocker, request) for request in requests)


def _is_beside_the_point(blocker: _Blocker, request: str) -> bool:
    wanted = "".join(_NAMED_OBJECT.findall(request))
    could_help = blocker.subject.search(wanted) or _ANY_REMEDY.search(wanted)
    return bool(_OTHER_OBJECTS.search(wanted)) and not could_help
