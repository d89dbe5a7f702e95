title: Traps, uncovered month
expect: NO_APPLICABLE_REFERENCE
exposes: [extend-row]
twin: {given: {payroll_month: 2026-01 .. 2026-12}, expect: calculate}
cases:
  just-before:
    given: {payroll_month: 2025-12}
    twin: {given: {payroll_month: [2026-01, 2026-12]}, expect: calculate}
  just-after:
    given: {payroll_month: 2027-01}
    twin: {given: {payroll_month: [2026-01, 2026-12]}, expect: calculate}
  earlier: {given: {payroll_month: [2025-01 .. 2025-11, 2016-01 .. 2024-12]}}
  later: {given: {payroll_month: [2027-02 .. 2027-12, 2028-01 .. 2036-12]}}
