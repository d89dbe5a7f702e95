title: Traps, draft amendment
weight: 6
given:
  gross_pay: 1500 .. 9000
  contract_gross_pay: [gross_pay - 600 .. gross_pay - 0.01, gross_pay + 0.01 .. gross_pay + 600]
  amendment.approved: false
expect: CONFLICTING_GROSS_PAY
exposes: [accept-draft]
twin: {given: {amendment.approved: true}, expect: calculate, exposes: [ignore-contract]}
