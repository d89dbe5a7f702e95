title: Traps, future amendment
given:
  gross_pay: 1500 .. 9000
  contract_gross_pay: [gross_pay - 600 .. gross_pay - 0.01, gross_pay + 0.01 .. gross_pay + 600]
expect: CONFLICTING_GROSS_PAY
exposes: [accept-future]
twin: {given: {amendment.effective_month: payroll_month}, expect: calculate, exposes: [refuse-same-month]}
cases:
  next-month: {given: {amendment.effective_month: payroll_month + 1}}
  later: {given: {amendment.effective_month: payroll_month + 2 .. payroll_month + 6}}
  # Its month number is not above the payroll month's: only the year shows that it is still to come.
  next-year:
    given: {amendment.effective_month: 2027-01 .. payroll_month + 12}
    twin: {given: {amendment.effective_month: amendment.effective_month - 12}, expect: calculate}
