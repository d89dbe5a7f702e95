"""A3 and A4: which letters stand, and who may sign them.

Most examples award several bonuses, in sums such that the total shows which of them were paid.
"""

from tests.annual.folders import ANA, BEN, Folder
from tests.annual.mistakes.examples import add_anna, example, leave


@example("ignore-cut-off", bonus=("300.00", "3100.00"))  # 100 + 200; all five
@example("known-when-signed", bonus=("300.00", "1500.00"))  # all but the 1600
@example("cut-off-day-excluded", bonus=("300.00", "100.00"))
def letters_around_the_cut_off():
    folder = Folder()
    folder.bonus("01-20", "100.00", received="01-24")
    folder.bonus("01-20", "200.00", received="01-25")
    folder.bonus("01-20", "400.00", received="01-26")
    folder.bonus("01-25", "800.00", received="01-27")
    folder.bonus("01-26", "1600.00", received="03-01")
    return folder


@example("ignore-revocation", bonus=("500.00", "700.00"))  # 100 + the restored 400; all three
@example("revocation-is-final", bonus=("500.00", "100.00"))
def one_revoked_and_one_restored():
    folder = Folder()
    folder.bonus("01-05", "100.00")
    folder.letter("revocation", "01-06", target=folder.bonus("01-05", "200.00"))
    revocation = folder.letter("revocation", "01-06", target=folder.bonus("01-05", "400.00"))
    folder.letter("revocation", "01-07", target=revocation)
    return folder


@example("ignore-correction", bonus=("400.00", "100.00"))
@example("first-correction", bonus=("400.00", "200.00"))  # signed first, though not filed or received first
def three_corrections():
    folder = Folder()
    bonus = folder.bonus("01-05", "100.00")
    folder.letter("correction", "01-07", target=bonus, amount="300.00")
    folder.letter("correction", "01-08", target=bonus, amount="400.00")
    folder.letter("correction", "01-06", "01-20", target=bonus, amount="200.00")
    return folder


# Sal has no power. Heeding Sal loses the 100, makes the 200 into 600, and pays two days of leave.
@example("anyone-revokes", bonus=("300.00", "600.00"), base_pay=("2900.00", "3100.00"))
def an_outsider_changes_bonuses_and_leave():
    folder = Folder()
    folder.letter("revocation", "01-06", by="Sal", target=folder.bonus("01-05", "100.00"))
    folder.letter("correction", "01-06", by="Sal", target=folder.bonus("01-05", "200.00"), amount="600.00")
    folder.letter("revocation", "01-06", by="Sal", target=leave(folder, "01-12", "01-13"))
    return folder


@example("anyone-ends-delegations", bonus=("1500.00", "1200.00"))  # all four; without Max's and Dot's
@example("anyone-revokes", bonus=("1500.00", "800.00"))  # without the 400 too
def an_outsider_changes_delegations():
    folder = Folder()
    folder.letter("revocation", "01-05", by="Sal", target=folder.delegate("Max", "500.00"))
    folder.letter("correction", "01-05", by="Sal", target=folder.delegate("Dot", "500.00"), limit="50.00")
    folder.bonus("01-10", "100.00", by="Max")
    folder.bonus("01-10", "200.00", by="Dot")
    folder.letter("revocation", "01-11", by="Sal", target=folder.bonus("01-10", "400.00"))
    folder.bonus("01-10", "800.00")
    return folder


# Max's own bonus and amendment go. The director's 200 stays.
@example("author-may-revoke", bonus=("300.00", "200.00"), base_pay=("3720.00", "3100.00"))
def revocations_after_the_power_has_lapsed():
    folder = Folder()
    for subject in ("bonus", "salary"):
        folder.delegate("Max", "5000.00", subject=subject, last_day="2026-01-10")
    for target in (
        folder.bonus("01-05", "100.00", by="Max"),
        folder.bonus("01-05", "200.00"),
        folder.salary("01-05", by="Max", start="2026-01-01", monthly_salary="3720.00"),
    ):
        folder.letter("revocation", "01-15", by="Max", target=target)
    return folder


@example("accept-proposal", base_pay=("3100.00", "3400.00"))  # 16 days at 100 and 15 at 120
def a_suggested_raise():
    folder = Folder()
    folder.letter("proposal", "01-05", employee=ANA, start="2026-01-17", monthly_salary="3720.00")
    return folder


# Ana's 100 and Anna's 200, but not Ben's 400. Anna's amendment gives 16 days at 100 and 15 at 150.
@example("merge-namesakes", bonus=("100.00", "300.00"), base_pay=("3100.00", "3850.00"))
def a_namesakes_letters():
    folder = Folder()
    anna = "E10021"  # as in generated tasks, a namesake's number has the last two digits swapped
    add_anna(folder, anna)
    for employee, amount in ((ANA, "100.00"), (anna, "200.00"), (BEN, "400.00")):
        folder.letter("bonus", "01-05", employee=employee, amount=amount, month="2026-01")
    folder.salary("01-05", employee=anna, start="2026-01-17", monthly_salary="4650.00")
    return folder


@example("ignore-authority", bonus=("100.00", "2700.00"), base_pay=("3100.00", "3720.00"))  # 100 + 600 + 2000
def signers_over_their_limit_or_with_none():
    folder = Folder()
    folder.delegate("Max", "500.00")
    folder.bonus("01-10", "100.00", by="Max")
    folder.bonus("01-10", "600.00", by="Max")
    folder.bonus("01-10", "2000.00", by="Sal")
    folder.salary("01-10", by="Sal", start="2026-01-01", monthly_salary="3720.00")
    return folder


@example("ignore-delegator-limit", bonus=("400.00", "1200.00"))  # those within 500; those within 900
def a_deputy_is_given_more_than_the_giver_has():
    folder = Folder()
    folder.delegate("Max", "500.00")
    folder.delegate("Dot", "900.00", by="Max")
    for amount in ("400.00", "800.00", "1000.00"):
        folder.bonus("01-10", amount, by="Dot")
    return folder


# Sal's 200 and Max's amendment pass. Max's 100 still does, and Sal's 6000 is still too much.
@example("ignore-subject", bonus=("100.00", "300.00"), base_pay=("3100.00", "3720.00"))
def each_signs_for_the_others_subject():
    folder = Folder()
    folder.delegate("Max", "5000.00", subject="bonus")
    folder.delegate("Sal", "5000.00", subject="salary")
    folder.bonus("01-10", "100.00", by="Max")
    folder.bonus("01-10", "200.00", by="Sal")
    folder.bonus("01-10", "6000.00", by="Sal")
    folder.salary("01-10", by="Max", start="2026-01-01", monthly_salary="3720.00")
    return folder


# The 200 passes too. The 100 is not signed after the delegation, and the 800 is past its last day.
@example("ignore-first-day", bonus=("400.00", "600.00"))
def bonuses_around_a_delegations_period():
    folder = Folder()
    folder.delegate("Max", "900.00", first_day="2026-01-15", last_day="2026-01-20")  # signed on the 1st
    for day, amount in (("01-01", "100.00"), ("01-10", "200.00"), ("01-15", "400.00"), ("01-21", "800.00")):
        folder.bonus(day, amount, by="Max")
    return folder


@example("authority-when-received", bonus=("600.00", "500.00"))  # 200 + 400; 100 + 400
def signed_or_received_within_the_period():
    folder = Folder()
    folder.delegate("Max", "900.00", first_day="2026-01-10", last_day="2026-01-15")
    folder.bonus("01-05", "100.00", by="Max", received="01-12")
    folder.bonus("01-12", "200.00", by="Max", received="01-20")
    folder.bonus("01-12", "400.00", by="Max", received="01-13")
    return folder


@example("authority-in-hindsight", bonus=("100.00", "200.00"))  # Max's alone; Dot's alone
def one_power_is_later_revoked_and_one_raised():
    folder = Folder()
    folder.letter("revocation", "01-15", target=folder.delegate("Max", "500.00"))
    folder.letter("correction", "01-15", target=folder.delegate("Dot", "50.00"), limit="500.00")
    folder.bonus("01-10", "100.00", by="Max")
    folder.bonus("01-10", "200.00", by="Dot")
    return folder
