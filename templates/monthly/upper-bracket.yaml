title: Calculation, upper bracket
weight: 2
expect: calculate
cases:
  just-inside:
    solve: {taxable_pay: row.upper + 1 .. row.upper + 200}
    exposes: [ignore-upper-rate, flat-tax]
  well-inside:
    solve: {taxable_pay: above row.upper + 200}
    exposes: [ignore-upper-rate, wrong-row]
