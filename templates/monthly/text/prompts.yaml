payslip: >-
  Work out this employee's payslip under the rulebook, or ask for clarification if the rulebook calls for it.
  Reply with the JSON object only.
retrieval: >-
  Under the rulebook, which {field} applies to the payroll month of this employee's record?
  Reply with the JSON object only.
