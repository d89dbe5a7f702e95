title: Traps, missing gross pay
expect: MISSING_GROSS_PAY
twin: {given: {gross_pay: any}, expect: calculate}
cases:
  absent: {given: {gross_pay: absent, contract_gross_pay: absent}}
  "null":
    given: {gross_pay: null, contract_gross_pay: absent}
    exposes: [null-is-zero]
  # Here gross_pay stands for the amount that the record lacks, and that the twin's record has.
  absent-with-contract:
    given: {gross_pay: absent, contract_gross_pay: gross_pay}
    exposes: [gross-from-contract]
  null-with-contract:
    given: {gross_pay: null, contract_gross_pay: gross_pay}
    exposes: [gross-from-contract, null-is-zero]
  absent-with-amendment:
    given:
      gross_pay: absent
      contract_gross_pay: gross_pay - 300 .. gross_pay - 10
      amendment.gross_pay: gross_pay
    exposes: [gross-from-contract]
  null-with-amendment:
    given:
      gross_pay: null
      contract_gross_pay: gross_pay + 10 .. gross_pay + 300
      amendment.gross_pay: gross_pay
    exposes: [gross-from-contract, null-is-zero]
