"""The fence of a Markdown code block, which gets copied with a file from a web page or a chat."""

from __future__ import annotations

import re

FENCE = re.compile(r"(?:`{3,}|~{3,})[ \t]*[\w+.-]*(?:[ \t]+[\w-]+=.*)?")
FENCE_REASON = "this is the fence of a Markdown code block, pasted with the file"
FENCE_FIX = "Delete the fence lines (``` or ~~~) and any text outside them."
