"""Every installed dependency is under a permissive licence, or docs/licences.md says what it is under."""

import re
import tomllib
from fnmatch import fnmatch
from importlib.metadata import PackageNotFoundError, distribution

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.docs.pages import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PARTS = {"core": PROJECT["dependencies"]} | {k: v for k, v in PROJECT["optional-dependencies"].items() if k != "dev"}
PERMISSIVE = re.compile(r"\b(MIT|0?BSD|Apache|ISC|PSF|Python Software Foundation|CNRI-Python|Zlib|CC0|BSL-1\.0)\b")
WITH_CONDITIONS = re.compile(r"[AL]?GPL|MPL|NVIDIA")


def installed(requirements, extras=(), found=None):
    """The metadata of those that are installed, and of all that they require, by name and extras."""
    found = {} if found is None else found
    for required in map(Requirement, requirements):
        key = (canonicalize_name(required.name), *sorted(required.extras))
        applies = not required.marker or any(required.marker.evaluate({"extra": extra}) for extra in ("", *extras))
        if applies and key not in found:
            try:
                package = distribution(required.name)
            except PackageNotFoundError:
                continue
            found[key] = package.metadata
            installed(package.requires or (), required.extras, found)
    return found


def licence_of(metadata):
    """The License field comes last, since it often holds a whole text."""
    classifiers = (line for line in metadata.get_all("Classifier", ()) if line.startswith("License ::"))
    return metadata.get("License-Expression") or " AND ".join(classifiers) or metadata.get("License", "")[:80]


def conditions_of(licence):
    terms = (term for term in licence.split(" AND ") if WITH_CONDITIONS.search(term) or not PERMISSIVE.search(term))
    return {found[0] if (found := WITH_CONDITIONS.search(term)) else term or "no licence" for term in terms}


@pytest.mark.parametrize("part", PARTS)
def test_the_manual_gives_every_licence_with_conditions(part):
    rows = [row.split("|") for row in (ROOT / "docs/licences.md").read_text().splitlines() if row.startswith("| `")]
    if not (packages := installed(PARTS[part])):
        pytest.skip(f"needs the {part} extra")
    for (name, *_), metadata in packages.items():
        stated = "".join(row[3] for row in rows if any(fnmatch(name, named) for named in re.findall("`(.+?)`", row[1])))
        conditions = conditions_of(licence_of(metadata))
        assert conditions <= {*WITH_CONDITIONS.findall(stated), stated.strip()}, name
        assert part == "kkma" or not conditions & {"GPL", "AGPL"}, name


@pytest.mark.parametrize(
    ("licence", "conditions"),
    [
        ("BSD-3-Clause AND Apache-2.0 WITH LLVM-exception", set()),
        ("MPL-2.0 AND MIT", {"MPL"}),
        ("License :: OSI Approved :: GNU General Public License v3 or later (GPLv3+)", {"GPL"}),
        ("MIT AND CC-BY-NC-4.0", {"CC-BY-NC-4.0"}),
        ("", {"no licence"}),
    ],
)
def test_a_licence_that_is_not_known_to_be_permissive_is_caught(licence, conditions):
    assert conditions_of(licence) == conditions
