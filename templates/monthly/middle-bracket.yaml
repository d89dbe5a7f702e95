title: Calculation, middle bracket
given:
  # The months on either side of a row's ends are the likeliest to be misplaced.
  payroll_month: [2026-01, 2026-06, 2026-07, 2026-12]
solve: {taxable_pay: row.free + 1 .. row.upper - 1}
expect: calculate
exposes: [flat-tax, tax-on-gross, wrong-row]
