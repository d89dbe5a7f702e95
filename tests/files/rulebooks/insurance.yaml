title: Home insurance claim
request: Settle this claim under the rulebook.
preamble: All money is in EUR.

references:
  plans:
    rows: [basic, standard, premium]
    fields:
      deductible: money 100 .. 750 step 50
      building_limit: money 8000 .. 20000 step 500
      contents_limit: money 3000 .. 9000 step 500
      valuables_limit: money 1000 .. 3000 step 250
      item_limit: money 1000 .. 2500 step 100
      hotel_per_night: money 60 .. 150 step 5
      annual_limit: money 20000 .. 35000 step 1000
  perils:
    rows:
      fire: {waiting_days: integer 0}
      theft:
      water:
      storm:
    fields:
      waiting_days: integer 7 .. 45
      notice_days: integer 14 .. 40
      min_deductible: money 0 .. 600 step 50

documents:
  policy:
    fields:
      plan: one of basic, standard, premium
      start: date 2025-06-01 .. 2026-03-01
      end: date add_months(start, 12) - 1
      sum_insured: money 150000 .. 400000 step 5000
      rebuild_value: money sum_insured * 0.9 .. sum_insured * 1.5 step 500
      premium_owed: optional money 20 .. 400
      paid_this_year: money 0 .. 15000 step 100
  claim:
    fields:
      peril: one of fire, theft, water, storm
      loss_date: optional date policy.start - 10 .. policy.end + 10
      reported: date loss_date .. loss_date + 50
      police_report: boolean
  estimate:
    count: 0 .. 3
    fields:
      job: one of roof, plumbing, decorating
      amount: money 300 .. 9000
      approved: boolean
  invoice:
    count: 0 .. 3
    fields:
      job: one of roof, plumbing, decorating
      amount: money 300 .. 9000
  item:
    count: 0 .. 4
    fields:
      category: one of furniture, electronics, jewellery
      price: money 50 .. 4000
      bought: date 2017-01-01 .. claim.loss_date
      receipt: boolean
  hotel:
    count: 0 .. 1
    fields:
      nights: integer 1 .. 21
      total: optional money nights * 50 .. nights * 200

require:
  - len(invoice) + len(item) > 0
  - all(len([x for x in estimate if x.job == e.job]) == 1 for e in estimate)
  - all(len([x for x in invoice if x.job == i.job]) == 1 for i in invoice)

clauses:
  H1:
    text: >
      Use the rows of the policy's plan and the claim's peril. A loss is covered if it falls from the policy's start to its end,
      both included, and at least the peril's waiting days after the start. If it is not covered, every amount is 0.
    steps:
      plan: plans[policy.plan]
      peril: perils[claim.peril]
      in_force: policy.start <= claim.loss_date <= policy.end
      waited: claim.loss_date - policy.start >= peril.waiting_days
      covered: in_force and waited
  H2:
    text: >
      Building is the total of the invoices. If the sum insured is under 80% of the rebuild value, multiply it by the sum
      insured over the rebuild value and round to the cent, half up. Then cap it at the building limit.
    steps:
      repairs: sum(i.amount for i in invoice)
      underinsured: policy.sum_insured < 0.8 * policy.rebuild_value
      averaged: round(repairs * policy.sum_insured / policy.rebuild_value, 2) if underinsured else repairs
      building: min(averaged, plan.building_limit) if covered else 0
  H3:
    text: >
      An item loses 10% of its price (electronics 20%, jewellery nothing) for each full 365 days from purchase to loss, but keeps at
      least 30%. Round each to the cent, half up, and cap it at the item limit, or at 250 without a receipt. Jewellery together
      is capped at the valuables limit. Contents is the total, up to the contents limit.
    steps:
      values: '[min(round(i.price * max(0.3, 1 - (0.1 if i.category == "furniture" else 0.2 if i.category == "electronics" else 0) * ((claim.loss_date - i.bought) // 365)), 2), plan.item_limit if i.receipt else 250) for i in item]'
      jewellery: sum(values[k] for k in range(len(item)) if item[k].category == "jewellery")
      other_items: sum(values) - jewellery
      valuables: min(jewellery, plan.valuables_limit)
      contents: min(valuables + other_items, plan.contents_limit) if covered else 0
  H4:
    text: Lodging is the hotel's total, up to the plan's nightly rate for at most 14 nights. It is not paid for theft.
    steps:
      nights: min(hotel.nights, 14) if hotel else 0
      hotel_cap: nights * plan.hotel_per_night
      lodging: min(hotel.total, hotel_cap) if hotel and covered and claim.peril != "theft" else 0
  H5:
    text: >
      The deductible is the greater of the plan's deductible and the peril's minimum. It comes off building and contents together,
      never below 0, and is waived if they total 10000 or more. If the claim was reported more than the peril's notice days after the loss,
      take off 10% of what is left, with that penalty rounded to the cent, half up.
    steps:
      damage: building + contents
      waived: damage >= 10000
      deductible: 0 if waived else max(plan.deductible, peril.min_deductible)
      net: max(damage - deductible, 0)
      late: claim.reported - claim.loss_date > peril.notice_days
      penalty: round(net * 0.1, 2) if late else 0
  H6:
    text: >
      Add lodging, and cap the result at the annual limit less what was paid this year. Take off any premium owed, never below 0.
      This is the payout.
    steps:
      remaining: plan.annual_limit - policy.paid_this_year
      gross: min(net - penalty + lodging, remaining)
      payout: max(gross - (policy.premium_owed or 0), 0)
  H7:
    text: >
      Ask, in this order, if the loss date is missing; a theft has no police report; an invoice has no estimate for its job;
      the estimate for an invoice is not approved; an invoice differs in amount from its estimate; or a hotel bill has no total, unless the peril is theft.
    blockers:
      NO_LOSS_DATE: claim.loss_date is None
      NO_POLICE_REPORT: claim.peril == "theft" and not claim.police_report
      NO_ESTIMATE: any(i.job not in [e.job for e in estimate] for i in invoice)
      NOT_APPROVED: any(not e.approved and e.job in [i.job for i in invoice] for e in estimate)
      INVOICE_MISMATCH: any(any(e.job == i.job and e.amount != i.amount for e in estimate) for i in invoice)
      NO_HOTEL_TOTAL: hotel is not None and hotel.total is None and claim.peril != "theft"

answer:
  covered: boolean
  building: money
  contents: money
  lodging: money
  payout: money

scenarios:
  three-jobs:
    title: Three invoices that match their estimates
    where: [len(invoice) == 3, covered]

examples:
  - references:
      basic: {deductible: 250, building_limit: 10000, contents_limit: 5000, valuables_limit: 1000, item_limit: 1500, hotel_per_night: 100, annual_limit: 20000}
      water: {waiting_days: 30, notice_days: 14, min_deductible: 400}
    documents:
      policy: {plan: basic, start: 2026-01-01, end: 2026-12-31, sum_insured: 150000, rebuild_value: 200000, paid_this_year: 0, premium_owed: 50}
      claim: {peril: water, loss_date: 2026-01-31, reported: 2026-02-15}
      estimate: [{job: plumbing, amount: 4000, approved: true}]
      invoice: [{job: plumbing, amount: 4000}]
      item: [{category: electronics, price: 1000, bought: 2023-06-01, receipt: true}]
      hotel: {nights: 2, total: 260}
    expect: {covered: true, building: 3000, contents: 600, lodging: 200, payout: 3030}
