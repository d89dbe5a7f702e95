title: Late news of an earlier month
rulebook: annual
levels: 2
weight: 8
expect: calculate
cases:
  backdated:
    given: {mechanisms: back_pay}
    exposes: [no-back-pay]
  overpaid:
    given: {mechanisms: recovery}
    exposes: [unlimited-recovery]
  new-timesheet:
    given: {mechanisms: replaced_timesheet}
    exposes: [first-timesheet]
  corrected:
    given: {mechanisms: correction}
    exposes: [ignore-correction]
