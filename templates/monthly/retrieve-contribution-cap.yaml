title: Retrieval, contribution cap
weight: 4
ask: contribution_cap
expect: retrieve
exposes: [wrong-row]
