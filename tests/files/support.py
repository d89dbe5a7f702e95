from pathlib import Path

from gen_tasks.core.resources import TEMPLATES

EXPENSES = TEMPLATES / "starters" / "expenses.yaml"
PAYROLL = TEMPLATES / "starters" / "payroll.yaml"
# Models wrote these from the manual alone, without sight of the source.
OTHERS = Path(__file__).with_name("rulebooks")

SMALL = """\
title: Fees
request: Work out the fee.
references:
  tariff:
    rows: [day, night]
    fields:
      rate: money 1 .. 90
documents:
  visit:
    fields:
      shift: one of day, night
      hours: integer 1 .. 12
      tip: optional money 0 .. 9
clauses:
  F1:
    text: The fee is the rate of the shift for each hour, and any tip.
    steps:
      fee: tariff[visit.shift].rate * visit.hours + (visit.tip or 0)
    blockers:
      TOO_LONG: visit.hours > 10
answer:
  fee: money
"""
FEE = "tariff[visit.shift].rate * visit.hours + (visit.tip or 0)"


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def saved(text, name="fees.yaml"):
    Path(name).write_text(text, encoding="utf-8")
    return name
