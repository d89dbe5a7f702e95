title: Calculation, at the tax-free line
weight: 2
expect: calculate
exposes: [tax-on-gross]
cases:
  exact:
    solve: {taxable_pay: row.free}
  over:
    solve: {taxable_pay: row.free + 0.01 .. row.free + 0.10}
    exposes: [tax-on-gross, flat-tax]
  under:
    solve: {taxable_pay: row.free - 0.02 .. row.free - 0.01}
