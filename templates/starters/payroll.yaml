# The built-in monthly rulebook's payslip and blockers, as a file to change. It has no retrievals or citations.
# docs/rulebook-files.md explains every key.
title: Monthly payroll
request: Work out this employee's payslip under the rulebook, or ask for clarification if the rulebook calls for it.
preamble: >
  These rules are fictional. All money is in the currency LCR, and a rate is a fraction: 0.05 means 5%. To round is to go to
  the nearest cent, with an exact half cent going up. Round only where a clause says so. Later steps use the rounded figure.

references:
  rates:
    rows: [first-half, second-half]
    fields:
      rate: number 0.03 .. 0.0975 step 0.0025
      cap: money 3000 .. 7000 step 50
      deduction: money 200 .. 500 step 5
      # Thresholds with odd cents are what shows an agent that rounds each bracket.
      free: money 800 .. 1500
      upper: money 2500 .. 4500
      middle_rate: number 0.06 .. 0.16 step 0.005
      upper_rate: number 0.17 .. 0.35 step 0.005

documents:
  payroll:
    fields:
      gross_pay: optional money 600 .. 9000
      payroll_month: optional month 2025-10 .. 2027-03
      allowed_deduction: optional money 0 .. min(r.deduction for r in rates)
  contract:
    count: 0 .. 1
    fields:
      gross_pay: money 600 .. 9000
  amendment:
    count: 0 .. 1
    fields:
      gross_pay: money 600 .. 9000
      effective_month: month 2025-07 .. 2027-03
      approved: boolean

clauses:
  P1:
    text: >
      A case concerns one employee and one month. The row first-half covers 2026-01 to 2026-06, and second-half covers 2026-07
      to 2026-12. The row is the one that covers the payroll month. The gross pay is always that of the payroll record.
    steps:
      pay_month: payroll.payroll_month
      row: rates["first-half" if pay_month.month <= 6 else "second-half"]
      gross_pay: payroll.gross_pay
  P2:
    text: The employee contribution is the row's rate times the smaller of gross pay and the row's cap, rounded.
    steps:
      employee_contribution: round(row.rate * min(gross_pay, row.cap), 2)
  P3:
    text: >
      The allowed deduction is the amount in the payroll record, or 0.00 if that is missing. The row's deduction is only the
      most that a record may claim, and no record claims more. Taxable pay is gross pay less the contribution and the allowed
      deduction.
    steps:
      allowed_deduction: payroll.allowed_deduction or 0
      taxable_pay: gross_pay - employee_contribution - allowed_deduction
    mistakes:
      deduction-is-cap:
        summary: Uses the row's deduction as the allowed deduction
        steps:
          allowed_deduction: row.deduction
  P4:
    text: >
      Taxable pay up to the row's free bears no tax. The part between free and upper bears the middle rate, and the part above
      upper bears the upper rate. The income tax is the sum of the two products, rounded. Do not round either before adding.
    steps:
      middle_part: max(0, min(taxable_pay, row.upper) - row.free)
      upper_part: max(0, taxable_pay - row.upper)
      income_tax: round(row.middle_rate * middle_part + row.upper_rate * upper_part, 2)
  P5:
    text: Net pay is gross pay less the contribution, the allowed deduction and the income tax.
    steps:
      net_pay: taxable_pay - income_tax
  P6:
    text: >
      There is a difference when the case has a contract whose gross pay is not the payroll record's, even by one cent. An
      amendment resolves it only if it is approved, is effective in the payroll month or earlier, and has exactly the record's
      gross pay. Where there is no difference, an amendment plays no part.
    steps:
      difference: contract is not None and contract.gross_pay != payroll.gross_pay
      resolved: >
        amendment is not None and amendment.approved and amendment.effective_month <= pay_month
        and amendment.gross_pay == payroll.gross_pay
  P7:
    text: >
      A payslip needs the payroll record's gross pay and its payroll month, and no other document can supply either. It needs a
      row that covers that month. A difference that no amendment resolves is a conflict.
    blockers:
      MISSING_GROSS_PAY: payroll.gross_pay is None
      MISSING_PAYROLL_MONTH: pay_month is None
      NO_APPLICABLE_REFERENCE: pay_month < month("2026-01") or pay_month > month("2026-12")
      CONFLICTING_GROSS_PAY: difference and not resolved

answer:
  gross_pay: money
  employee_contribution: money
  allowed_deduction: money
  taxable_pay: money
  income_tax: money
  net_pay: money

# Your own scenarios join the derived ones.
scenarios:
  idle-amendment:
    title: An amendment that has no difference to resolve
    where: [amendment is not None, not difference, not resolved]
  tempting-contract:
    title: The record has no gross pay, and the contract has one
    where: contract is not None
    expect: MISSING_GROSS_PAY
    twin: payroll.gross_pay
  tempting-amendment:
    title: The record has no month, and the amendment has one
    where: amendment is not None
    expect: MISSING_PAYROLL_MONTH
    twin: payroll.payroll_month

examples:
  - references:
      first-half: {rate: 0.05, cap: 4000, free: 1000, upper: 3000, middle_rate: 0.10, upper_rate: 0.20}
    documents:
      payroll: {gross_pay: 5000, payroll_month: 2026-06, allowed_deduction: 300}
    expect: {employee_contribution: 200, taxable_pay: 4500, income_tax: 500, net_pay: 4000}
  - documents:
      payroll: {gross_pay: 5000, payroll_month: 2026-06}
      contract: {gross_pay: 4800}
      amendment: {gross_pay: 5000, effective_month: 2026-07, approved: true}
    expect: CONFLICTING_GROSS_PAY
