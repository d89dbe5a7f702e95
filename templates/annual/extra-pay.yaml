title: Overtime and bonuses
rulebook: annual
levels: 1
weight: 2
expect: calculate
cases:
  overtime:
    given: {mechanisms: overtime}
    exposes: [ignore-overtime, weekday-rate-at-weekend, unrounded-hourly-rate, wrong-rounding]
  bonus:
    given: {mechanisms: bonus}
    exposes: [ignore-bonus, wrong-bonus-contribution]
