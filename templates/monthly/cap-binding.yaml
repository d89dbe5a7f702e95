title: Calculation, contribution cap binding
weight: 2
given: {gross_pay: above row.cap + 10}
expect: calculate
exposes: [ignore-cap]
