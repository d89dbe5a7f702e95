title: Retrieval, deduction cap
weight: 3
ask: deduction_cap
expect: retrieve
exposes: [wrong-row]
