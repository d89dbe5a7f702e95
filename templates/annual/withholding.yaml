title: Deductions, tax and court orders
rulebook: annual
levels: 1
weight: 4
expect: calculate
cases:
  dues-cap:
    given: {mechanisms: dues_cap}
    exposes: [ignore-election, ignore-dues-cap, dues-lower-tax]
  budget:
    given: {mechanisms: budget}
    exposes: [ignore-budget, reverse-deduction-order]
  taper:
    given: {mechanisms: taper}
    exposes: [ignore-taper]
  floor:
    given: {mechanisms: floor}
    exposes: [ignore-orders, ignore-floor]
