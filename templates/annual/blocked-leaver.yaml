title: A leaver's timesheet, mended too late
rulebook: annual
levels: 3
weight: 2
given: {defect: replaced_hours}
expect: HOURS_AFTER_LEAVING
exposes: [ignore-blockers]
twin:
  title: A leaver's timesheet, mended in time
  given: {blocks: false}
  expect: calculate
  exposes: [replaced-hours-block]
