title: Traps, conflicting contract
expect: CONFLICTING_GROSS_PAY
exposes: [ignore-contract]
twin: {given: {contract_gross_pay: gross_pay}, expect: calculate}
cases:
  one-cent:
    given:
      contract_gross_pay: [gross_pay - 0.01, gross_pay + 0.01]
  round-sum:
    given:
      contract_gross_pay: [gross_pay - 100, gross_pay - 1, gross_pay + 1, gross_pay + 100]
  higher: {given: {contract_gross_pay: gross_pay + 0.02 .. gross_pay + 500}}
  lower: {given: {contract_gross_pay: gross_pay - 500 .. gross_pay - 0.02}}
