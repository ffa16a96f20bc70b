"""Writes real records as references in several styles, correct and falsified, and scores the findings."""

import html
import json
import random
import re
import unicodedata
from typing import NamedTuple

ACCUSATIONS = {"unregistered-identifier", "wrong-work", "reference-mismatch", "reference-not-found"}
_ACCENTS = {
    "\u0301": "'",
    "\u0300": "`",
    "\u0308": '"',
    "\u0303": "~",
    "\u0302": "^",
    "\u030c": "v",
    "\u0327": "c",
}


class Paper(NamedTuple):
    doi: str
    title: str
    authors: list  # of (given, family)
    year: int
    venue: str


def real_records(corpora):
    """Crossref's records, and the entries in arXiv's recorded replies."""
    lines = (corpora / "scholarly/crossref-works.jsonl").read_text().splitlines()
    replies = [json.loads(path.read_text()) for path in sorted((corpora / "scholarly/arxiv").iterdir())]
    feeds = "".join(reply["body"] for reply in replies if reply["status_code"] == 200)
    return [json.loads(line) for line in lines], sorted(set(re.findall(r"(?s)<entry>.*?</entry>", feeds)))


def papers_of(records, entries):
    papers = [
        Paper(
            record["DOI"],
            _plain(record["title"][0]),
            [(a.get("given", ""), a.get("family") or a["name"]) for a in record.get("author", [])],
            record["published"]["date-parts"][0][0],
            _plain(record.get("container-title", [""])[0]),
        )
        for record in records
        if record.get("title")
    ]
    for entry in entries:
        paper, title, year = (
            re.search(pattern, entry, re.S)[1]
            for pattern in (r"/abs/(.*?)v\d+<", r"<title>(.*?)<", r"<published>(\d+)")
        )
        names = [name.rpartition(" ")[::2] for name in re.findall(r"<name>(.*?)<", entry)]
        papers.append(Paper(f"10.48550/arXiv.{paper}", _plain(title), names, int(year), "arXiv"))
    return papers


def falsified(papers, part, seed=0):
    """Each paper with one part taken from another. Only a record that has authors can refute any."""
    chance = random.Random(seed)
    signed = [paper for paper in papers if paper.authors]
    for paper in signed if part == "authors" else papers:
        other = chance.choice(signed)
        while other.title.lower() == paper.title.lower() or other.authors == paper.authors:
            other = chance.choice(signed)
        yield paper._replace(**{part: getattr(other, part)})


def apa(p):
    names = [f"{family}, {_initials(given)}".rstrip(", ") for given, family in p.authors]
    if len(names) > 20:
        names = [*names[:19], f". . . {names[-1]}"]
    elif len(names) > 1:
        names[-1] = f"& {names[-1]}"
    lead = f"{', '.join(names)} ({p.year}). {p.title}." if names else f"{p.title}. ({p.year})."
    return f"{lead} {f'*{p.venue}*, *12*(3), 45–67. ' if p.venue else ''}{_link(p)}"


def ieee(p):
    names = [f"{_initials(given)} {family}".strip() for given, family in p.authors]
    lead = (
        f"{names[0]} *et al.*"
        if len(names) > 6
        else ", and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    )
    parts = [lead and f"{lead},", f'"{p.title},"', p.venue and f"*{p.venue}*, vol. 12, pp. 1999–2004,"]
    return " ".join([*filter(None, parts), f"{p.year}{f', doi: {p.doi}' if p.doi else ''}."])


def vancouver(p):
    names = [f"{family} {re.sub(r'[. -]', '', _initials(given))}".strip() for given, family in p.authors]
    lead = ", ".join(names[:6] + ["et al"] * (len(names) > 6))
    parts = [lead, p.title, p.venue, f"{p.year};12(3):45-67", p.doi and f"doi:{p.doi}"]
    return ". ".join(filter(None, parts))


def chicago(p):
    names = [f"{g} {f}".strip() if n else f"{f}, {g}".strip(", ") for n, (g, f) in enumerate(p.authors[:10])]
    lead = ", and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"{lead and lead.rstrip('.') + '. '}“{p.title}.” {p.venue} 12, no. 3 ({p.year}): 45–67. {_link(p)}"


def evidence(p):
    names = [f"{given} {family}".strip() for given, family in p.authors] or ["Example Press"]
    lead = f"{names[0]} et al" if len(names) > 3 else ", ".join(names)
    return f'**[T1/S1]** {lead}. "{p.title}". Published {p.year}. Retrieved 2026-01-20. {_link(p)}'


def bibtex(p):
    authors = " and ".join(f"{family}, {given}" if given else f"{{{family}}}" for given, family in p.authors)
    fields = {"author": _latex(authors), "title": _latex(p.title), "journal": _latex(p.venue), "year": p.year}
    body = "".join(f" {name} = {{{value}}}," for name, value in {**fields, "doi": p.doi}.items() if value)
    return f"@article{{KEY,{body} }}"


STYLES = (apa, ieee, evidence, bibtex, vancouver, chicago)


def document(style, papers):
    """A file's name and text. The paper at index n is on line n + 5."""
    if style is bibtex:
        return "papers.bib", "\n" * 4 + "".join(
            bibtex(p).replace("KEY", f"k{n}", 1) + "\n" for n, p in enumerate(papers)
        )
    entries = "".join(f"{number}. {style(paper)}\n" for number, paper in enumerate(papers, 1))
    return "papers.md", f"# Papers\n\n## Sources\n\n{entries}"


def accused(findings):
    """The messages, by the index of the paper."""
    return {f["line"] - 5: f"{f['rule']}: {f['message']}" for f in findings if f["rule"] in ACCUSATIONS}


def _link(paper):
    return f"https://doi.org/{paper.doi}" if paper.doi else ""


def _plain(text):
    return " ".join(re.sub(r"<[^>]+>", "", html.unescape(html.unescape(text))).split())


def _initials(given):
    return " ".join(
        "-".join(f"{p[0].upper()}." for p in word.split("-") if p) for word in re.findall(r"\w[\w-]*", given)
    )


def _latex(text):
    text = unicodedata.normalize("NFD", re.sub(r"[&%#_$]", r"\\\g<0>", text))
    return re.sub(f"([A-Za-z])([{''.join(_ACCENTS)}])", lambda m: f"{{\\{_ACCENTS[m[2]]}{{{m[1]}}}}}", text)
