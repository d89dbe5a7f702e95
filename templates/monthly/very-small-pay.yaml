title: Calculation, very small pay
weight: 1
expect: calculate
cases:
  pennies:
    given:
      allowed_deduction: [absent, 0.00]
      gross_pay: [0.01 .. 0.99, 1 .. 50]
  # Zero is a gross pay, not a missing one.
  zero: {given: {allowed_deduction: absent, gross_pay: 0.00}}
  nothing-left:
    given: {allowed_deduction: any}
    solve: {taxable_pay: 0.00}
    exposes: [deduction-not-withheld]
