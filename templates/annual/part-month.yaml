title: Part of a month
rulebook: annual
levels: 1
weight: 3
expect: calculate
cases:
  joiner:
    given: {mechanisms: joining}
    exposes: [ignore-start-date, wrong-day-count]
  leaver:
    given: {mechanisms: leaving}
    exposes: [ignore-leaving, wrong-row]
  unpaid-leave:
    given: {mechanisms: leave}
    exposes: [ignore-leave]
