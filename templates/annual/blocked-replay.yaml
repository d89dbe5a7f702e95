title: Blockers in a replay
rulebook: annual
levels: 4 .. 10
weight: 8
exposes: [ignore-blockers]
cases:
  late-timesheet:
    given: {defect: late_timesheet}
    expect: MISSING_TIMESHEET
    twin: {given: {blocks: false}, expect: calculate, exposes: [cut-off-day-excluded]}
  tied-amendments:
    given: {defect: tied_amendments}
    expect: CONFLICTING_AMENDMENTS
    twin: {given: {blocks: false}, expect: calculate, exposes: [same-start-blocks]}
  hours-after-leaving:
    given: {defect: hours_after_leaving}
    expect: HOURS_AFTER_LEAVING
    twin: {given: {blocks: false}, expect: calculate, exposes: [last-day-excluded]}
  row-gap:
    given: {defect: row_gap}
    expect: NO_REFERENCE_ROW
    twin: {given: {blocks: false}, expect: calculate, exposes: [any-gap-blocks]}
  missing-payslip:
    given: {defect: missing_payslip}
    expect: MISSING_PAYSLIP
    twin: {given: {blocks: false}, expect: calculate}
  lost-timesheet:
    given: {defect: lost_timesheet}
    expect: MISSING_TIMESHEET
    twin: {given: {blocks: false}, expect: calculate, exposes: [need-every-timesheet]}
  wrong-total:
    given: {defect: wrong_total}
    expect: YTD_MISMATCH
    twin: {given: {blocks: false}, expect: calculate, exposes: [check-net-total]}
  replaced-hours:
    given: {defect: replaced_hours}
    expect: HOURS_AFTER_LEAVING
    twin: {given: {blocks: false}, expect: calculate, exposes: [replaced-hours-block]}
  tied-figures:
    given: {defect: tied_figures}
    expect: CONFLICTING_AMENDMENTS
    twin: {given: {blocks: false}, expect: calculate}
  overruled-tie:
    given: {defect: overruled_tie}
    expect: CONFLICTING_AMENDMENTS
    twin: {given: {blocks: false}, expect: calculate}
  future-tie:
    given: {defect: future_tie}
    expect: CONFLICTING_AMENDMENTS
    twin: {given: {blocks: false}, expect: calculate}
  colleagues-tie:
    given: {defect: colleagues_tie}
    expect: CONFLICTING_AMENDMENTS
    twin: {given: {blocks: false}, expect: calculate}
