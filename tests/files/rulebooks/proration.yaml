title: Plan change
request: Prorate this plan change.
references:
  plans:
    rows: [basic, plus, pro]
    fields:
      price: money 5 .. 90
documents:
  subscription:
    fields:
      plan: one of basic, plus, pro
      started: date 2025-01-01 .. 2026-06-30
      paid_through: month month(started) .. month(started) + 14
  change:
    fields:
      plan: one of basic, plus, pro
      effective: date subscription.started .. subscription.started + 365
  consent:
    count: 0 .. 1
    fields:
      signed: date change.effective - 20 .. change.effective + 5
require:
  - change.plan != subscription.plan
clauses:
  P1:
    text: If there is no consent, ask. Otherwise, if the change takes effect after the paid_through month, ask.
    blockers:
      NO_CONSENT: consent is None
      LAPSED: month(change.effective) > subscription.paid_through
  P2:
    text: The change starts on the later of its effective date and the signing of the consent. The share is the days left in that calendar month, start day included, over its days. Add one for each later month through paid_through, if any.
    steps:
      start: max(change.effective, consent.signed)
      first: start - (start.day - 1)
      next_first: add_months(first, 1)
      share: (next_first - start) / (next_first - first) + max(0, subscription.paid_through - month(start))
  P3:
    text: The credit is the old plan's price times the share, and the charge is the new plan's, each rounded half up to the cent. Due is charge less credit, and may be negative. next_bill is the month after the later of paid_through and the start's month.
    steps:
      credit: round(plans[subscription.plan].price * share, 2)
      charge: round(plans[change.plan].price * share, 2)
      due: charge - credit
      next_bill: max(subscription.paid_through, month(start)) + 1
answer:
  start: date
  due: money
  next_bill: month
examples:
  - references:
      basic: {price: 10}
      pro: {price: 30}
    documents:
      subscription: {plan: basic, started: 2026-01-10, paid_through: 2026-06}
      change: {plan: pro, effective: 2026-04-14}
      consent: {signed: 2026-04-16}
    expect: {start: 2026-04-16, due: 50, next_bill: 2026-07}
  - documents:
      subscription: {plan: basic}
      change: {plan: pro}
    expect: NO_CONSENT
