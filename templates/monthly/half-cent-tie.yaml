title: Calculation, half-cent tie
expect: calculate
cases:
  contribution:
    given: {gross_pay: 600 .. row.cap}
    solve: {employee_contribution: half-cent}
    exposes: [half-even, truncate, unrounded-contribution]
  tax:
    solve: {taxable_pay: above row.free, income_tax: half-cent}
    exposes: [half-even, truncate]
