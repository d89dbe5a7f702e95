title: Salaries that rest on others
rulebook: annual
levels: 4 .. 10
weight: 4
expect: calculate
cases:
  pegged:
    given: {mechanisms: peg}
    exposes: [freeze-peg]
  matched:
    given: {mechanisms: match}
    exposes: [follow-match]
  rise-on-rise:
    given: {mechanisms: relative_rise}
    exposes: [rise-on-contract]
  moving-start:
    given: {mechanisms: linked_start}
    exposes: [stale-start]
