title: Letters that change the past
rulebook: annual
levels: 3
weight: 5
expect: calculate
cases:
  restored:
    given: {mechanisms: [restoration, late_letter]}
    exposes: [revocation-is-final, known-when-signed, ignore-cut-off]
  overtaken:
    given: {mechanisms: [overtaken_amendment, correction]}
    exposes: [latest-signed-governs, ignore-correction, contract-salary, month-end-salary]
  paid-before:
    given: {mechanisms: [settled_back_pay, back_pay]}
    exposes: [repeat-back-pay, no-back-pay]
  overpaid-leaver:
    given: {mechanisms: [recovery, leaving, revocation]}
    exposes: [unlimited-recovery, ignore-leaving, ignore-revocation, wrong-day-count]
  new-timesheet:
    given: {mechanisms: [replaced_timesheet, overtime]}
    exposes: [first-timesheet, ignore-overtime, weekday-rate-at-weekend, unrounded-hourly-rate, wrong-rounding]
