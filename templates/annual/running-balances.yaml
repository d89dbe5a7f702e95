title: Balances carried from run to run
rulebook: annual
levels: 4
weight: 3
expect: calculate
cases:
  overpayment:
    given: {mechanisms: [recovery, settled_back_pay]}
    exposes: [unlimited-recovery, repeat-back-pay]
  debt:
    given: {mechanisms: [order_balance, direct_payment]}
    exposes: [ignore-balance, ignore-receipt]
  year-to-date:
    given: {mechanisms: [ceiling, refund]}
    exposes: [ignore-ceiling, wrong-refund]
