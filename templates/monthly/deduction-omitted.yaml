title: Calculation, deduction omitted
given:
  allowed_deduction: [absent, null]
expect: calculate
exposes: [deduction-is-cap]
