"""Finding templates and texts: the built-in ones, and a user's own."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gen_tasks.core.errors import GenTasksError, clip, unknown
from gen_tasks.core.files import read_text
from gen_tasks.core.resources import TEMPLATES
from gen_tasks.rulebooks import get_rulebook, rulebook_names
from gen_tasks.scenarios.source import MAX_BYTES
from gen_tasks.scenarios.template import Template, parse_template

_SUFFIXES = (".yaml", ".yml")


def _load(path: Path, label: str) -> Template:
    # Text pasted from a web page has no-break spaces, which YAML does not count as indentation.
    return parse_template(path.stem, read_text(path, MAX_BYTES + 1).replace("\xa0", " "), label)


@cache
def built_in(rulebook: str) -> dict[str, Template]:
    paths = sorted((TEMPLATES / rulebook).glob("*.yaml"))
    return {path.stem: _load(path, f"templates/{rulebook}/{path.name}") for path in paths}


def own(folder: Path, rulebook: str) -> dict[str, Template]:
    """The user's templates for `rulebook`, from a folder and those below it, or from one file."""
    found: dict[str, Template] = {}
    for path in _template_files(folder):
        template = _load(path, str(path))
        if template.rulebook.text not in rulebook_names():
            raise template.rulebook.place.error(unknown("rulebook", template.rulebook.text, rulebook_names()))
        if template.rulebook.text != rulebook:
            continue
        template.check_levels(get_rulebook(rulebook).levels)
        if not template.name.isprintable() or "=" in template.name:
            raise GenTasksError(f"{clip(str(path))}: a scenario's name cannot hold '=' or control characters")
        if template.name in found or template.name in built_in(rulebook):
            other = (
                found[template.name].rulebook.place.file if template.name in found else "a built-in scenario"
            )
            raise GenTasksError(f"{path}: {other} has the name {template.name!r} too. Rename the file")
        found[template.name] = template
    if not found:
        raise GenTasksError(
            f"{folder} has no template for the {rulebook} rulebook. Check --rulebook and the 'rulebook' key"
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
    """Not `rglob`, which would pass over a folder that may not be read, and so over its scenarios."""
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


def texts(rulebook: str, style: str) -> dict[str, str]:
    """The text files that tasks of this rulebook and style are worded from, by name."""
    folders = [TEMPLATES / rulebook / "text"]
    if style == "office":
        folders += [TEMPLATES / "office" / "text", TEMPLATES / rulebook / "office"]
    paths = [
        path for folder in folders for path in sorted(folder.glob("*")) if path.suffix in (".md", ".yaml")
    ]
    return {path.name: read_text(path) for path in paths}
