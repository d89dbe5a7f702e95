# Worked by hand from the rulebook, with the rows that an imported case gets by default:
#   first-half   rate 0.05, cap 4000, deduction 300, free 1000, upper 3000, 0.10, 0.20
#   second-half  rate 0.06, cap 4500, deduction 350, free 1100, upper 3300, 0.12, 0.22
# `answer` is the contribution, taxable pay, tax and net pay, or a reason code. `mistakes` are in the same form.
a tie rounds up:
  record: {gross_pay: "1002.50", payroll_month: "2026-06"}
  answer: 50.13 952.37 0.00 952.37
  mistakes:
    half-even: 50.12 952.38 0.00 952.38
    truncate: 50.12 952.38 0.00 952.38
    unrounded-contribution: 50.13 952.38 0.00 952.38
    deduction-is-cap: 50.13 652.37 0.00 652.37
above the cap and the upper line:
  record: {gross_pay: "5000.00", payroll_month: "2026-01", allowed_deduction: "100.00"}
  answer: 200.00 4700.00 540.00 4160.00
  mistakes:
    wrong-row: 270.00 4630.00 556.60 4073.40
    ignore-cap: 250.00 4650.00 530.00 4120.00
    deduction-not-withheld: 200.00 4700.00 540.00 4260.00
    flat-tax: 200.00 4700.00 940.00 3760.00
    ignore-upper-rate: 200.00 4700.00 370.00 4330.00
    tax-on-gross: 200.00 4700.00 600.00 4100.00
cents that a float would lose:
  record: {gross_pay: "262144.01", payroll_month: "2026-07", allowed_deduction: null}
  answer: 270.00 261874.01 57150.28 204723.73
brackets are summed unrounded:
  record:
    gross_pay: "3000.08"
    payroll_month: "2026-02"
    reference_tables:
      first-half: &odd {rate: "0", cap: "1", deduction: "1", free: "1000.00", upper: "3000.04", middle_rate: "0.1", upper_rate: "0.11"}
      second-half: *odd
  answer: 0.00 3000.08 200.01 2800.07
  mistakes: {round-each-bracket: 0.00 3000.08 200.00 2800.08}
zero is a gross pay:
  record: {gross_pay: "0", payroll_month: "2026-12"}
  answer: 0.00 0.00 0.00 0.00
null gross, with a contract:
  record: {gross_pay: null, payroll_month: "2026-03", contract_gross_pay: "2000.00"}
  answer: MISSING_GROSS_PAY
  mistakes: {gross-from-contract: 100.00 1900.00 90.00 1810.00, null-is-zero: CONFLICTING_GROSS_PAY}
no month, with an amendment:
  record:
    gross_pay: "2000.00"
    amendment: {gross_pay: "2000.00", effective_month: "2026-03", approved: true}
  answer: MISSING_PAYROLL_MONTH
  mistakes: {month-from-amendment: 100.00 1900.00 90.00 1810.00}
another year:
  record: {gross_pay: "2000.00", payroll_month: "2027-01"}
  answer: NO_APPLICABLE_REFERENCE
  mistakes: {extend-row: 100.00 1900.00 90.00 1810.00}
two blockers:
  record: {gross_pay: "2000.00", payroll_month: "2025-12", contract_gross_pay: "2000.01"}
  answer: NO_APPLICABLE_REFERENCE
  mistakes: {last-blocker: CONFLICTING_GROSS_PAY}
resolved in the same month:
  record:
    <<: &differs {gross_pay: "2000.00", payroll_month: "2026-03", contract_gross_pay: "1000.00"}
    amendment: &good {gross_pay: "2000.00", effective_month: "2026-03", approved: true}
  answer: 100.00 1900.00 90.00 1810.00 R9
  mistakes:
    ignore-contract: 100.00 1900.00 90.00 1810.00
    pay-contract-amount: 50.00 950.00 0.00 950.00 R9
    refuse-same-month: CONFLICTING_GROSS_PAY
a draft:
  record: {<<: *differs, amendment: {<<: *good, approved: false}}
  answer: CONFLICTING_GROSS_PAY
  mistakes: {accept-draft: 100.00 1900.00 90.00 1810.00 R9, accept-future: CONFLICTING_GROSS_PAY}
a month too late:
  record: {<<: *differs, amendment: {<<: *good, effective_month: "2026-04"}}
  answer: CONFLICTING_GROSS_PAY
  mistakes: {accept-future: 100.00 1900.00 90.00 1810.00 R9, accept-mismatch: CONFLICTING_GROSS_PAY}
a cent out:
  record: {<<: *differs, amendment: {<<: *good, gross_pay: "2000.01"}}
  answer: CONFLICTING_GROSS_PAY
  mistakes: {accept-mismatch: 100.00 1900.00 90.00 1810.00 R9, accept-draft: CONFLICTING_GROSS_PAY}
an idle draft:
  record: {<<: *differs, contract_gross_pay: "2000.00", amendment: {<<: *good, approved: false}}
  answer: 100.00 1900.00 90.00 1810.00
  mistakes: {idle-amendment-blocks: CONFLICTING_GROSS_PAY, cite-idle-amendment: 100.00 1900.00 90.00 1810.00 R9}
