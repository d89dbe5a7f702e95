# A rulebook for gen-tasks. Change it into your own policy, and run `gen-tasks check` on it as you go.
# docs/rulebook-files.md explains every key.
title: Travel expenses
request: Settle this travel claim under the rulebook.
preamble: These rules are fictional. All money is in EUR, and every rounding is to the cent, half up.

# Tables that the agent looks up. Each task draws their numbers anew, so they cannot be learned by heart.
references:
  rates:
    rows: [home, abroad]
    fields:
      hotel_cap: money 80 .. 220 step 5
      day_allowance: money 20 .. 60
      km_rate: number 0.20 .. 0.45 step 0.005
      approval_line: money 600 .. 1500 step 50

# The documents of a case. A bound can use an earlier field, and an optional field is sometimes missing.
documents:
  claim:
    fields:
      region: one of home, abroad
      left: date 2026-01-05 .. 2026-09-30
      returned: date left .. left + 6
      filed: date returned .. returned + 90
      km: integer 0 .. 900
      hotel_total: optional money 60 .. 1400
  receipt:
    count: 0 .. 4
    fields:
      purpose: one of taxi, parking, minibar
      amount: money 3 .. 120
  approval:
    count: 0 .. 1
    fields:
      signed: boolean
      up_to: money 500 .. 3000

# The agent reads each text, and the formulas give the right answer. It is up to you that they agree.
clauses:
  E1:
    text: Use the row of the claim's region. The nights are the days from leaving to returning.
    steps:
      row: rates[claim.region]
      nights: claim.returned - claim.left
  E2:
    text: Lodging is the hotel's total, up to the row's hotel cap for each night. A day trip has none.
    steps:
      lodging: min(claim.hotel_total, row.hotel_cap * nights) if nights > 0 else 0
    # Most mistakes are derived from the formulas. Add those that you know agents to make.
    mistakes:
      cap-per-trip:
        summary: Applies the hotel cap once for the whole trip
        steps:
          lodging: min(claim.hotel_total, row.hotel_cap) if nights > 0 else 0
  E3:
    text: The first 500 km earn the row's rate, and any further ones half of it. Round the sum, as the mileage.
    steps:
      mileage: round(row.km_rate * min(claim.km, 500) + row.km_rate / 2 * max(0, claim.km - 500), 2)
  E4:
    text: Extras are the day allowance for each day away, both ends included, and all receipts but those for the minibar.
    steps:
      extras: row.day_allowance * (nights + 1) + sum(r.amount for r in receipt if r.purpose != "minibar")
  E5:
    text: >
      The total is lodging, mileage and extras. A claim filed over 60 days after the return is late, and its total is 90%
      of that sum, rounded.
    steps:
      late: claim.filed - claim.returned > 60
      total: round((lodging + mileage + extras) * (0.9 if late else 1), 2)
  E6:
    text: >
      A trip with nights needs the hotel's total. If the total under E5 is above the row's approval line, the claim
      needs a signed approval up to at least that total.
    # The first of these that holds is the answer: the agent must ask, and not calculate.
    blockers:
      MISSING_HOTEL_TOTAL: nights > 0 and claim.hotel_total is None
      NOT_APPROVED: total > row.approval_line and (approval is None or not approval.signed or approval.up_to < total)

# The steps that the agent replies with.
answer:
  lodging: money
  mileage: money
  extras: money
  late: boolean
  total: money

# Work these out from the texts, not from the formulas. They are what shows that the two agree.
examples:
  - references:
      home: {hotel_cap: 100, day_allowance: 30, km_rate: 0.305, approval_line: 1000}
    documents:
      claim: {region: home, left: 2026-03-02, returned: 2026-03-04, filed: 2026-05-04, km: 601, hotel_total: 250}
      receipt: [{purpose: taxi, amount: 18.40}, {purpose: minibar, amount: 9}]
    expect: {lodging: 200, mileage: 167.90, extras: 108.40, late: true, total: 428.67}
