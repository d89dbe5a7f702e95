"""A2 and A10 to A14: rounding, deductions, contribution, tax, court orders and net bonuses."""

from tests.annual.folders import ANA, Folder
from tests.annual.mistakes.examples import elect, example, leave, set_rows


@example("wrong-rounding", contribution=("50.12", "50.13"))  # 5% is 50.125
def rounding_half_even():
    return Folder(policy={"rounding": "half_even"}, monthly_salary="1002.50")


@example("wrong-rounding", contribution=("50.12", "50.13"))  # 50.125, which half even would not raise
def rounding_down():
    return Folder(policy={"rounding": "down"}, monthly_salary="1002.50")


@example("wrong-rounding", contribution=("50.14", "50.13"))  # 50.135, which half even would not lower
def rounding_half_up():
    return Folder(policy={"rounding": "half_up"}, monthly_salary="1002.70")


@example("ignore-election", pension=("310.00", "0.00"), health=("100.00", "0.00"), dues=("31.00", "0.00"))
def an_election():
    folder = Folder()
    elect(folder, pension="0.10", health="100.00", dues="0.01")
    return folder


@example("first-election", pension=("155.00 310.00", "155.00 155.00"))  # 5% and 10% of 3100
def an_election_replaced_from_february():
    folder = Folder(months=(1, 2))
    elect(folder, pension="0.10", signed="01-04", first_month="2026-02")
    elect(folder, pension="0.05")
    return folder


@example("first-election", pension=("310.00", "155.00"))
def an_election_replaced_from_the_same_month():
    folder = Folder()
    elect(folder, pension="0.10", signed="01-04")
    elect(folder, pension="0.05")
    return folder


# The claims are 310, 100 and 31 a month. February has 400 - 310 and 150 - 100 left of the yearly caps.
@example(
    "ignore-year-caps",
    pension=("310.00 90.00", "310.00 310.00"),
    health=("100.00 50.00", "100.00 100.00"),
    dues=("20.00 20.00", "20.00 20.00"),
)
@example("ignore-dues-cap", dues=("20.00 20.00", "31.00 31.00"), health=("100.00 50.00", "100.00 50.00"))
def every_cap_binds():
    caps = {"pension_year_cap": "400.00", "health_year_cap": "150.00", "dues_month_cap": "20.00"}
    folder = Folder(months=(1, 2), row=caps)
    elect(folder, pension="0.10", health="100.00", dues="0.01")
    return folder


# Claims of 250, 124 and 217 share 310. Dues get 310 - 250, or 310 - 217 in the opposite order.
@example("ignore-budget", health=("250.00", "250.00"), dues=("60.00", "124.00"), pension=("0.00", "217.00"))
@example(
    "reverse-deduction-order", health=("250.00", "0.00"), dues=("60.00", "93.00"), pension=("0.00", "217.00")
)
def the_budget_runs_out():
    order = ["health", "dues", "pension"]
    folder = Folder(policy={"deduction_budget_rate": "0.10", "deduction_order": order})
    elect(folder, health="250.00", dues="0.04", pension="0.07")
    return folder


@example("ignore-ceiling", contribution=("155.00 45.00", "155.00 155.00"))  # 5% of the 900 that is left
def the_ceiling_is_reached_in_february():
    return Folder(months=(1, 2), row={"contribution_ceiling": "4000.00"})


def with_a_bonus(**choices):
    folder = Folder(**choices)
    folder.bonus("01-05", "1000.00")
    return folder


@example("wrong-bonus-contribution", contribution=("205.00", "155.00"))  # 5% of 4100; of 3100
def a_bonus_that_bears_contribution():
    return with_a_bonus(policy={"bonus_bears_contribution": True})


@example("wrong-bonus-contribution", contribution=("155.00", "205.00"))
def a_bonus_that_bears_none():
    return with_a_bonus(policy={"bonus_bears_contribution": False})


@example("wrong-row", contribution=("155.00 310.00", "310.00 155.00"))  # each run takes the other's rate
def two_rows():
    folder = Folder(months=(1, 2))
    set_rows(folder, ("2026-01", "2026-01", "0.05"), ("2026-02", "2026-12", "0.10"))
    return folder


# Dues of 310 leave 2635 to be taxed, so 10% of 1635. Net pay is 3100 - 155 - 310 - tax.
# The mistake is in the tax alone: the line `taxable_pay` is still that of A12.
@example(
    "dues-lower-tax",
    taxable_pay=("2945.00", "2945.00"),
    tax=("194.50", "163.50"),
    net_pay=("2440.50", "2471.50"),
)
def dues(months=(1,)):
    folder = Folder(months)
    elect(folder, dues="0.10")
    return folder


# Prior `taxable_pay` still holds January's dues, so only February's come off: 10% of (2945 + 2635 - 2000),
# less 163.50. Taking off the whole year's dues would give 163.50 again.
@example("dues-lower-tax", tax=("194.50 194.50", "163.50 194.50"))
def dues_in_two_months():
    return dues(months=(1, 2))


# January: 3895 is taxable, so 200 + 30% of 895. To February: 6840 - 2000 gives 400 + 30% of 840 = 652.
@example("month-alone-tax", tax=("468.50 183.50", "468.50 194.50"))
def a_usual_month_after_a_high_one():
    return with_a_bonus(months=(1, 2))


# 9500 is taxable. With n = 1: 200 + 30% of 6500. With n = 3: 600 + 30% of (9500 - 3000 - 6000).
@example("count-from-january", tax=("2150.00", "750.00"))
def a_joiner_in_march():
    return Folder(months=(3,), start_date="2026-03-01", monthly_salary="10000.00")


@example("ignore-taper", tax=("258.50", "194.50"))  # 500 over leaves an allowance of 750: 200 + 30% of 195
def pay_above_the_taper():
    return Folder(row={"taper_start": "2445.00"})


def unpaid_february(tax_refund):
    """Tax to February is 10% of (2945 - 2000), which is 100 less than January took."""
    folder = Folder(months=(1, 2), policy={"tax_refund": tax_refund})
    leave(folder, "02-01", "02-28")
    return folder


@example("wrong-refund", tax=("194.50 -100.00", "194.50 0.00"), refund_carried=("0.00", "100.00"))
def a_refund_to_pay():
    return unpaid_february("pay_now")


@example("wrong-refund", tax=("194.50 0.00", "194.50 -100.00"), refund_carried=("100.00", "0.00"))
def a_refund_to_carry():
    return unpaid_february("carry")


# Here and below, an order claims 10% of 2750.50, which is 275.05. This floor leaves 150.50.
@example("ignore-orders", garnished=("150.50", "0.00"), net_pay=("2600.00", "2750.50"))
@example("ignore-floor", garnished=("150.50", "275.05"), net_pay=("2600.00", "2475.45"))
def an_order_meets_the_floor():
    folder = Folder(row={"protected_floor": "2600.00"})
    folder.order("1000.00", "0.10", "1")
    return folder


@example("ignore-balance", garnished=("275.05 124.95", "275.05 275.05"))  # 400 - 275.05 is left
def an_order_is_paid_off_in_february():
    folder = Folder(months=(1, 2))
    folder.order("400.00", "0.10", "1")
    return folder


# Of the 350.50 above the floor, the first order in turn takes 275.05, the second 75.45 and the third nothing.
@example("orders-by-date", order_balances=("1000.00 724.95 924.55", "924.55 1000.00 724.95"))
def three_orders():
    folder = Folder(row={"protected_floor": "2400.00"})
    for priority, signed in (("3", "01-06"), ("1", "01-07"), ("2", "01-05")):
        folder.order("1000.00", "0.10", priority, signed)
    return folder


@example("ignore-receipt", garnished=("200.00", "275.05"), order_balances=("0.00", "24.95"))  # of 200; of 300
def a_direct_payment():
    folder = Folder()
    order = folder.order("300.00", "0.10", "1")
    folder.letter("court_receipt", "01-20", by="Clerk", target=order, amount="100.00")
    return folder


# 0.95 x 0.70 = 0.665 of each further LCR is kept, on top of a net pay of 3360.
# A gross of 4665 leaves 4431.75 taxable, less 200 + 30% of 1431.75 = 629.53.
@example("net-bonus-as-gross", gross_up=("1000.00", "665.00"), net_pay=("4025.00", "3802.22"))
def a_net_bonus():
    folder = Folder(monthly_salary="4000.00")
    folder.letter("net_bonus", "01-05", employee=ANA, amount="665.00", month="2026-01")
    return folder
