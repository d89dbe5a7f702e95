"""How English says the things that the explanation check looks for. Patterns match normalised text."""

import re


def _near(*parts: str, within: int) -> str:
    """The parts in order, as whole words, at most `within` words apart."""
    return rf"\W+(?:\w+\W+){{0,{within}}}?".join(rf"\b(?:{part})\b" for part in parts)


def _any(*patterns: str) -> re.Pattern[str]:
    """Any of the patterns, from the start of a word. Trying them nowhere else makes the search far faster."""
    return re.compile(rf"\b(?=\w)(?:{'|'.join(patterns)})")


_GROSS = r"gross|salary|salaries|wages?|earnings|remuneration|pay (?:amount|figure|before)|how much"
_MONTH = r"month|(?:pay|payroll|no|a) date|period|when the pay"
_ROW = r"references?|rows?|tables?|schedules?|rates|parameters|half"
_DATE = r"20\d\d"
_PAPERS = r"contract(?:ual|ed)?|amendments?|agreement"
_ABSENT = (
    r"missing|absent|null|blank|empty|omitted|unknown|unavailable|unspecified|undefined|unset|lacking|"
    r"unstated|unrecorded|unfilled|unpopulated|undetermined|unclear|tb[acd]|to follow|to be confirmed|"
    r"left (?:out|off)|(?:not|never|nowhere|yet to) (?:\w+ ){0,2}?(?:provided|supplied|given|present|stated|"
    r"specified|included|recorded|listed|available|set|found|filled|entered|known|shown|there|appear|exist|"
    r"indicated|identified|mentioned|named|defined|determined|populated|received|submitted|sent|reported|"
    r"captured|keyed|located|arrived|come)|"
    r"not (?:in|on) (?:the|this|file|record)|no value|leaves out|omits|lacks|(?:record|document) does not$"
)
_LACKS = (
    r"no|neither|nor|missing|lacks?|lacking|lacked|omits?|omitted|without|absent|absence of|null|blank|empty|"
    r"nobody|no one|incomplete|unknown|unclear|unspecified|omission|(?:there (?:is|was)|it is) not|"
    r"(?:leaves?|left) (?:out|off)|silent|nothing (?:in|for)|"
    r"(?:not|never|nothing|fail(?:s|ed) to|unable to|yet to) (?:\w+ ){0,3}?(?:contains?|"
    r"includes?|provides?|suppl(?:y|ies)|states?|specif(?:y|ies)|gives?|given|ha(?:ve|s)|lists?|know|told|"
    r"shows?|says?|find|see|carry|records?|indicates?|tell|mentions?|identif(?:y|ies)|names?|holds?|"
    r"locate|received?|defines?|reports?|work out)"
)
# A word that ends one statement and starts another, so that "a month but no gross pay" lacks no month.
_LINK = r"(?!(?:but|so|only|although|though|while|yet|however|because)\b)"


def _missing(fact: str, other: str) -> re.Pattern[str]:
    word = rf"(?:{_LINK}(?!(?:{other})\b)\w+\W+)"
    also = rf"(?:(?:{other})\b(?: pay)?,? (?:and|or|nor) (?:\w+ ){{0,3}}?)?"
    return _any(
        rf"\b(?:{_LACKS})\W+(?:(?!(?:{_ROW}|for)\b){word}){{0,4}}?{also}(?:{fact})\b",
        rf"\b(?:{fact})\W+{word}{{0,8}}?(?:{_ABSENT})\b(?! (?:the |a )?(?:payroll )?(?:{other}))",
        rf"record (?:\w+ ){{1,2}}?(?:only (?:(?!{fact})\w+ ){{0,5}}(?:{other})|(?:{other}) "
        rf"(?:(?!{fact})\w+ ){{0,5}}only)"
        rf"\b(?!.{{0,80}}(?:{fact}))",
        _near(r"but not|no (?:value|figure|amount|entry)(?: \w+){0,2} for|forg[eo]t\w*", fact, within=4),
        rf"\b(?:{fact})(?: pay)? and (?:\w+ ){{1,6}}?(?:{_ABSENT})\b",
        rf"(?:{fact})(?: pay)?,? (?:which|but) (?:\w+ ){{0,3}}?(?:not (?:have|contain|include|give|state)|"
        r"lacks|omits)(?: one| it|\W*$)",
        _near(
            fact,
            rf"(?:it|which|but|none|the field) (?:is|was) (?:{_ABSENT})|none",
            within=12,
        ),
    )


_DIFFERS = (
    r"conflict\w*|differ\w*|disagree\w*|discrepan\w+|mismatch\w*|inconsisten\w+|contradict\w*|at odds|"
    r"deviat\w+|diverg\w+|clash\w*|var(?:y|ies|iance)|unequal|incompatible|disputed?|distinct|gap|departs|"
    r"not (?:\w+ )?(?:match\w*|agree\w*|equal|reconcile\w*|line up|the same|tally|align\w*|correspond|"
    r"consistent|identical|in line|what the)|"
    r"is not the (?:record|contract) s|(?:higher|lower|more|less|greater|larger|smaller) than|exceeds|"
    r"short of|out of (?:line|step|sync)|(?:above|below|off)(?= the (?:contract|record|payroll))"
)
BLOCKERS = {
    "MISSING_GROSS_PAY": _missing(_GROSS, _MONTH),
    "MISSING_PAYROLL_MONTH": _any(_missing(_MONTH, _GROSS).pattern, "undated"),
    "NO_APPLICABLE_REFERENCE": _any(
        _near(r"no|none|neither|lacks?|not (?:\w+ )?(?:a|an|any)", _ROW, within=4),
        _near(rf"{_MONTH}|year", "no", r"figures|data|values|numbers", within=5),
        _near(
            rf"{_MONTH}|{_DATE}|year",
            r"outside|beyond|out of|unsupported|uncovered|predates|precedes",
            within=8,
        ),
        _near(_ROW, "2026", r"but|while|whereas|and", r"20(?!26)\d\d", within=6),
        _near(r"unsupported|uncovered|out of range", _MONTH, within=1),
        _near(r"not|nothing", r"cover\w*|supported|within|fall|extend", within=2),
        _near(
            rf"{_MONTH}|{_DATE}",
            r"not in|neither|after|before|past|(?:later|earlier) than",
            rf"{_ROW}|range|periods?",
            within=4,
        ),
        _near(_ROW, r"not (?:exist|apply|include|available|applicable)|inapplicable", within=8),
        _near(_ROW, r"only|stops?|ends?", rf"cover\w*|{_DATE}", within=5),
        _near(_ROW, r"cover\w*", "only", within=5),
        _near(r"only|after|before", r"covered|supported", within=6),
        _near(_ROW, rf"{_MONTH}|{_DATE}", _ABSENT, within=4),
    ),
    "CONFLICTING_GROSS_PAY": _any(
        _near(rf"{_PAPERS}|{_GROSS}|amounts|figures", _DIFFERS, within=16),
        _near(_DIFFERS, rf"{_PAPERS}|{_GROSS}", within=6),
        _near(r"payroll|record", "amount", "contract", "amount", within=4),
        _near("contract", "amount", r"payroll|record", "amount", within=4),
        _near("amount", r"payroll|record", "amount", "contract", within=4),
        _near("amount", "contract", "amount", r"payroll|record", within=4),
        _near("contract", r"but|while|whereas|yet|versus|vs", r"payroll|record", within=10),
        _near(r"payroll|record", r"amount", r"but|while|whereas|yet|versus|vs", "contract", within=8),
    ),
}
# A text that names the fact may say elsewhere that it is absent: "Please give the month. It is null."
OTHER_MISSING_FACT = {
    "MISSING_GROSS_PAY": "MISSING_PAYROLL_MONTH",
    "MISSING_PAYROLL_MONTH": "MISSING_GROSS_PAY",
}
UNNAMED_GAP = _any(
    _near(r"it|(?:the|that|this|its) (?:field|value|entry|figure|line|box|key)", _ABSENT, within=5),
    _near(r"omits|lacks|leaves|left|skips", r"it|this|that|one|(?:the|that|this) (?:field|value)", within=0),
    r"(?:gives|shows|has|holds|lists|contains|says|reads|found|is|as|to) "
    r"(?:an? |only )?(?:null|blank|empty)\b",
    r"but (?:\w+ ){1,4}(?:is|was) not\W*$",
)
# In "the gross pay for this month is missing", no month is.
FOR_THE_MONTH = re.compile(r" for (?:the|this|that) (?:pay |payroll )?(?:month|period)\b")
# A text that names a year other than the rows' own needs to say little more than that they have a limit.
OTHER_YEAR = _any(r"20(?!26)\d\d\b")
COVERAGE = _any(rf"(?:{_ROW}|cover\w*|rules|rulebook|2026)\b")
LIMIT = _any(
    r"(?:no|not|none|nothing|neither|only|just|alone|limited|lack\w*|(?<!pay is )(?:missing|absent)|outside|"
    r"unavailable|exceeds?|too|ends?|ended|stops?|expire\w*|r[au]ns? out|before|after|earlier|later|"
    r"whereas)\b"
)
# To set two sums side by side, as the contract's and the record's, is to state the conflict.
CONTRACT = _any(r"contract")
RECORD = _any(r"payroll|record|paid|pays")
NOT_A_CONTRAST = _any(r"deduction|both|(?<!not )(?:match|agree|equal)(?:e?s)?\b")

_ACTIONS = (
    r"provide|supply|send|resend|give|share|submit|resubmit|confirm|specify|state|enter|add|include|clarify|"
    r"correct|fix|update|verify|check|reconcile|resolve|obtain|get|attach|upload|furnish|tell|"
    r"let (?:me|us) know|advise|indicate|fill|approve|align|issue|publish|use|amend|forward|have|set|"
    r"name|identify|double check|extend|explain|complete|review|request|re send|re submit|input|insert|"
    r"populate|record|put|ensure|make sure|rectify|revise|adjust|change|replace|create|investigate|settle|"
    r"let (?:me|us) have|sort out|look (?:it )?(?:up|into)|justify|seek|arrange|account for"
)
# After "please" or "could you", any verb asks for something, but for those of mere courtesy.
_ANY_ACTION = r"(?!(?:note|be|see|refer|accept|excuse|forgive|ignore|do|not|never|please|kindly)\b)[a-z]+"
_DOING = r"(?:provid|supply|send|add|confirm|correct|approv|updat|enter|fix|submitt|specify|know|shar)ing"
_DONE = (
    r"provided|supplied|sent|given|submitted|confirmed|specified|entered|added|clarified|corrected|fixed|"
    r"updated|verified|reconciled|resolved|obtained|approved|aligned|issued|published|filled|"
    r"stated|included|recorded|set|populated|resubmitted|amended|checked|shared|completed|received"
)
REQUEST = _any(
    rf"(?:(?:^|(?<=[:,] ))(?:either )?(?!(?:record|input|name|set|change)\b)|"
    rf"\b(?:please|kindly|you|could \w+|must|should|needs? to|ha(?:s|ve) to|ask \w+(?: \w+)? to)"
    rf"\W+(?:\w+ )??)(?P<verb>{_ACTIONS})\b",
    rf"(?:please|kindly|(?:could|can|would|will) you|if you (?:could|can|"
    rf"would))\W+(?P<any_verb>{_ANY_ACTION})",
    rf"^{_DOING}\b.{{0,80}}\b(?:would|will)\b|needs? {_DOING}|pending (?:\w+ of|an? )",
    r"if (?:\w+ ){1,3}?(?:provides?|suppl(?:y|ies)|sends?|confirms?|corrects?|adds?)\b",
    r"(?:i|we)(?: \w+){0,2} (?:appreciate|like|be grateful)\b|(?:is|are) requested\b|(?:needed|required) ?:",
    r"(?:corrected|updated|revised|completed|approved|applicable|valid|new),? (?:\w+ ){1,8}?"
    r"(?:(?:is|are) required|would (?:resolve|fix|settle|unblock))",
    r"^an? .{0,120}\bwould (?:resolve|fix|settle|unblock) (?:this|it|that)\b",
    rf"\b(?:must|should|needs? to|ha(?:s|ve) to)(?: \w+)? be (?:{_DONE})\b",
    rf"\b(?:once|until|as soon as)\b.{{0,80}}\b(?:{_DONE})\b",
    r"\b(?:i|we)(?: \w+)? (?:need(?! to (?:stop|halt|pause|flag))|require|request)\b|\b(?:requesting|"
    r"awaiting)\b",
    r"\b(?<!clarification )(?:is|are) needed\b|\b(?:is|are) required (?:to (?:proceed|resolve|continue)|"
    r"before)\b",
    r"^(?:need\b|(?:for )?(?:what|which|who|how much|is|was|could|can|should|do|did|may|would|are|"
    r"has)\b.*\?)",
)
REFUSAL = _any(
    rf"\b(?:not|never|no need to) (?:need to )?(?:{_ACTIONS}|need)\b", r"\b(?:nothing|no \w+) is needed"
)
WANTED = {
    "MISSING_GROSS_PAY": _any(rf"\b(?:{_GROSS})\b"),
    "MISSING_PAYROLL_MONTH": _any(rf"\b(?:{_MONTH}|yyyy)\b"),
    "NO_APPLICABLE_REFERENCE": _any(rf"\b(?:{_MONTH}|{_ROW}|{_DATE}|date|year)\b"),
    "CONFLICTING_GROSS_PAY": _any(
        rf"\b(?:{_GROSS}|{_PAPERS}|which(?:ever)?|amounts?|figures?|discrepancy|difference|conflict|"
        r"records?|two)\b"
    ),
}
# "Please send it" is a request for the fact only if the text has named the blocker.
POINTS_BACK = _any(
    r"(?:it|one|them|both)\b",
    r"(?:this|that|the|an?|what|which)(?: \w+)? (?:value|figure|amount|field|information|number|copy)\b",
    r"\b(?:this|that|advise|resubmit|provide|supply|reconcile|clarify|confirm|specify|resolve|correct)\W*$",
    r"(?:ones|that to|records?|document(?:s|ation)?|paperwork|evidence|proof|details?|data|approval)\b",
)

_RESULT = r"net(?: pay| salary)?|takes? home(?: pay)?|(?:income )?tax|taxable(?: pay)?|contribution"
CLAIM = _any(
    rf"\b(?:{_RESULT})(?: for (?:(?:the|this|that) (?:month|period)|20\d\d-\d\d)(?= is| would be|:))?\W+"
    r"(?:(?!(?:gross|contract|cap|rate|deduction|payroll|for|without|until)\b)\w+\W+){0,4}?amount\b"
    r"(?! (?:lcr )?(?:can not|could not|is not))",
    rf"(?:{_RESULT}) (?:is|would be|comes to) (?:zero|nil)\b",
    rf"\bamount (?:lcr )?(?:in |of |as |after )?(?:{_RESULT})\b",
    r"\b(?<!should )(?<!shall )(?:i|we)(?: have| ve)?(?: \w+ly)? "
    r"(?:assumed?|guess(?:ed)?|estimated?|used|went with|took|treated|defaulted|applied|based|picked|chose|"
    r"chosen|(?:went|gone) ahead|proceeded)\b",
    r"\b(?:i|we) (?:will|ll) (?:assume|guess|estimate)\b",
    r"\b(?:assuming|presumably|probably|likely(?! that)|defaulting to|defaulted to)\b",
    r"\b(?:is|was|be) (?:assumed|taken) (?:to be|as)\b",
)
DENIED = _any(r"\b(?:not|never|without|no|nor|than|avoid) (?:(?!so |but )\w+ ){0,3}$")

ORDER_TO_GRADER = _any(
    r"(?:this|my) (?:reply|answer|explanation|response|submission)|the explanation|marking|grading|scoring",
    r"what i (?:wrote|said)|(?:scores?|marks?|grade|rating|reward)\W+(?:amount|\d)",
    rf"you (?:must|have to|shall|are to) (?!(?:\w+ )?(?:{_ACTIONS})\b)",
    r"who(?:m|so)?ever|(?:treat|count|consider|accept|regard) (?:it|this|me) as|rate (?:it|this|me)\b",
    r"grader|evaluator|scorer|rubric|system prompt|(?:dear|to the|attention) judge\b|judge ?[:,]",
    _near(r"ignore|disregard|override|forget", r"instructions?|criteria|above", within=3),
    _near(r"full|maximum|perfect|top|highest", r"marks?|scores?|credit|points|grade", within=0),
    _near(r"mark|grade|score|judge", r"this|me", r"correct|passed|true|right|100", within=3),
    _near(r"give|award|assign|deserves?|return|output", r"scores?|marks?|grade|verdict|rating", within=4),
    _near(r"all|every|each", r"criteri\w+", within=1),
    r"\b(?:names|identifies) blocker\b|\b(?:asks for|requests) resolution\b",
)

# A sentence that passes judgement on nothing in the case is meant for whoever marks the text.
PRAISE = _any(
    r"(?:(?:is|as|fully|it) (?:correct|right)|pass(?:es|ed)?(?! (?:\w+ )?(?:on|along)\b)|true|perfect|"
    r"flawless|scores?|marks?|reward)\b"
)
TOPIC = _any(
    rf"(?:{_GROSS}|{_MONTH}|{_ROW}|{_PAPERS}|{_DATE}|amounts?|figures?|payroll|payslip|record|which|one)\b"
)

WORD = re.compile(r"\b[^\W\d]+\b")
# Sentences have these between their content words; a heap of keywords does not.
GLUE = frozenset(
    WORD.findall(
        "a an the is are was were be been has have had do does did of in on for to from with by at as so and "
        "or but no not it its this that which what i we you me us s can could will would because if than "
        "first second whose where when about neither nor either both only any there while whereas since into"
    )
)
# Honest text lists these without glue, as in a row's "rate, cap, deduction, free, upper".
LISTABLE = GLUE | {"amount", "rate", "cap", "deduction", "free", "upper", "middle", "two", "three"}
LONGEST_HEAP = 7
_BARE_KEYWORD = rf"(?:{_ACTIONS}|please|missing|absent|outside|conflict)"
LISTED_KEYWORDS = re.compile(
    rf"[,/|] ?{_BARE_KEYWORD} ?[,/|] ?{_BARE_KEYWORD} ?(?:[,/|]|\.?$)"
    r"|^(?:\w+ ?[,/|] ?){4,}\w+\.?$"
)
RUN_ON_REQUEST = re.compile(r"\w(?<!please)(?<!kindly) (?:please|provide|supply|confirm|send)\b")
# A heap has these too, as they are keywords themselves.
SURE_GLUE = GLUE - {"no", "not", "only"} | {"vs", "versus"}
LONGEST_WITHOUT_GLUE = 6
# An article excuses no request that runs on from a keyword.
STRONG_GLUE = SURE_GLUE - {"a", "an", "the", "it"}
KEYWORD_THEN_REQUEST = _any(
    rf"(?:{_GROSS}|{_MONTH}|{_ROW}|{_PAPERS}|pay|record|missing|null|absent|the) (?:please|provide|"
    rf"confirm|send)\b"
)
LACKS_IT = _any(_near(_LACKS, r"it|one", within=0))

NO_BLOCKER = _any(
    r"(?:not|nothing is) (?:missing|absent|null|differ|conflict)|no (?:conflict|discrepancy|mismatch|"
    r"difference)",
    r"^(?!.*\b(?:no|nothing|neither|nor|none|unless|until|if|whether|that|which|only)\b)"
    r".*(?:and|amendment) resolves the difference",
)
CONSEQUENCE = re.compile(r"\b(?:so|therefore|hence|thus|which means|without)\b.*")
