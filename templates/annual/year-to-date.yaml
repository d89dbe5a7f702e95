title: What the year so far decides
rulebook: annual
levels: 2
weight: 6
expect: calculate
cases:
  ceiling:
    given: {mechanisms: ceiling}
    exposes: [ignore-ceiling]
  year-cap:
    given: {mechanisms: year_cap}
    exposes: [ignore-year-caps]
  refund:
    given: {mechanisms: refund}
    exposes: [wrong-refund, month-alone-tax]
  new-election:
    given: {mechanisms: new_election}
    exposes: [first-election]
  last-instalment:
    given: {mechanisms: order_balance}
    exposes: [ignore-balance]
  joined-this-year:
    given: {mechanisms: joining}
    exposes: [count-from-january]
