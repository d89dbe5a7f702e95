title: Mine, gross pay near the cap
expect: calculate
given:
  gross_pay: row.cap + 0.01 .. row.cap + 50
twin:
  given: {gross_pay: absent}
  expect: MISSING_GROSS_PAY
