"""A5 to A9: salary, base pay, overtime, bonuses and back pay.

A day of January pays 80 on a salary of 2480, 100 on 3100, 120 on 3720 and 150 on 4650.
"""

from tests.annual.folders import ANA, BEN, Folder
from tests.annual.mistakes.examples import example, leave, leaving, timesheet


@example("contract-salary", base_pay=("3480.00", "3100.00"))  # 10 x 100 + 20 x 120 + 80
@example("month-end-salary", base_pay=("3480.00", "2480.00"))
def a_raise_and_then_a_cut_on_the_last_day():
    folder = Folder()
    folder.salary("01-02", start="2026-01-11", monthly_salary="3720.00")
    folder.salary("01-03", start="2026-01-31", monthly_salary="2480.00")
    return folder


# 10 x 100 + 10 x 120 + 11 x 150; 10 x 100 + 21 x 120
@example("latest-signed-governs", base_pay=("3850.00", "3520.00"))
def the_later_signed_starts_earlier():
    folder = Folder()
    folder.salary("01-02", start="2026-01-21", monthly_salary="4650.00")
    folder.salary("01-05", start="2026-01-11", monthly_salary="3720.00")
    return folder


def rise_after_a_raise(**rise):
    folder = Folder()
    folder.salary("01-02", start="2026-01-01", monthly_salary="3720.00")
    folder.salary("01-03", start="2026-01-17", **rise)
    return folder


@example("rise-on-contract", base_pay=("3870.00", "3570.00"))  # 16 x 120, then 15 x 130 or 15 x 110
def a_rise_by_a_sum():
    return rise_after_a_raise(rise_amount="310.00")


@example("rise-on-contract", base_pay=("4620.00", "4170.00"))  # 16 x 120, then 15 x 180 or 15 x 150
def a_rise_by_a_rate():
    return rise_after_a_raise(rise_rate="0.50")


# The 5th to the 14th are unpaid either way. From Monday the 19th: 8 x 100 + 13 x 120.
# From Monday the 12th: 4 x 100 + 17 x 120.
@example("stale-start", base_pay=("2360.00", "2440.00"))
def a_start_after_a_corrected_leave():
    folder = Folder()
    named = leave(folder, "01-05", "01-09")
    folder.salary("01-03", start_after_leave=named, monthly_salary="3720.00")
    folder.letter("correction", "01-04", target=named, last_day="2026-01-14")
    return folder


@example("stale-start", base_pay=("3320.00", "3520.00"))  # 20 x 100 + 11 x 120; 10 x 100 + 21 x 120
def a_start_with_a_corrected_amendment():
    folder = Folder()
    named = folder.salary("01-02", employee=BEN, start="2026-01-11", monthly_salary="5000.00")
    folder.salary("01-03", start_with=named, monthly_salary="3720.00")
    folder.letter("correction", "01-04", target=named, start="2026-01-21")
    return folder


def linked_to_ben(**link):
    """Ben earns 5000 in January and 6000 in February."""
    folder = Folder(months=(1, 2))
    folder.salary("01-02", employee=BEN, start="2026-01-01", monthly_salary="5000.00")
    folder.salary("01-03", start="2026-01-01", **link)
    folder.salary("01-04", employee=BEN, start="2026-02-01", monthly_salary="6000.00")
    return folder


@example("freeze-peg", base_pay=("4500.00 5400.00", "4500.00 4500.00"))  # 90% of 5000, and of 6000
def a_peg():
    return linked_to_ben(pegged_to=BEN, peg_rate="0.90")


@example("follow-match", base_pay=("5000.00 5000.00", "5000.00 6000.00"))
def a_match():
    return linked_to_ben(same_as=BEN)


def joiner(day_count):
    """From Monday the 12th: 20 of 31 days, 15 of 22 from Monday to Friday, 18 of 27 with Saturdays."""
    return Folder(policy={"day_count": day_count}, start_date="2026-01-12")


@example("ignore-start-date", base_pay=("2000.00", "3100.00"))
@example("wrong-day-count", base_pay=("2000.00", "2113.64"))  # 3100 x 20/31; 3100 x 15/22
def a_joiner_by_calendar_days():
    return joiner("calendar")


@example("wrong-day-count", base_pay=("2113.64", "2000.00"))
def a_joiner_by_weekdays():
    return joiner("mon_fri")


@example("wrong-day-count", base_pay=("2066.67", "2000.00"))  # 3100 x 18/27
def a_joiner_by_six_day_weeks():
    return joiner("mon_sat")


@example("ignore-leaving", base_pay=("2100.00", "3100.00"))  # 21 days; 31
def a_leaver():
    folder = Folder()
    leaving(folder, "01-21")
    return folder


@example("ignore-leave", base_pay=("1900.00", "2100.00"))  # 21 days less 2; 21
def a_leaver_with_unpaid_leave():
    folder = a_leaver()
    leave(folder, "01-05", "01-06")
    return folder


@example("ignore-overtime", overtime=("270.00", "0.00"))  # 1 x 20 x 1.5 + 6 x 20 x 2
@example("weekday-rate-at-weekend", overtime=("270.00", "210.00"))  # 7 x 20 x 1.5
def hours_on_friday_saturday_and_sunday():
    folder = Folder(monthly_hours="155.00")  # 20 an hour
    timesheet(folder, "01-20", {9: 1, 10: 2, 11: 4})
    return folder


@example("unrounded-hourly-rate", overtime=("290.70", "290.63"))  # 10 x 19.38 x 1.5; 10 x 19.375 x 1.5
def an_hourly_rate_with_half_a_cent():
    folder = Folder(monthly_hours="160.00")
    timesheet(folder, "01-20", {9: 10})
    return folder


@example("first-timesheet", overtime=("120.00", "30.00"))  # 4 x 20 x 1.5; 1 x 20 x 1.5
def a_timesheet_replaced_twice():
    folder = Folder(monthly_hours="155.00")
    for signed, hours in (("01-21", 2), ("01-22", 4), ("01-20", 1)):
        timesheet(folder, signed, {9: hours})
    return folder


# Ana has 5 of the 15 paid days, so 200 and 20 from the pools. Halves are 300 and 30.
@example("ignore-bonus", bonus=("1220.00", "220.00"))
@example("equal-pool-shares", bonus=("1220.00", "1330.00"), base_pay=("2600.00", "2600.00"))
def a_bonus_and_two_pools():
    folder = Folder()
    folder.bonus("01-12", "1000.00")
    leave(folder, "01-01", "01-05")
    period = {"month": "2026-01", "first_day": "2026-01-01", "last_day": "2026-01-10"}
    folder.letter("bonus_pool", "01-12", members=[ANA, BEN], amount="600.00", **period)
    folder.letter("bonus_pool", "01-12", members=[BEN, ANA], amount="60.00", **period)
    return folder


@example("no-back-pay", back_pay=("0.00 200.00 0.00", "0.00 0.00 0.00"))
@example("repeat-back-pay", back_pay=("0.00 200.00 0.00", "0.00 200.00 200.00"))
def januarys_bonus_comes_in_february():
    folder = Folder(months=(1, 2, 3))
    folder.bonus("01-20", "200.00", received="02-01")
    return folder


# 10% of 3100 comes back in each month, which leaves 1000 - 620. Forgetting February's leaves 1000 - 310.
@example(
    "no-back-pay",
    back_pay=("0.00 -310.00 -310.00", "0.00 0.00 0.00"),
    overpayment=("380.00", "0.00"),
    bonus=("1000.00 0.00 0.00", "1000.00 0.00 0.00"),
)
@example("repeat-back-pay", overpayment=("380.00", "690.00"))
@example("unlimited-recovery", back_pay=("0.00 -310.00 -310.00", "0.00 -1000.00 0.00"))
def januarys_bonus_is_revoked_in_february():
    folder = Folder(months=(1, 2, 3))
    folder.letter("revocation", "02-01", target=folder.bonus("01-05", "1000.00"))
    return folder
