title: Court orders
rulebook: annual
levels: 3
weight: 2
expect: calculate
cases:
  competing:
    given: {mechanisms: priority}
    exposes: [orders-by-date, ignore-floor, ignore-orders]
  paying-off:
    given: {mechanisms: [order_balance, direct_payment]}
    exposes: [ignore-balance, ignore-receipt]
