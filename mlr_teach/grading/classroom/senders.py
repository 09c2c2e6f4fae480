"""Who sent a file, from the name that Canvas or Moodle gave it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)(?P<late>(?:^|_)(?:LATE|late))?_(?P<user>[1-9]\d{0,19})_"
    r"(?:(?P<upload>[1-9]\d{0,19})_(?P<file>[^/]+\.zip(?=/)|[^/]+$)|(?:text|link)\.html$)"
)
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?)_(?P<user>\d{1,20})_assignsubmission_[a-z]+")


@dataclass(frozen=True, slots=True)
class Sender:
    """`user` is the system's number for the student. A later `upload` has a higher number."""

    system: str
    user: str
    name: str
    late: bool = False
    upload: int = 0


def find_senders(names: Iterable[str]) -> dict[str, Sender]:
    """The sender of each file whose name tells."""
    senders, canvas = {}, defaultdict(list)
    for name in names:
        found = filter(None, (MOODLE.search(name), CANVAS.search(name)))
        match = min(found, key=lambda m: m.start("user"), default=None)  # the rest is the student's
        if match and match.re is MOODLE:
            senders[name] = Sender("Moodle", match["user"], match["name"])
        elif match:
            canvas[match["user"]].append(match)
    for user, matches in canvas.items():
        for m in matches if _one_person(matches) else ():
            upload = int(m["upload"] or 0)
            senders[m.string] = Sender("Canvas", user, m["name"], bool(m["late"]), upload)
    return senders


def _one_person(matches: list[re.Match[str]]) -> bool:
    """hw_4_1_ann and hw_4_1_bob only look like Canvas's names, where an upload is one file."""
    uploads = {(match["upload"], match["file"]) for match in matches}
    return len({match["name"] for match in matches}) == 1 and len(dict(uploads)) == len(uploads)
