title: Calculation, zero bracket
solve: {taxable_pay: 100 .. row.free - 1}
expect: calculate
exposes: [wrong-row]
