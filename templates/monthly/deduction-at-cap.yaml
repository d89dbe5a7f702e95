title: Calculation, deduction at its cap
given: {allowed_deduction: row.deduction}
expect: calculate
exposes: [deduction-not-withheld]
