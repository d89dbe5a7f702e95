title: Calculation, very large pay
given:
  # From 262144.00 up, a 32-bit float has lost the cents.
  gross_pay: [20000 .. 262143.99, 262144.01 .. 9999999.99]
expect: calculate
exposes: [ignore-cap, ignore-upper-rate]
