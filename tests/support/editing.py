"""Damaged copies of a bundle."""

import hashlib
import json
import shutil


def edited(bundle, folder, edit):
    """A copy after `edit(tasks, answers)`, with its hashes mended so that only deeper checks object."""
    shutil.copytree(bundle.path, folder)
    tasks, answers = map(list, zip(*bundle, strict=True))
    edit(tasks, answers)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    for name, records in (("tasks.jsonl", tasks), ("answers.jsonl", answers)):
        data = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records).encode()
        (folder / name).write_bytes(data)
        manifest["files"][name] = hashlib.sha256(data).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def first(answers, scenario):
    return next(index for index, answer in enumerate(answers) if answer["scenario"] == scenario)


def with_id(record, old, new):
    return json.loads(json.dumps(record).replace(old, new))
