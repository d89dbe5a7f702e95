title: Traps, two blockers at once
exposes: [last-blocker]
# Each twin lifts the first blocker, which leaves the second.
cases:
  gross-and-month:
    given:
      payroll_month: [absent, null]
      gross_pay: [absent, null]
    expect: MISSING_GROSS_PAY
    twin: {given: {gross_pay: any}, expect: MISSING_PAYROLL_MONTH}
  gross-and-row:
    given:
      payroll_month: &uncovered [2025-01 .. 2025-12, 2027-01 .. 2027-12]
      gross_pay: [absent, null]
    expect: MISSING_GROSS_PAY
    twin: {given: {gross_pay: any}, expect: NO_APPLICABLE_REFERENCE}
  month-and-conflict:
    given:
      payroll_month: [absent, null]
      contract_gross_pay: &differing [gross_pay - 400 .. gross_pay - 0.01, gross_pay + 0.01 .. gross_pay + 400]
    expect: MISSING_PAYROLL_MONTH
    twin: {given: {payroll_month: any}, expect: CONFLICTING_GROSS_PAY}
  row-and-conflict:
    given: {payroll_month: *uncovered, contract_gross_pay: *differing, amendment.approved: false}
    expect: NO_APPLICABLE_REFERENCE
    twin: {given: {payroll_month: 2026-01 .. 2026-12}, expect: CONFLICTING_GROSS_PAY}
