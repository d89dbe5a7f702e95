"""The rulebook as HTML, and links to its clauses."""

import re
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from gen_tasks.report.run_set import RunSet

_CLAUSE = re.compile(r"\b[A-Z][0-9]{1,3}\b")
_LINK = Markup('<a class="clause" href="{0}#{1}" title="{2}">{3}</a>')


class RulebookHtml:
    def __init__(self, run_set: RunSet) -> None:
        # A bundle's text is untrusted, so raw HTML, images and links are disabled.
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
        self._markdown.disable(["image", "link", "autolink", "reference"])
        texts = sorted((suite.tasks.rulebook_text for suite in run_set.suites), key=len)
        parts = [self._markdown.parse(text) for text in (texts[0], texts[-1].removeprefix(texts[0]))]
        self.titles: dict[str, str] = {}  # of the clauses
        # A rulebook file names its clauses freely, so those that could not be an id get a number.
        self._anchors = {
            name: name if _CLAUSE.fullmatch(name) else f"clause-{number}"
            for number, name in enumerate(run_set.rulebook.clauses, 1)
        }
        for tokens in parts:
            self._mark_headings(tokens)
        # `office_only` is what office style adds, in a report that has both styles.
        self.common, self.office_only = map(self._html, parts)
        self.links = cache(self._links)  # Annual reports take 40% longer without it.

    def linked(self, text: str, page: str) -> Markup:
        """The text, escaped, with a link on each clause that it names. `page` is the path to the rules."""
        return Markup(_CLAUSE.sub(lambda match: self._link(match[0], page), str(escape(text))))

    def _links(self, clauses: Iterable[str], page: str) -> Markup:
        return Markup(" ").join(self._link(clause, page) for clause in clauses)

    def _link(self, clause: str, page: str) -> Markup:
        if clause not in self.titles:
            return escape(clause)
        return _LINK.format(page, self.anchor(clause), self.titles[clause], clause)

    def anchor(self, clause: str) -> str:
        return self._anchors.get(clause, clause)

    def _mark_headings(self, tokens: list[Token]) -> None:
        for index, token in enumerate(tokens):
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # the page has its own first heading
            if token.type == "heading_open":
                text = tokens[index + 1].content
                clause, _, title = (text, "", "") if text in self._anchors else text.partition(" ")
                if (clause in self._anchors or _CLAUSE.fullmatch(clause)) and clause not in self.titles:
                    self.titles[clause] = title
                    token.attrSet("id", self.anchor(clause))

    def _html(self, tokens: list[Token]) -> Markup:
        linked = [token.copy(children=list(map(self._with_links, token.children or ()))) for token in tokens]
        html = self._markdown.renderer.render(linked, self._markdown.options, {})
        html = html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
        return Markup(html)

    def _with_links(self, token: Token) -> Token:
        if token.type != "text":
            return token
        return token.copy(type="html_inline", content=str(self.linked(token.content, "")))
