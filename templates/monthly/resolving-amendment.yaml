title: Calculation, resolving amendment
given:
  gross_pay: 1500 .. 9000
  amendment.gross_pay: gross_pay
  amendment.approved: true
expect: calculate
exposes: [ignore-contract, pay-contract-amount]
cases:
  raise-this-month:
    given:
      contract_gross_pay: &raise gross_pay - 600 .. gross_pay - 0.01
      amendment.effective_month: payroll_month
    exposes: [ignore-contract, pay-contract-amount, refuse-same-month]
  cut-this-month:
    given:
      contract_gross_pay: &cut gross_pay + 0.01 .. gross_pay + 600
      amendment.effective_month: payroll_month
    exposes: [ignore-contract, pay-contract-amount, refuse-same-month]
  raise-earlier:
    given:
      payroll_month: 2026-02 .. 2026-12
      contract_gross_pay: *raise
      amendment.effective_month: 2026-01 .. payroll_month - 1
  cut-earlier:
    given:
      payroll_month: 2026-02 .. 2026-12
      contract_gross_pay: *cut
      amendment.effective_month: 2026-01 .. payroll_month - 1
  raise-last-year:
    given: {contract_gross_pay: *raise, amendment.effective_month: 2025-01 .. 2025-12}
  cut-last-year:
    given: {contract_gross_pay: *cut, amendment.effective_month: 2025-01 .. 2025-12}
