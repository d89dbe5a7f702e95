title: A late book
rulebook: library
weight: 1
expect: calculate
twin:
  given: {days: absent}
  expect: NO_DAYS
