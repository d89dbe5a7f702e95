title: Calculation, idle amendment
weight: 2
given: {contract_gross_pay: gross_pay}
expect: calculate
# Any two cases in a row expose both mistakes, so every deck does.
exposes: [idle-amendment-blocks, cite-idle-amendment]
cases:
  draft:
    given: {amendment.gross_pay: &other gross_pay + 10 .. gross_pay + 600, amendment.approved: false}
  future:
    given: {amendment.gross_pay: *other, amendment.effective_month: payroll_month + 1 .. payroll_month + 6}
  other-amount:
    given: {amendment.gross_pay: *other}
  restates-the-contract:
    given: {amendment.gross_pay: gross_pay}
    exposes: [cite-idle-amendment]
