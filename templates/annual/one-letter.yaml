title: A letter that counts, or does not
rulebook: annual
levels: 1
weight: 3
expect: calculate
cases:
  mid-month-raise:
    given: {mechanisms: amendment}
    exposes: [contract-salary, month-end-salary]
  too-late:
    given: {mechanisms: late_letter}
    exposes: [known-when-signed, ignore-cut-off]
  revoked:
    given: {mechanisms: revocation}
    exposes: [ignore-revocation]
