# text/letters.yaml as sampler 1 was released with it. Stored tasks are read with it, so never edit it.

revocation:
  act:
    - "I withdraw letter {target}."
    - "Letter {target} is revoked."
    - "Please treat letter {target} as cancelled."
    - "On reflection I am revoking {target} in full."
    - "{target} should not have gone out, and I cancel it."
    - "I hereby revoke the letter filed as {target}."

correction:
  act:
    - "In letter {target}, the monthly salary should read {monthly_salary}."
    - "I correct letter {target}: the right salary is {monthly_salary} a month."
    - "There is a slip in {target}. Read its salary as {monthly_salary}."
    - "In letter {target}, the rise should read {rise_rate}."
    - "In letter {target}, the start should read {start}."
    - "I correct letter {target}: the new salary starts on {start}."
    - "The date in {target} is wrong. It takes effect on {start}."
    - "In letter {target}, the last day should read {last_day}."
    - "I correct letter {target}: the last day is {last_day}."
    - "There is a slip in {target}. Read its last day as {last_day}."
    - "In letter {target}, the amount should read {amount}."
    - "I correct letter {target}: the sum awarded is {amount}."
    - "The figure in {target} is wrong. Read it as {amount}."
    - "In letter {target}, the limit should read {limit}."
    - "I correct letter {target}: the limit is {limit}."

delegation:
  act:
    - "I authorise {holder} to sign {subject} of up to {limit}."
    - "I delegate to {holder} the power to sign {subject}, with a limit of {limit}."
    - "Under this delegation, {holder} may approve {subject} that do not exceed {limit}."
    - "Please accept the signature of {holder} on {subject}, up to and including {limit}."
  period:
    - "This holds from {first_day} until further notice."
    - "The delegation begins on {first_day} and has no end date."
    - "This holds from {first_day} to {last_day}."
    - "The delegation begins on {first_day}, and its last day is {last_day}."
    - "They may do so from {first_day} up to and including {last_day}."

amendment:
  salary:
    - "The monthly salary of {employee} is set at {monthly_salary}."
    - "I have approved a salary of {monthly_salary} a month for {employee}."
    - "Please pay {employee} a monthly salary of {monthly_salary}."
    - "Following our review, {employee} moves to {monthly_salary} a month."
    - "I am raising the salary of {employee} by {rise_rate} of the salary then in force."
    - "I have approved a rise of {rise_rate} for {employee}, on top of the salary then in force."
    - "I am raising the salary of {employee} by {rise_amount} a month."
    - "Please add {rise_amount} to the monthly salary that {employee} has at the time."
    - "I am giving {employee} the same salary as {same_as} has on the day this starts."
    - "Please move {employee} to the salary that {same_as} has when this change begins."
    - "The salary of {employee} is to be kept at {peg_rate} of that of {pegged_to}."
    - "I am pegging the salary of {employee} at {peg_rate} of the salary of {pegged_to}, day by day."
  start:
    - "This takes effect on {start}."
    - "The change applies from {start}."
    - "The first day at the new salary is {start}."
    - "This takes effect on the first Monday after the leave in letter {start_after_leave}."
    - "The change applies from the first Monday after the last day of the leave granted in {start_after_leave}."
    - "This takes effect on the same day as letter {start_with} does."
    - "The change applies from the day on which the amendment in {start_with} starts."

proposal:
  salary:
    - "I suggest that we set the monthly salary of {employee} at {monthly_salary}."
    - "Could we consider a salary of {monthly_salary} a month for {employee}?"
    - "I recommend moving {employee} to {monthly_salary} a month, if the budget allows."
  start:
    - "If it is agreed, it would take effect on {start}."
    - "The date I have in mind is {start}."

unpaid_leave:
  act:
    - "I confirm unpaid leave for {employee} from {first_day} to {last_day}."
    - "Unpaid leave is granted to {employee}, beginning on {first_day} and ending on {last_day}."
    - "Please record {employee} as on leave without pay from {first_day} up to and including {last_day}."

leaving_notice:
  act:
    - "The last day of employment of {employee} is {last_day}."
    - "I confirm that {employee} leaves us, and is employed up to and including {last_day}."

bonus:
  act:
    - "I award {employee} a bonus of {amount} for {month}."
    - "Please pay {employee} a gross bonus of {amount}, awarded for {month}."
    - "For {month}, {employee} has earned a bonus, which I set at {amount}."

net_bonus:
  act:
    - "I award {employee} a net bonus of {amount} for {month}."
    - "For {month}, {employee} is to take home an extra {amount} after all withholding, as a net bonus."

bonus_pool:
  act:
    - "I award a bonus pool of {amount} for {month}."
    - "A pool of {amount} is to be shared out as a bonus for {month}."
  members:
    - "Its members are, in this order: {members}."
    - "It goes to these people: {members}."
  period:
    - "Share it by paid days from {first_day} to {last_day}."
    - "The shares follow their paid days in the period {first_day} to {last_day}."

election:
  act:
    - "I, {employee}, elect these deductions from {first_month} on."
    - "My name is {employee}, and these are my deductions from {first_month} on."
  terms:
    - "Pension: {pension_rate}. Health: {health_amount} a month. Dues: {dues_rate}."
    - "Please take {pension_rate} for my pension, {health_amount} a month for health cover and {dues_rate} in dues."

court_order:
  act:
    - "The court orders you to recover a total of {total} from the pay of {employee}."
    - "By order of the court, a debt of {total} is to be taken from the pay of {employee}."
  terms:
    - "Take up to {rate} of disposable pay each month, beginning with {first_month}."
    - "From {first_month}, withhold at most {rate} of each month's disposable pay."
  priority:
    - "This order has priority {priority}."
    - "Its priority among orders is {priority}."

court_receipt:
  act:
    - "The court has received {amount} directly from the debtor under order {target}."
    - "A direct payment of {amount} has been credited against order {target}."

contract:
  act:
    - "We employ {name}, staff number {staff_number}, as {job_title} from {start_date}."
    - "This contract engages {name} (staff number {staff_number}) in the post of {job_title}, starting on {start_date}."
  salary:
    - "The monthly salary is {monthly_salary}."
    - "The post pays {monthly_salary} a month."
  hours:
    - "Monthly hours are {monthly_hours}, and a timesheet is kept."
    - "The employee keeps timesheets, and their monthly hours are {monthly_hours}."
