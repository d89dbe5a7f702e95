title: Retrieval, contribution rate
weight: 3
ask: contribution_rate
expect: retrieve
exposes: [wrong-row]
