title: Limits that bind together
rulebook: annual
levels: 3
weight: 5
expect: calculate
cases:
  ceiling:
    given: {mechanisms: [ceiling, leave]}
    exposes: [ignore-ceiling, ignore-leave]
  caps:
    given: {mechanisms: [year_cap, dues_cap]}
    exposes: [ignore-year-caps, ignore-dues-cap, ignore-election]
  budget:
    given: {mechanisms: [budget, new_election]}
    exposes: [ignore-budget, reverse-deduction-order, first-election]
  taper:
    given: {mechanisms: [taper, bonus, deductions]}
    exposes: [ignore-taper, ignore-bonus, wrong-bonus-contribution, dues-lower-tax]
  refund:
    given: {mechanisms: [refund, joining]}
    exposes: [wrong-refund, wrong-row, month-alone-tax, ignore-start-date, count-from-january]
