"""Finding templates and texts: the built-in ones, and a user's own."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gen_tasks.core.errors import GenTasksError, clip, unknown
from gen_tasks.core.files import read_user_text
from gen_tasks.core.resources import TEMPLATES
from gen_tasks.rulebooks import AnyRulebook, is_rulebook, known_rulebooks
from gen_tasks.scenarios.source import MAX_BYTES
from gen_tasks.scenarios.template import Template, parse_template

_SUFFIXES = (".yaml", ".yml")


@cache
def built_in(rulebook: AnyRulebook) -> dict[str, Template]:
    shown = f"templates/{rulebook.name}"
    return {
        path.stem: parse_template(path.stem, path.read_text("utf-8"), f"{shown}/{path.name}")
        for path in sorted(rulebook.folder.glob("*.yaml"))
    }


def own(folder: Path, rulebook: AnyRulebook) -> dict[str, Template]:
    """The user's templates for `rulebook`, from a folder and those below it, or from one file."""
    found: dict[str, Template] = {}
    owners = dict.fromkeys(built_in(rulebook), "a built-in scenario")
    for path in _template_files(folder):
        # Text pasted from a web page has no-break spaces, which YAML does not count as indentation.
        text = read_user_text(path, MAX_BYTES).replace("\xa0", " ")
        template = parse_template(path.stem, text, str(path))
        name, place = template.rulebook
        if not is_rulebook(name):
            raise place.error(unknown("rulebook", name, sorted(known_rulebooks())))
        if name != rulebook.name:
            continue
        template.check_levels(rulebook.levels)
        if not template.name.isprintable() or "=" in template.name:
            raise GenTasksError(f"{clip(str(path))}: a scenario's name cannot hold '=' or control characters")
        if template.name in owners:
            other = owners[template.name]
            raise GenTasksError(f"{path}: {other} has the name {template.name!r} too. Rename the file")
        owners[template.name] = str(path)
        found[template.name] = template
    if not found:
        raise GenTasksError(
            f"{folder} has no template for the {rulebook.name} rulebook. "
            "Check --rulebook and the 'rulebook' key"
        )
    return found


def _template_files(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise GenTasksError(f"cannot read templates from {folder}: there is no such folder")
    paths = list(_yaml_files(folder))
    if not paths:
        raise GenTasksError(f"{folder} has no .yaml file")
    return paths


def _yaml_files(folder: Path) -> Iterator[Path]:
    """`rglob` would silently skip an unreadable folder, and its scenarios with it."""
    try:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir() and not path.is_symlink():
                yield from _yaml_files(path)
            elif path.suffix.lower() in _SUFFIXES and path.is_file():
                yield path
    except OSError as error:
        raise GenTasksError(f"cannot read templates from {folder}: {error.strerror}") from error


def texts(rulebook: AnyRulebook, style: str) -> dict[str, str]:
    """The text files that tasks of this rulebook and style are worded from, by name."""
    folders = [rulebook.folder / "text"]
    if style == "office":
        folders += [TEMPLATES / "office" / "text", rulebook.folder / "office"]
    paths = [path for folder in folders for path in sorted(folder.glob("*"))]
    return {path.name: path.read_text("utf-8") for path in paths if path.suffix in (".md", ".yaml")}
