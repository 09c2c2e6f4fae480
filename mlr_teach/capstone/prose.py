"""Markdown as HTML, with its maths as MathML, which a browser draws with no script."""

import html
import re
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin


def mathml(latex: str, options: dict[str, Any]) -> str:
    """A formula as MathML, or as its source if it cannot be read."""
    plain = re.sub(r"\\(begin|end)\{(?:aligned|align|split)\}", r"\\\1{align*}", latex)
    plain = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", plain)
    display = "block" if options["display_mode"] else "inline"
    try:
        element = convert_to_element(plain, display=display)
    except Exception:  # its many errors have no common parent
        return f'<code class="unread">{html.escape(latex)}</code>'
    return tostring(element, "unicode").replace("&amp;#x", "&#x")  # it writes symbols as entities


PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, allow_digits=False, double_inline=True, renderer=mathml)
    .use(amsmath_plugin, renderer=lambda latex: mathml(latex, {"display_mode": True}))
)


def prose_html(text: str) -> str:
    """Markdown as Jupyter reads it, where a doubled backslash escapes a dollar or opens maths."""
    text = re.sub(r"\\\\\((.+?)\\\\\)", r"$\1$", text).replace("\\\\$", "\\$")
    return PARSER.render(text)
