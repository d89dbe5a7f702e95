title: Loan eligibility
request: Decide whether this applicant is eligible, and give the reason.
references:
  products:
    rows: [personal, car]
    fields:
      min_score: integer 580 .. 700 step 10
      max_dti: number 0.30 .. 0.45
      min_months: integer 6 .. 24
documents:
  application:
    fields:
      product: one of personal, car
      applied: date 2026-01-01 .. 2026-12-31
      born: date 1950-01-01 .. 2010-12-31
      amount: money 1000 .. 30000 step 100
      term: integer 12 .. 72 step 12
      income: optional money 1200 .. 8000 step 50
      months_employed: integer 0 .. 120
  credit:
    fields:
      score: integer 500 .. 850
      debts: money 0 .. 1500 step 10
  guarantor:
    count: 0 .. 1
    fields:
      score: integer 550 .. 850
clauses:
  L1:
    text: Use the product's row. The applicant must be 18 on the day of applying, else the reason is "age".
    steps:
      row: products[application.product]
      adult: add_months(application.born, 216) <= application.applied
  L2:
    text: The score must be at least min_score, or there must be a guarantor scoring 720 or more, else "credit".
    steps:
      credit_ok: credit.score >= row.min_score or (guarantor is not None and guarantor.score >= 720)
  L3:
    text: Monthly debts plus amount over term may be at most max_dti of monthly income, else "debt". Employment must be at least min_months, else "employment".
    steps:
      dti: (credit.debts + application.amount / application.term) / application.income
      debt_ok: dti <= row.max_dti
      job_ok: application.months_employed >= row.min_months
  L4:
    text: The reason is the first failure in the order age, credit, debt, employment, or "ok". Only "ok" is eligible.
    steps:
      reason: '"age" if not adult else "credit" if not credit_ok else "debt" if not debt_ok else "employment" if not job_ok else "ok"'
      eligible: reason == "ok"
  L5:
    text: Without an income, always ask.
    blockers:
      NO_INCOME: application.income is None
answer:
  eligible: boolean
  reason: text
examples:
  - references:
      car: {min_score: 650, max_dti: 0.35, min_months: 12}
    documents:
      application: {product: car, applied: 2026-05-01, born: 2008-05-01, amount: 12000, term: 24, income: 2000, months_employed: 11}
      credit: {score: 600, debts: 200}
      guarantor: {score: 720}
    expect: {eligible: false, reason: employment}
