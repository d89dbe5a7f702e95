title: Calculation, deduction of zero
given: {allowed_deduction: 0.00}
expect: calculate
exposes: [deduction-is-cap]
