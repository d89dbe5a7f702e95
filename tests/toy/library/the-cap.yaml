title: The cap alone
rulebook: library
ask: cap
expect: retrieve
