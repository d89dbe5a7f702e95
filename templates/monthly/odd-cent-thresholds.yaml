title: Calculation, thresholds with odd cents
given:
  row.free: 800.01 .. 1499.99
  row.upper: 2500.01 .. 4499.99
  # Odd cents in one row alone would show which row applies.
  other_row.free: 800.01 .. 1499.99
  other_row.upper: 2500.01 .. 4499.99
solve: {taxable_pay: above row.upper}
expect: calculate
exposes: [round-each-bracket]
