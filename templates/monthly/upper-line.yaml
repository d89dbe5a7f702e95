title: Calculation, at the upper line
weight: 1
expect: calculate
exposes: [tax-on-gross, flat-tax]
cases:
  exact: {solve: {taxable_pay: row.upper}}
  over: {solve: {taxable_pay: row.upper + 0.01 .. row.upper + 0.10}}
  under: {solve: {taxable_pay: row.upper - 0.02 .. row.upper - 0.01}}
