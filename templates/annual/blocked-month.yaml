title: Blockers in one month
rulebook: annual
levels: 1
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
