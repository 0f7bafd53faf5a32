"""Invalidations. Each is complete at once: its paths are checked, and kept for the local edge."""

import re
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from cloudfront.resources import element, new_id

MAX_PATHS = 3000
MAX_WILDCARDS = 15
# Printable ASCII, less what RFC 1738 calls unsafe.
PATH = re.compile(r"/(?:[\w$&'()*+,./:;=?@!-]|%[0-9A-Fa-f]{2})*", re.ASCII)


def fault(batch: Element) -> tuple[str, str] | None:
    """The code and the message with which to refuse a batch."""
    paths = [path.text or "" for path in batch.iter("Path")]
    if batch.findtext("Paths/Quantity") != str(len(paths)):
        return "InconsistentQuantities", "Quantity is not the number of paths"
    if not paths or not all(PATH.fullmatch(path) and "%7e" not in path.lower() for path in paths):
        return "InvalidArgument", "A path cannot be invalidated"
    wildcards = sum(path.endswith("*") for path in paths)
    if wildcards > MAX_WILDCARDS or len(paths) - wildcards > MAX_PATHS:
        return "TooManyInvalidationsInProgress", "Too many paths or wildcards"
    return None


def completed(batch: Element) -> Element:
    now = datetime.now(UTC).isoformat().replace("+00:00", "Z")
    return element("Invalidation", batch, Id=f"I{new_id()[1:]}", Status="Completed", CreateTime=now)
