title: Calculation, matching contract
weight: 2
given: {contract_gross_pay: gross_pay}
expect: calculate
