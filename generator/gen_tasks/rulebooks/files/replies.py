"""The replies to a rulebook file's tasks: their schema, and their values one by one."""

from decimal import Decimal
from typing import Any, cast

from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Json, Reply
from gen_tasks.core.schema import Schema
from gen_tasks.rulebooks.files.fields import SCHEMAS, spelled
from gen_tasks.rulebooks.files.formulas.values import places_of
from gen_tasks.rulebooks.files.oracle import Outcome
from gen_tasks.rulebooks.files.policy import CALCULATE, CLARIFY, Policy
from gen_tasks.rulebooks.reply_format import Field, ReplyFormat

# A well-formed value of each type, which depends on no case.
BLANKS = {
    "money": "0.00",
    "number": "0",
    "integer": 0,
    "date": "2000-01-31",
    "month": "2000-01",
    "boolean": False,
    "text": "...",
}


def reply_of(policy: Policy, outcome: Outcome) -> Reply:
    if isinstance(outcome, str):
        return {"decision": CLARIFY, "reason_code": outcome}
    reply: Json = {"decision": CALCULATE}
    for (name, kind), value in zip(policy.answer.items(), outcome, strict=True):
        reply[name] = spelled(kind, value, (places_of(value) or 0) if kind == "number" else 0)
    return cast(Reply, reply)


def blank_reply(policy: Policy) -> Reply:
    return cast(
        Reply, {"decision": CALCULATE, **{name: BLANKS[kind] for name, kind in policy.answer.items()}}
    )


def _schema(policy: Policy) -> Schema:
    text = SCHEMAS["text"]
    forms = {
        CALCULATE: {name: SCHEMAS[kind] for name, kind in policy.answer.items()},
        CLARIFY: {"reason_code": text},
    }
    rules = [
        {
            "if": {"properties": {"decision": {"const": decision}}, "required": ["decision"]},
            "then": {
                "required": ["decision", *values],
                "additionalProperties": False,
                "properties": {"decision": text, **values, "explanation": text},
            },
        }
        for decision, values in forms.items()
    ]
    decisions = {"decision": {"enum": list(forms)}}
    return Schema(
        "reply", {"type": "object", "required": ["decision"], "properties": decisions, "allOf": rules}
    )


def _by_value(kind: str, value: Any) -> str:
    """One spelling for 0.5 and 0.50, for 3 and 3.0, and for 0.00 and -0.00."""
    if kind == "number":
        text = f"{Decimal(value):f}"
        value = text.rstrip("0").rstrip(".") if "." in text else text
    if kind in ("money", "number"):
        return str(value if Decimal(value) else value.removeprefix("-"))
    return str(int(value)) if kind == "integer" else value if isinstance(value, str) else to_text(value)


def reply_format(policy: Policy) -> ReplyFormat:
    clause_of = {name: (rule.clause,) for name, rule in policy.rules.items()}
    blocking = tuple(dict.fromkeys(policy.rules[code].clause for code in policy.blockers))
    # Diagnosis names the first wrong value, so a step comes after those that it uses.
    in_working_order = [name for name in policy.terms if name in policy.answer]

    def fields(reply: Json) -> dict[str, Field]:
        found = {"decision": Field(reply["decision"], blocking)}
        if reply["decision"] == CLARIFY:
            code = reply["reason_code"]
            return found | {"reason_code": Field(code, clause_of.get(code, blocking))}
        for name in in_working_order:
            found[name] = Field(_by_value(policy.answer[name], reply[name]), clause_of[name], computed=True)
        return found

    guess: Reply = {"decision": CLARIFY, "reason_code": (*policy.blockers, "UNKNOWN")[0]}
    return ReplyFormat(_schema(policy), fields, guesses={CALCULATE: blank_reply(policy), CLARIFY: guess})
