title: Traps, mismatched amendment
given:
  gross_pay: 1500 .. 9000
  contract_gross_pay: [gross_pay - 600 .. gross_pay - 60, gross_pay + 60 .. gross_pay + 600]
expect: CONFLICTING_GROSS_PAY
exposes: [accept-mismatch]
twin: {given: {amendment.gross_pay: gross_pay}, expect: calculate, exposes: [ignore-contract]}
cases:
  one-cent:
    given:
      amendment.gross_pay: [gross_pay - 0.01, gross_pay + 0.01]
  near:
    given:
      amendment.gross_pay: [gross_pay - 50 .. gross_pay - 0.02, gross_pay + 0.02 .. gross_pay + 50]
  same-as-contract: {given: {amendment.gross_pay: contract_gross_pay}}
