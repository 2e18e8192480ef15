"""KaTeX's stylesheet and fonts, subset to the commonly used characters."""

import io
import logging
import re
import string
from typing import NamedTuple

from notesite.core.cache import cache_on_disk
from notesite.core.files import add_content_hash
from notesite.vendor import read_package_files

# Each font is published in two parts: these characters, and all the rest.
# A browser fetches the rest only for a page that uses one of them.
COMMON_CHARACTERS = {
    *map(ord, string.printable + "\N{NO-BREAK SPACE}"),
    *map(ord, "αβγδεϵζηθκλμνπρστϕφχψωΓΔΘΛΠΣΦΩℓ"),
    *map(ord, "−×⋅±∗∘⊙≤≥≈∼∝≡≻∈⊆∩∪∖∅∣∥←→⇒⇔⟺⟹∞∂∇′⊤⊥¬∧∨√…⋯⌊⌋⌈⌉⟨⟩∑∏∫ˉˆ˜’"),
    0xE020,  # KaTeX's stroke through ≠
}
# Not U+200B: every subscript holds one, and no font has it, so a browser
# would fetch the rare part only to search it.
RARE_RANGE = "U+80-200A,U+200C-10FFFF"
# Their licence keeps the name KaTeX for fonts that have not been altered.
ORIGINAL_PREFIX, SUBSET_PREFIX = "KaTeX_", "Maths_"
LICENCE_NOTICE = 13  # its id in a font's table of names
FONT_FACE = re.compile(
    r"(@font-face{[^}]*?)src:url\(fonts/KaTeX_([\w-]+)\.[^}]*}"
)


class MathsFonts(NamedTuple):
    css: str
    files: dict[str, bytes]  # by path under assets/
    common_paths: dict[
        str, str
    ]  # each face's common part, as in `Main-Regular`


def _subset_font(face: str, is_common: bool) -> bytes | None:
    from fontTools import subset, ttLib  # slow to import

    # It would warn of each font's creation date, which is implausibly early.
    logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel("ERROR")
    [source] = read_package_files(
        "katex", f"dist/fonts/KaTeX_{face}.ttf"
    ).values()
    font = ttLib.TTFont(io.BytesIO(source), recalcTimestamp=False)
    code_points = [
        c for c in font.getBestCmap() if (c in COMMON_CHARACTERS) == is_common
    ]
    if not code_points:
        return None
    # Hints are nearly half of each file, and matter only on coarse screens.
    subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=["*"]))
    subsetter.populate(unicodes=code_points)
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID != LICENCE_NOTICE:
            record.string = str(record).replace(ORIGINAL_PREFIX, SUBSET_PREFIX)
    font.flavor = "woff2"
    font.save(file := io.BytesIO())
    return file.getvalue()


@cache_on_disk
def build_maths_fonts() -> MathsFonts:
    files, common_paths = {}, {}
    common_ranges = ",".join(
        f"U+{c:X}" for c in sorted(COMMON_CHARACTERS) if c > 0x7F
    )

    def split_face(match: re.Match[str]) -> str:
        opening, face = match.groups()
        rules = ""
        for is_common in (False, True):  # browsers try the later rule first
            if font := _subset_font(face, is_common):
                path = add_content_hash(f"vendor/katex/{face}-*.woff2", font)
                files[path] = font
                rules += f"{opening}src:url({path})"
                if is_common:
                    common_paths[face] = path
                unicode_range = (
                    f"U+0-7F,{common_ranges}" if is_common else RARE_RANGE
                )
                rules += f";unicode-range:{unicode_range}}}"
        return rules

    [css] = read_package_files("katex", "dist/katex.min.css").values()
    split = FONT_FACE.sub(split_face, css.decode())
    return MathsFonts(
        split.replace(ORIGINAL_PREFIX, SUBSET_PREFIX), files, common_paths
    )
