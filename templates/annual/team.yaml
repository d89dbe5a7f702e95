title: A team's pay
rulebook: annual
levels: 5 .. 10
weight: 3
expect: calculate
cases:
  similar-names:
    given: {mechanisms: namesake}
    exposes: [merge-namesakes]
  shared-pool:
    given: {mechanisms: [pool, rival_corrections]}
    exposes: [equal-pool-shares, first-correction]
  net-to-gross:
    given: {mechanisms: [net_bonus, order]}
    exposes: [net-bonus-as-gross]
