title: Traps, missing month
expect: MISSING_PAYROLL_MONTH
twin: {given: {payroll_month: any}, expect: calculate}
cases:
  absent: {given: {payroll_month: absent}}
  "null": {given: {payroll_month: null}}
  tempting-raise:
    given:
      payroll_month: [absent, null]
      gross_pay: 1500 .. 9000
      contract_gross_pay: gross_pay - 600 .. gross_pay - 10
      amendment.effective_month: 2026-01 .. payroll_month
    exposes: [month-from-amendment]
  tempting-draft:
    given:
      payroll_month: [absent, null]
      amendment.gross_pay: gross_pay + 10 .. gross_pay + 600
      amendment.effective_month: 2026-01 .. 2026-12
      amendment.approved: false
    exposes: [month-from-amendment]
