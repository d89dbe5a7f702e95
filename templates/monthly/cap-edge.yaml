title: Calculation, at the edge of the contribution cap
weight: 1
expect: calculate
cases:
  # A cent or two either way cannot move the rounded contribution, so this case claims nothing.
  at: {given: {gross_pay: [row.cap - 0.01, row.cap, row.cap + 0.01]}}
  just-over:
    given: {gross_pay: row.cap + 0.10 .. row.cap + 1}
    exposes: [ignore-cap]
