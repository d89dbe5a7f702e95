title: Blockers in the history
rulebook: annual
levels: 2
weight: 6
exposes: [ignore-blockers]
cases:
  lost-timesheet:
    given: {defect: lost_timesheet, mechanisms: recovery}
    expect: MISSING_TIMESHEET
    twin: {given: {blocks: false}, expect: calculate, exposes: [need-every-timesheet]}
  wrong-total:
    given: {defect: wrong_total, mechanisms: correction}
    expect: YTD_MISMATCH
    twin: {given: {blocks: false}, expect: calculate, exposes: [check-net-total]}
  two-blockers:
    given: {defect: missing_payslip, second_defect: tied_figures, mechanisms: ceiling}
    expect: MISSING_PAYSLIP
    exposes: [ignore-blockers, last-blocker]
    twin: {given: {blocks: false}, expect: CONFLICTING_AMENDMENTS}
