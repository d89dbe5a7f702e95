"""Each clause against figures worked out from the rulebook's text, without the oracle."""

import pytest

from tests.annual.folders import ANA, BEN, DIRECTOR, REGISTRAR, Folder


def test_a_whole_payslip():
    folder = Folder(monthly_hours="160.00")
    folder.salary("01-10", start="2026-01-17", monthly_salary="3720.00")
    folder.letter(
        "unpaid_leave", "01-02", by=REGISTRAR, employee=ANA, first_day="2026-01-05", last_day="2026-01-06"
    )
    hours = {"2026-01-10": "3.00", "2026-01-20": "2.50"}
    folder.letter("timesheet", "01-24", by=REGISTRAR, employee=ANA, month="2026-01", hours=hours)
    folder.bonus("01-12", "500.00")
    rates = {"pension_rate": "0.05", "health_amount": "80.00", "dues_rate": "0.01"}
    folder.letter("election", "01-03", by="Ana Ash", employee=ANA, first_month="2026-01", **rates)
    order = folder.order("1000.00", "0.10", "1")
    assert folder.answer()["employees"][ANA]["payslips"]["2026-01"] == {
        "base_pay": "3200.00",  # 14 days at 100 and 15 at 120
        "overtime": "203.47",  # 3 x 19.38 x 2 on a Saturday, and 2.5 x 23.25 x 1.5
        "bonus": "500.00",
        "back_pay": "0.00",
        "gross_up": "0.00",
        "gross": "3903.47",
        "pension": "170.17",
        "health": "80.00",
        "dues": "39.03",
        "contribution_base": "3733.30",
        "contribution": "186.67",  # from 186.665
        "taxable_pay": "3466.63",
        "tax": "339.99",  # 200 + 30% of 466.63
        "garnished": "308.76",
        "net_pay": "2778.85",
    }
    assert folder.closing()["order_balances"] == {order: "691.24"}


@pytest.mark.parametrize(
    ("rounding", "salary", "contribution"),
    [
        ("half_up", "1002.50", "50.13"),
        ("half_even", "1002.50", "50.12"),
        ("half_even", "1002.70", "50.14"),
        ("down", "1002.79", "50.13"),
    ],
)
def test_rounding_follows_the_policy(rounding, salary, contribution):
    assert Folder(policy={"rounding": rounding}, monthly_salary=salary).paid("contribution") == [contribution]


@pytest.mark.parametrize(
    ("day_count", "base_pay"), [("calendar", "2000.00"), ("mon_fri", "2113.64"), ("mon_sat", "2066.67")]
)
def test_a_joiner_is_paid_by_counted_days(day_count, base_pay):
    # From Monday the 12th: 20 of 31 days, 15 of 22, 18 of 27.
    assert Folder(policy={"day_count": day_count}, start_date="2026-01-12").paid("base_pay") == [base_pay]


def test_a_letter_counts_from_the_run_that_has_received_it():
    folder = Folder(months=(1, 2))
    folder.bonus("01-20", "100.00", received="01-25")
    folder.bonus("01-20", "40.00", received="01-26")
    assert (folder.paid("bonus"), folder.paid("back_pay")) == (["100.00", "0.00"], ["0.00", "40.00"])


def test_a_revoked_bonus_is_recovered_under_the_limit_and_paid_again_once_restored():
    folder = Folder(months=(1, 2, 3, 4))
    revocation = folder.letter("revocation", "02-01", target=folder.bonus("01-05", "1000.00"))
    folder.letter("revocation", "04-01", target=revocation)
    assert folder.paid("back_pay") == ["0.00", "-310.00", "-310.00", "620.00"]


def test_the_latest_standing_correction_applies():
    folder = Folder()
    bonus = folder.bonus("01-05", "100.00")
    folder.letter("correction", "01-06", target=bonus, amount="200.00")
    folder.letter("correction", "01-07", target=bonus, amount="300.00")
    folder.letter(
        "revocation", "01-09", target=folder.letter("correction", "01-08", target=bonus, amount="400.00")
    )
    folder.letter("correction", "01-10", by=REGISTRAR, target=bonus, amount="500.00")
    assert folder.paid("bonus") == ["300.00"]


def test_a_deputy_has_no_more_power_than_the_one_who_gave_it():
    folder = Folder()
    folder.delegate("Max", "500.00")
    folder.delegate("Dot", "900.00", by="Max")
    folder.delegate("Sal", "9000.00", subject="salary")
    for amount, signer in (("500.00", "Dot"), ("500.01", "Dot"), ("7.00", "Sal")):
        folder.bonus("01-10", amount, by=signer)
    assert folder.paid("bonus") == ["500.00"]


def test_a_revoked_delegation_voids_only_letters_signed_on_later_days_even_if_it_comes_late():
    folder = Folder(months=(1, 2))
    folder.letter("revocation", "01-10", "02-10", target=folder.delegate("Max", "500.00"))
    folder.bonus("01-10", "100.00", by="Max")
    folder.bonus("01-11", "30.00", by="Max")
    assert (folder.paid("bonus"), folder.paid("back_pay")) == (["130.00", "0.00"], ["0.00", "-30.00"])


def test_a_peg_follows_the_colleague_and_a_match_does_not():
    def base_pay(**terms):
        folder = Folder(months=(1, 2))
        folder.salary("01-02", start="2026-01-01", **terms)
        folder.salary("01-03", employee=BEN, start="2026-02-01", rise_rate="0.10")
        return folder.paid("base_pay")

    assert base_pay(pegged_to=BEN, peg_rate="0.90") == ["3600.00", "3960.00"]
    assert base_pay(same_as=BEN) == ["4000.00", "4000.00"]


def test_a_start_follows_the_corrected_leave_that_it_names():
    folder = Folder()
    leave = folder.letter(
        "unpaid_leave", "01-02", employee=BEN, first_day="2026-01-05", last_day="2026-01-09"
    )
    folder.salary("01-03", start_after_leave=leave, rise_amount="310.00")
    folder.letter("correction", "01-04", by=REGISTRAR, target=leave, last_day="2026-01-12")
    assert folder.paid("base_pay") == ["3230.00"]  # the 12th is a Monday, so 13 days from the 19th


def test_the_first_member_of_a_pool_gets_the_rest():
    folder = Folder(policy={"rounding": "down"})
    folder.letter("unpaid_leave", "01-02", employee=BEN, first_day="2026-01-01", last_day="2026-01-05")
    period = {"first_day": "2026-01-01", "last_day": "2026-01-10"}
    folder.letter("bonus_pool", "01-12", members=[ANA, BEN], amount="200.00", month="2026-01", **period)
    assert folder.paid("bonus") == ["133.34"]


def test_deductions_share_the_budget_in_the_policys_order():
    folder = Folder(
        policy={"deduction_budget_rate": "0.10", "deduction_order": ["dues", "health", "pension"]}
    )
    rates = {"pension_rate": "0.10", "health_amount": "200.00", "dues_rate": "0.01"}
    folder.letter("election", "01-03", by="Ana Ash", employee=ANA, first_month="2026-01", **rates)
    assert [folder.paid(line) for line in ("dues", "health", "pension")] == [["31.00"], ["200.00"], ["79.00"]]


def test_the_ceiling_is_for_the_year():
    folder = Folder(months=(1, 2, 3), row={"contribution_ceiling": "4000.00"})
    assert folder.paid("contribution") == ["155.00", "45.00", "0.00"]


def test_the_allowance_tapers():
    # Taxable pay of 2945 is 445 over the start, which leaves an allowance of 777.50.
    assert Folder(row={"taper_start": "2500.00"}).paid("tax") == ["250.25"]


@pytest.mark.parametrize(
    ("choice", "tax", "carried"), [("pay_now", "-100.00", "0.00"), ("carry", "0.00", "100.00")]
)
def test_a_refund_is_paid_or_carried(choice, tax, carried):
    folder = Folder(months=(1, 2), policy={"tax_refund": choice})
    folder.letter("unpaid_leave", "02-01", employee=ANA, first_day="2026-02-01", last_day="2026-02-28")
    assert (folder.paid("tax"), folder.closing()["refund_carried"]) == (["194.50", tax], carried)


def test_orders_go_by_priority_down_to_the_floor_and_stay_listed_when_paid_off():
    folder = Folder(row={"protected_floor": "2400.00"})  # leaves 350.50 of 2750.50
    older, newer = folder.order("5000.00", "0.20", "2"), folder.order("250.00", "0.20", "1", signed="01-09")
    folder.letter("court_receipt", "01-20", by="Clerk", target=newer, amount="50.00")
    assert folder.closing()["order_balances"] == {newer: "0.00", older: "4849.50"}
    assert folder.paid("net_pay") == ["2400.00"]


def test_a_net_bonus_is_grossed_up_once():
    folder = Folder(months=(1, 2), monthly_salary="4000.00")
    folder.letter("net_bonus", "01-05", employee=ANA, amount="500.00", month="2026-01")
    assert folder.paid("gross_up") == ["752.00", "0.00"]  # 0.95 x 0.70 of each LCR is kept


def clarification(reason_code, documents=(), months=()):
    return {"decision": "clarify", "reason_code": reason_code, "documents": [*documents], "months": [*months]}


def test_blockers_are_reported_in_order_with_all_their_instances():
    folder = Folder(months=(4,), row={"months": ["2026-01", "2026-03"]}, monthly_hours="160.00")
    folder.letter("leaving_notice", "04-01", by=REGISTRAR, employee=ANA, last_day="2026-04-15")
    rivals = [
        folder.salary("04-02", start="2026-04-06", monthly_salary=sum_) for sum_ in ("3200.00", "3300.00")
    ]
    february = folder.payslip("2026-02", overtime="10.00", ytd={"tax": "0.01"})
    assert folder.answer() == clarification("MISSING_PAYSLIP", months=["2026-01", "2026-03"])

    folder.payslip("2026-01")
    march = folder.payslip("2026-03")
    assert folder.answer() == clarification("MISSING_TIMESHEET", months=["2026-02", "2026-04"])

    folder.letter("timesheet", "02-20", employee=ANA, month="2026-02", hours={})
    sheet = folder.letter("timesheet", "04-20", employee=ANA, month="2026-04", hours={"2026-04-16": "1.00"})
    assert folder.answer() == clarification("YTD_MISMATCH", [february, march])

    next(one for one in folder.documents if one["ref"] == february)["terms"]["ytd"]["tax"] = "0.00"
    assert folder.answer() == clarification("CONFLICTING_AMENDMENTS", rivals)

    folder.letter("revocation", "04-03", by=DIRECTOR, target=rivals[0])
    assert folder.answer() == clarification("HOURS_AFTER_LEAVING", [sheet])

    folder.letter("timesheet", "04-21", employee=ANA, month="2026-04", hours={"2026-04-15": "1.00"})
    assert folder.answer() == clarification("NO_REFERENCE_ROW", months=["2026-04"])
