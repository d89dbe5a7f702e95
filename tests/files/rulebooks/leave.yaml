title: Annual leave
request: Decide this leave request under the rulebook.
preamble: The leave year is the calendar year 2026. Every period includes its first and last day.

references:
  grades:
    rows: [staff, senior, manager]
    fields:
      base_days: integer 20 .. 28
      max_service_days: integer 2 .. 5

documents:
  employee:
    fields:
      grade: one of staff, senior, manager
      start_date: optional date 2008-01-01 .. 2026-08-31
      days_per_week: integer 2 .. 5
      unused_last_year: optional number 0 .. 9 step 0.5
  absence:
    count: 0 .. 5
    fields:
      type: one of annual, sick, unpaid
      first_day: date 2026-01-02 .. 2026-12-10
      last_day: date first_day .. first_day + 13
      cancelled: boolean
  request:
    fields:
      first_day: date 2026-01-12 .. 2026-12-10
      last_day: date first_day .. first_day + 18
      submitted: date first_day - 45 .. first_day - 1

require:
  - all(a.first_day >= employee.start_date for a in absence)
  - request.submitted >= employee.start_date
  - all(len([b for b in absence if a.first_day <= b.last_day and b.first_day <= a.last_day]) == 1 for a in absence)
  - days_requested > 0

clauses:
  L1:
    text: >
      Full-time entitlement is the grade's base days, plus one day for every three years of service completed on
      1 January 2026, up to the grade's max_service_days. A year is completed on the anniversary of the start date.
    steps:
      grade: grades[employee.grade]
      year_start: date("2026-01-01")
      service_years: max(0, 2026 - employee.start_date.year - (0 if employee.start_date.month == 1 and employee.start_date.day == 1 else 1))
      full_time_days: grade.base_days + min(service_years // 3, grade.max_service_days)
  L2:
    text: >
      Multiply that by days_per_week over 5. Someone who starts during 2026 gets a twelfth of the result for each full
      calendar month employed in 2026. Round up to a half day, once, at the end. This is the entitlement.
    steps:
      months_employed: 12 if employee.start_date <= year_start else 12 - employee.start_date.month + (employee.start_date.day == 1)
      entitlement: ceil(full_time_days * employee.days_per_week / 5 * months_employed / 12 * 2) / 2
    mistakes:
      nearest-half-day:
        summary: Rounds to the nearest half day instead of up
        steps:
          entitlement: round(full_time_days * employee.days_per_week / 5 * months_employed / 12 * 2) / 2
  L3:
    text: >
      An employee works the first days_per_week days of each week, from Monday. Leave is counted in those days, less the
      public holidays of 1 January, 3 April, 6 April, 4 May, 25 May, 31 August, 25 December and 28 December. The days taken
      are those of annual absences that are not cancelled, whether before or after the request.
    steps:
      holidays: '[date("2026-01-01"), date("2026-04-03"), date("2026-04-06"), date("2026-05-04"), date("2026-05-25"), date("2026-08-31"), date("2026-12-25"), date("2026-12-28")]'
      requested_dates: '[d for d in [request.first_day + i for i in range(request.last_day - request.first_day + 1)] if weekday(d) < employee.days_per_week and d not in holidays]'
      days_requested: len(requested_dates)
      booked: '[a for a in absence if a.type == "annual" and not a.cancelled]'
      booked_days: '[len([d for d in [a.first_day + i for i in range(a.last_day - a.first_day + 1)] if weekday(d) < employee.days_per_week and d not in holidays]) for a in booked]'
      early_taken: sum(len([d for d in [a.first_day + i for i in range(a.last_day - a.first_day + 1)] if weekday(d) < employee.days_per_week and d not in holidays and d <= expiry]) for a in booked)
      days_taken: sum(booked_days)
  L4:
    text: >
      Up to 5 unused days carry over, for those who started before 2026. They cover only days taken or requested on or
      before 31 March, and the rest lapse. The days available are the entitlement and the carried days so used, less the days taken.
    steps:
      expiry: date("2026-03-31")
      carried: min(employee.unused_last_year, 5) if employee.start_date < year_start else 0
      early_days: early_taken + len([d for d in requested_dates if d <= expiry])
      carry_used: min(carried, early_days)
      available: entitlement + carry_used - days_taken
  L5:
    text: >
      The outcome is the first that applies: "probation" if the leave starts before the day three months after the start date;
      "short_notice" if the calendar days from submission to the first day are fewer than twice the days requested;
      "no_balance" if the days requested exceed the days available; otherwise "granted". The balance is the days
      available, less the days requested if granted.
    steps:
      outcome: >
        "probation" if request.first_day < add_months(employee.start_date, 3)
        else "short_notice" if request.first_day - request.submitted < 2 * days_requested
        else "no_balance" if days_requested > available
        else "granted"
      balance: available - days_requested if outcome == "granted" else available
  L6:
    text: >
      Ask if the start date is missing; if unused_last_year is missing for someone who started before 2026; or if the request
      shares a calendar day with an absence that is not cancelled.
    blockers:
      NO_START_DATE: employee.start_date is None
      NO_CARRY_OVER: employee.start_date < year_start and employee.unused_last_year is None
      OVERLAP: any(not a.cancelled and a.first_day <= request.last_day and request.first_day <= a.last_day for a in absence)

answer:
  entitlement: number
  days_requested: integer
  outcome: text
  balance: number

scenarios:
  across-expiry:
    title: A request that spans the day on which carry-over lapses
    where: [request.first_day <= expiry, request.last_day > expiry, carried > 0]
  last-day-of-balance:
    title: A part-timer asks for exactly the days left
    where: [employee.days_per_week < 5, days_requested == available, outcome == "granted"]

examples:
  - references:
      staff: {base_days: 25, max_service_days: 5}
    documents:
      employee: {grade: staff, start_date: 2020-01-01, days_per_week: 5, unused_last_year: 7}
      absence: [{type: annual, first_day: 2026-02-09, last_day: 2026-02-10, cancelled: false}]
      request: {first_day: 2026-03-30, last_day: 2026-04-07, submitted: 2026-03-20}
    expect: {entitlement: 27, days_requested: 5, outcome: granted, balance: 24}
  - references:
      senior: {base_days: 26, max_service_days: 3}
    documents:
      employee: {grade: senior, start_date: 2026-04-15, days_per_week: 3}
      request: {first_day: 2026-07-13, last_day: 2026-07-17, submitted: 2026-06-01}
    expect: {entitlement: 10.5, days_requested: 3, outcome: probation, balance: 10.5}
  - documents:
      employee: {grade: staff, start_date: 2025-12-31, days_per_week: 4}
      request: {first_day: 2026-07-13, last_day: 2026-07-17, submitted: 2026-06-01}
    expect: NO_CARRY_OVER
