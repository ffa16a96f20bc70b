"""Case look-ups against a stand-in: how well names are matched, and how long a run takes."""

import csv
import json
import os
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.harness import CITEWARDEN, Row, corpora, duration, seconds, slow_down
from tests.standins.caselaw import Case, Caselaw

_LONGEST_CASE = 150  # pages, for a volume's last case
_LATENCY = 0.05
_CAPTION = re.compile(r"\s*(\d+ U\.S\. \d+) \(\d{4}\)(.*?)(?:No\.|Supreme Court)", re.DOTALL)
# The opinions that others in the corpus cite, and whose files have no caption.
_UNCAPTIONED = {
    "103012": "Erie Railroad Co. v. Tompkins, 304 U.S. 64",
    "103442": "United States v. Darby, 312 U.S. 100",
    "107343": "Keyishian v. Board of Regents, 385 U.S. 589",
    "107685": "Duncan v. Louisiana, 391 U.S. 145",
    "108114": "Ashe v. Swenson, 397 U.S. 436",
    "109499": "National League of Cities v. Usery, 426 U.S. 833",
    "109881": "Monell v. Department of Social Services, 436 U.S. 658",
    "118133": "Agostini v. Felton, 521 U.S. 203",
    "118149": "State Oil Co. v. Khan, 522 U.S. 3",
    "118230": "Hohn v. United States, 524 U.S. 236",
}


def supreme_court_cases(legal: Path) -> list[Case]:
    """The list has no last pages, so each case runs up to the next."""
    volumes = defaultdict(list)
    with (legal / "supreme-court-cases.csv").open(encoding="utf-8", errors="replace") as rows:
        for row in csv.DictReader(rows):
            if row["usCite"].rpartition(" ")[2].isdecimal():
                date = datetime.strptime(row["dateDecision"], "%m/%d/%Y").date().isoformat()
                parallel = (row["sctCite"],) if row["sctCite"] else ()
                case = Case(row["caseName"], row["usCite"], date=date, parallel=parallel)
                volumes[case.volume].append(case)
    for cases in volumes.values():
        starts = sorted({int(case.page) for case in cases})
        ends = dict(pairwise([*starts, starts[-1] + _LONGEST_CASE]))
        for case in cases:
            case.last_page = min(ends[int(case.page)] - 1, int(case.page) + _LONGEST_CASE)
    return [case for cases in volumes.values() for case in cases]


def citations_to(cases: Sequence[Case], folder: Path, environment: Mapping[str, str]) -> list[dict[str, Any]]:
    """The folder's full citations to the first pages of these cases, as `check` reports them."""
    held = {case.cite for case in cases}
    return [
        citation
        for citation in _check(folder, environment)["citations"]
        if citation["kind"] == "case"
        and "shortForm" not in (parts := citation["components"])
        and f"{parts['volume']} {parts['reporter']} {parts['page']}" in held
    ]


def with_names_swapped(citations: Sequence[dict[str, Any]], seed: int = 1) -> str:
    """A brief that gives each citation the name under which another case was cited."""
    named = [citation["components"] for citation in citations if citation["components"]["parties"]]
    chance, sentences = random.Random(seed), []
    for parts in named:
        while (other := chance.choice(named))["page"] == parts["page"]:
            pass
        year = f" ({parts['year']})" if parts["year"] else ""
        sentences.append(
            f"See {' v. '.join(other['parties'])}, {parts['volume']} U.S. {parts['page']}{year}."
        )
    return "\n\n".join(sentences) + "\n"


def refuted(citations: Sequence[dict[str, Any]]) -> int:
    """These stand-in cases have no text, so only `wrong-case` refutes a citation."""
    return sum(citation["status"] == "refuted" for citation in citations)


def measure() -> Iterator[Row]:
    legal = corpora() / "legal"
    cases = supreme_court_cases(legal)
    with Caselaw(cases) as caselaw, tempfile.TemporaryDirectory() as folder:
        # The opinions cite regulations too, and the case-law stand-in answers 404 for those.
        environment = caselaw.environment | {"CITEWARDEN_ECFR_URL": caselaw.url}
        real = citations_to(cases, legal / "opinions", environment)
        yield _share("Real citations called wrong-case", refuted(real), real, "< 0.5%", 0, 0.005)
        Path(folder, "brief.txt").write_text(with_names_swapped(real))
        swapped = citations_to(cases, Path(folder), environment)
        yield _share(
            "The same with names swapped, called wrong-case", refuted(swapped), swapped, "> 98%", 0.98, 2
        )
    yield _quotations(legal / "opinions")
    yield from _speed(cases)


def _check(folder: Path, environment: Mapping[str, str]) -> Any:
    with tempfile.TemporaryDirectory() as cache:
        variables = {**os.environ, **environment, "CITEWARDEN_CACHE_DIR": cache}
        command = [CITEWARDEN, "check", "--format", "json"]
        return json.loads(subprocess.run(command, cwd=folder, env=variables, capture_output=True).stdout)


def _quotations(opinions: Path) -> Row:
    """Where one opinion quotes another. Against an unrelated text, every quotation is an error."""

    def errors(cases: Sequence[Case]) -> int:
        with Caselaw(cases) as caselaw:
            findings = _check(opinions, caselaw.environment | {"CITEWARDEN_ECFR_URL": caselaw.url})[
                "findings"
            ]
        return sum(finding["rule"] in ("quote-altered", "quote-not-found") for finding in findings)

    cases = list(_with_texts(opinions / "supreme-court"))
    wrong, checked = errors(cases), errors([replace(case, opinions=["Vacated."]) for case in cases])
    return Row(
        "Courts' own quotations given an error", f"{wrong} of {checked}", result=f"{wrong / checked:.1%}"
    )


def _with_texts(folder: Path) -> Iterator[Case]:
    texts = defaultdict(list)
    for file in sorted(folder.iterdir()):
        texts[file.name.partition("_")[0]].append(file.read_text(errors="replace"))
    for number, opinions in texts.items():
        caption = _CAPTION.match(opinions[0])
        if cited := (
            f"{' '.join(caption[2].split())}, {caption[1]}" if caption else _UNCAPTIONED.get(number)
        ):
            name, _, cite = cited.rpartition(", ")
            yield Case(name, cite, int(cite.split()[-1]) + _LONGEST_CASE, opinions=opinions)


def _share(work: str, count: int, among: Sequence[object], target: str, low: float, high: float) -> Row:
    share = count / len(among)
    return Row(work, f"{count:,} of {len(among):,}", "", f"{share:.2%}", target, low <= share < high)


def _speed(cases: Sequence[Case]) -> Iterator[Row]:
    simple = [case for case in cases if case.name.count(" v. ") == 1 and "," not in case.name]
    times = {}
    for count in (40, 400):
        cited = random.Random(count).sample(simple, count)
        for case in cited:
            case.opinions = Case(case.name, case.cite, opinions=[_opinion(case.cite)]).opinions
        with Caselaw(cases, latency=_LATENCY) as caselaw, tempfile.TemporaryDirectory() as folder:
            brief = "\n\n".join(
                f'The Court held that "{_opinion(case.cite).split(". ")[200]}." {case.name}, {case.cite}.'
                for case in cited
            )
            Path(folder, "brief.txt").write_text(brief)
            environment = caselaw.environment | {"CITEWARDEN_CACHE_DIR": f"{folder}/.cache"}
            command = [CITEWARDEN, "check", "brief.txt"]
            times[count] = seconds(command, Path(folder), environment, runs=1)
            requests = len(caselaw.requests)
            warm = seconds(command, Path(folder), environment, runs=1)
            work = f"{count} cases, each quoted from a 40 KB opinion, {_LATENCY * 1000:.0f} ms a request"
            yield Row(f"{work}, cold", duration(times[count]), result=f"{requests} requests")
            yield Row(f"{work}, warm", duration(warm), result=f"{len(caselaw.requests) - requests} requests")
    yield slow_down("Ten times the cases", times[400], "40 cases", times[40], 12)


def _opinion(seed: str) -> str:
    chance = random.Random(seed)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(1500)]
    return ". ".join(" ".join(chance.choices(words, k=15)).capitalize() for _ in range(400)) + "."
