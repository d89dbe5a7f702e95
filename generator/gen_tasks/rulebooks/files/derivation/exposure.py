"""Finding, for each edit, a goal whose cases expose it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from gen_tasks.rulebooks.files.derivation.changes import EDGES
from gen_tasks.rulebooks.files.derivation.edits import Edit
from gen_tasks.rulebooks.files.derivation.mix import ROUND, Mix
from gen_tasks.rulebooks.files.derivation.proposals import Proposals
from gen_tasks.rulebooks.files.derivation.search import SAMPLES, Found, Search
from gen_tasks.rulebooks.files.policy import CALCULATE

_MAX_EXPOSED = 8  # by one goal
_MAX_KNOWN = 1500  # cases on which the hard edits are tried
_MAX_NEIGHBOURING_GOALS = 5
_FULL_SEARCHES = 40  # More hard edits than this share the effort of so many.


def expose(edits: Iterable[Edit], search: Search, proposals: Proposals, mix: Mix) -> set[str]:
    """The names of those that were exposed. Their goals join the mix."""
    # Edges come first, since their narrow goals often expose the common slips as well.
    ordered = sorted(edits, key=lambda edit: not edit.family)
    crowded, hard = len(ordered) > ROUND // 2, []
    for edit in ordered:
        # A second blocker in every case of a trap would leave it no twin with an answer.
        hosts = [] if edit.expect and edit.shows_if else mix.of(edit.site.owner, edit.family)
        if crowded and not (edit.family or edit.expect):
            hosts += mix.of(edit.site.owner, EDGES)
            hosts += [found for found in mix if found.goal["expect"] == CALCULATE][-20:] * (
                len(ordered) > ROUND
            )
        if not any(_also_exposes(search, found, edit.name) for found in hosts):
            propose = partial(proposals.for_edit, edit)
            if found := search.find(edit.name, propose, [edit.name], share=0.15):
                mix.add_for(edit.site.owner, edit.family, found)
            else:
                hard.append(edit)
    exposed = {edit.name for edit in ordered} - {edit.name for edit in hard}
    rare: dict[str, list[Found]] = defaultdict(list)
    for edit in hard:
        share = (3 if edit.family else 1) * min(1, _FULL_SEARCHES / len(hard))
        full = partial(search.find, f"{edit.name}!", partial(proposals.for_edit, edit), [edit.name], share)
        known = partial(search.among_known, edit.name, _MAX_KNOWN)
        # A known case is quick to find. But an edge or a tie is drawn far sooner from conditions of its own.
        if found := (full() or known()) if edit.family else (known() or full()):
            exposed.add(edit.name)
            mix.add_for(edit.site.owner, edit.family, found)
            rare[edit.site.owner].append(found)
    # Rare slips of one step lie close together, as two holidays at the end of a range of dates do.
    for edit in (edit for edit in hard if edit.name not in exposed):
        if found := search.beside(edit.name, rare[edit.site.owner][-_MAX_NEIGHBOURING_GOALS:]):
            exposed.add(edit.name)
            mix.add_for(edit.site.owner, edit.family, found)
    return exposed


def _also_exposes(search: Search, found: Found, mistake: str) -> bool:
    """Add the mistake to a goal whose cases nearly all expose it anyway, which keeps the mix short."""
    drafts, exposes = found.drafts, search.space.oracle.exposes
    if len(found.goal["exposes"]) >= _MAX_EXPOSED or not exposes(drafts[0].case(), mistake):
        return False
    exposing = [draft for draft in drafts if exposes(draft.case(), mistake)]
    if len(exposing) < SAMPLES - 1:
        return False
    found.goal["exposes"].append(mistake)
    drafts[:] = exposing
    return True
