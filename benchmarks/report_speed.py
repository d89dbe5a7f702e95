"""Building and using the report of 10 runs of 1,000 tasks. Needs the browser extra and `chromium`."""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from scale import command, report

import gen_tasks

OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# A timer that is set in an animation frame fires once that frame is painted.
UNTIL_PAINTED = """async act => {
  const started = performance.now();
  eval(act);
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""
PRESS = (
    "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}))"
)


def build(folder: Path) -> Path:
    bundle, site = folder / "bundle", folder / "site"
    command("--seed", 7, "--count", 1000, "--out", bundle)
    agents = ["oracle", *(f"mistake:{one['name']}" for one in gen_tasks.list_mistakes()[:9])]
    runs = [folder / str(number) for number in range(len(agents))]
    for agent, run in zip(agents, runs, strict=True):
        command("run", bundle, "--agent", agent, "--rollouts", 3, "--out", run)
    report("report", command("report", *runs, "--out", site))
    pages = list(site.rglob("*.html"))
    print(f"{len(pages):,} pages, {sum(page.stat().st_size for page in pages) / 2**20:.0f} MB")
    return site


def choosing(name: str, position: int) -> str:
    control = f"document.querySelector('[name={name}]')"
    chosen = f"Object.assign({control}, {{selectedIndex: {position}, checked: {position}}})"
    return f"{chosen}.dispatchEvent(new Event('change', {{bubbles: true}}))"


def browse(page: Page, site: Path) -> None:
    page.goto((site / "heatmap.html").as_uri())
    opening = page.evaluate("performance.getEntriesByType('navigation')[0].duration")
    print(f"opening the heatmap: {opening:.0f} ms")
    names = ("run", "decision", "scenario", "mistake", "failures")
    changes = [choosing(name, position) for name in names for position in (1, 0)]
    for label, acts in (("a filter", changes * 5), ("an arrow key", [PRESS] * 40)):
        page.locator("a.cell").first.focus()
        times = [page.evaluate(UNTIL_PAINTED, act) for act in acts]
        print(f"{label}: median {statistics.median(times):.0f} ms, at worst {max(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = build(Path(scratch))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        print(f"Chromium {browser.version}")
        browse(browser.new_page(viewport={"width": 1360, "height": 900}, offline=True), site)
