title: Who could sign
rulebook: annual
levels: 4 .. 10
weight: 5
expect: calculate
cases:
  over-the-limit:
    given: {mechanisms: [signing_limit, wrong_subject]}
    exposes: [ignore-authority, ignore-subject]
  second-hand:
    given: {mechanisms: [sub_delegation, proposal]}
    exposes: [ignore-delegator-limit, accept-proposal]
  out-of-period:
    given: {mechanisms: [lapsed_delegation, early_signature]}
    exposes: [authority-when-received, ignore-first-day]
  changed:
    given: {mechanisms: [changed_delegation, outsider_withdrawal]}
    exposes: [authority-in-hindsight, anyone-ends-delegations]
  wrong-hand:
    given: {mechanisms: [idle_revocation, second_thoughts]}
    exposes: [anyone-revokes, author-may-revoke]
