import json
import shutil

import pytest

from gen_tasks import Bundle, GenTasksError, validate
from tests.support.editing import edited, first, with_id


def test_a_fresh_bundle_is_valid(bundle, cli):
    assert validate(bundle) == []
    assert cli("validate", bundle.path).stdout.endswith("valid, 100 tasks\n")


DAMAGE = {
    "answers.jsonl:{line}: the answer is wrong: net_pay is '1.00'": lambda t, a: a["expected"].update(
        net_pay="1.00"
    ),
    "answers.jsonl:{line}: the answer is wrong: clauses": lambda t, a: a["expected"]["clauses"].append("R9"),
    "answers.jsonl:{line}: expected: net_pay: expected a string": lambda t, a: a["expected"].update(
        net_pay=1.5
    ),
    "answers.jsonl:{line}: the task does not expose 'accept-draft'": lambda t, a: a["exposes"].append(
        "accept-draft"
    ),
    "answers.jsonl:{line}: the tags are not": lambda t, a: a["tags"].append("level:x"),
    "answers.jsonl:{line}: this answer is for": lambda t, a: a.update(id="0" * 16),
    "answers.jsonl:{line}: the answer is wrong: gross_pay": lambda t, a: t["documents"][0]["record"].update(
        gross_pay=t["documents"][1].update(gross_pay="8888.88") or "8888.88"
    ),
    "tasks.jsonl:{line}: allowed_deduction is over": lambda t, a: t["documents"][0]["record"].update(
        allowed_deduction="500.01"
    ),
    "tasks.jsonl:{line}: scenario: unknown key": lambda t, a: t.update(scenario="leak"),
    "tasks.jsonl:{line}: the document id": lambda t, a: t["documents"][0].update(id="other"),
    "tasks.jsonl:{line}: there is no payroll document": lambda t, a: t["documents"].pop(0),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_it_names_file_line_and_cause(bundle, tmp_path, message):
    index = first([answer for _, answer in bundle], "matching-contract")
    folder = edited(
        bundle, tmp_path / "damaged", lambda tasks, answers: DAMAGE[message](tasks[index], answers[index])
    )
    [fault] = validate(folder)
    assert fault.startswith(f"{folder}/{message.format(line=index + 1)}")


def test_duplicates_are_found_under_another_id(bundle, tmp_path):
    def repeat(tasks, answers):
        tasks[9], answers[9] = (
            with_id(record, tasks[2]["id"], "f" * 16) for record in (tasks[2], answers[2])
        )

    assert any(
        "tasks.jsonl:10: a duplicate, with the same case as line 3" in fault
        for fault in validate(edited(bundle, tmp_path / "b", repeat))
    )


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("rulebook.md", lambda data: data + b"!", "rulebook.md: its SHA-256"),
        ("tasks.jsonl", lambda data: data.replace(b"\n", b"\r\n"), "Windows line ends"),
        ("tasks.jsonl", lambda data: data[:-9], "tasks.jsonl:100: not valid JSON"),
        ("answers.jsonl", lambda data: b"", "answers.jsonl:1: the file ends too early"),
        (
            "tasks.jsonl",
            lambda data: b" " * (17 << 20) + data,
            "tasks.jsonl:1: the line is over the limit of 16 MiB",
        ),
        ("manifest.json", lambda data: data[:50], "not valid JSON"),
        ("manifest.json", lambda data: b"[]", "is not of type 'object'"),
        (
            "manifest.json",
            lambda data: data.replace(b'"format_version": 1', b'"format_version": 2'),
            "Upgrade",
        ),
        ("manifest.json", lambda data: data.replace(b'"tasks": 100', b'"tasks": 99'), "counts 99 tasks"),
        ("manifest.json", lambda data: data.replace(b'"clarify": 35', b'"clarify": 3'), "counts by decision"),
    ],
)
def test_damaged_files(bundle, tmp_path, cli, name, change, message):
    folder = shutil.copytree(bundle.path, tmp_path / "copy")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    result = cli("validate", bundle.path, folder, "--json")
    good, bad = json.loads(result.stdout)
    assert (result.exit_code, good["valid"], bad["valid"]) == (1, True, False)
    assert any(message in fault for fault in bad["faults"])


def test_tasks_are_found_by_id_number_or_index(bundle):
    items = list(bundle)
    assert bundle.find("100") == bundle.find(items[99].task["id"]) == (99, items[99])
    assert [bundle[0], bundle[-1]] == [items[0], items[-1]]
    for missing in ("0", "101", "f" * 16, items[0].task["id"][:8] + "x", "", "²"):
        with pytest.raises(GenTasksError, match="has no task"):
            bundle.find(missing)
    with pytest.raises(GenTasksError, match="A bundle is a folder"):
        Bundle(bundle.path / "tasks.jsonl")


def test_a_manifest_whose_integers_were_rewritten_as_floats(bundle, tmp_path):
    folder = shutil.copytree(bundle.path, tmp_path / "copy")
    manifest = json.loads((folder / "manifest.json").read_bytes(), parse_int=float)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert Bundle(folder).digest == bundle.digest


def test_a_path_that_cannot_be_looked_at_is_a_fault(tmp_path):
    [fault] = validate(tmp_path / ("x" * 300))
    assert str(tmp_path) in fault
