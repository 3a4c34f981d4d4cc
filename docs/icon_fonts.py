"""Downloads the icon fonts that the icon classifier learns from.

    python docs/icon_fonts.py runs/icons

It needs `npm` on the PATH. For each set it writes SET.ttf, and SET.json with the codepoints of each icon name.
Names lose their style suffixes, so `home` lists the glyphs of `home`, `home-outline` and `home_filled`.
A glyph can have several names. The outlined and round Material fonts have CFF outlines.
"""

import argparse
import json
import re
import struct
import subprocess
import tarfile
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple


class Set(NamedTuple):
    makers: str
    licence: str
    package: str
    font: str
    names: str


def material(style: str) -> Set:
    font = f"iconfont/material-icons{style}.woff"
    return Set("Google", "Apache-2.0", "material-icons@1.13.14", font, "css/material-icons.css")


def phosphor(style: str) -> Set:
    files = f"src/{style}/Phosphor-{style.title()}.ttf", f"src/{style}/style.css"
    return Set("Phosphor Icons", "MIT", "@phosphor-icons/web@2.1.2", *files)


def bundled(makers: str, licence: str, font: str, names: str) -> Set:
    return Set(makers, licence, "react-native-vector-icons@10.3.0", f"Fonts/{font}.ttf", f"glyphmaps/{names}.json")


SETS = {
    "material": material(""),
    "material-outlined": material("-outlined"),
    "material-round": material("-round"),
    "mdi": Set(
        "Pictogrammers",
        "Apache-2.0",
        "@mdi/font@7.4.47",
        "fonts/materialdesignicons-webfont.ttf",
        "css/materialdesignicons.css",
    ),
    "lucide": Set(
        "Lucide Contributors, Cole Bemis", "ISC", "lucide-static@0.469.0", "font/lucide.ttf", "font/lucide.css"
    ),
    "tabler": Set("Paweł Kuna", "MIT", "@tabler/icons-webfont@2.47.0", "fonts/tabler-icons.ttf", "tabler-icons.css"),
    "remix": Set("Remix Design", "Apache-2.0", "remixicon@4.6.0", "fonts/remixicon.ttf", "fonts/remixicon.css"),
    "phosphor-light": phosphor("light"),
    "phosphor-bold": phosphor("bold"),
    "phosphor-fill": phosphor("fill"),
    "fontawesome": Set(
        "Fonticons, Inc.",
        "OFL-1.1 (font), CC-BY-4.0 (icons)",
        "@fortawesome/fontawesome-free@6.7.2",
        "webfonts/fa-solid-900.ttf",
        "css/fontawesome.css",
    ),
    "ionicons": bundled("Ionic", "MIT", "Ionicons", "Ionicons"),
    "antdesign": bundled("Ant Design", "MIT", "AntDesign", "AntDesign"),
    "octicons": bundled("GitHub", "MIT", "Octicons", "Octicons"),
}
STYLES = re.compile(r"(-(outlined?|fill|filled|line|sharp|round|rounded|bold|light|thin|regular|solid|o|16|20|24))+$")
CSS_RULE = re.compile(r'\.[a-z]+-([\w-]+)(?:::?before)?\s*\{\s*(?:content|--fa):\s*"\\([0-9a-fA-F]{4,5})"')


def unwrap(font: bytes) -> bytes:
    """The plain font inside a WOFF file. Any other font comes back as it is."""
    if not font.startswith(b"wOFF"):
        return font
    flavour, count = struct.unpack_from(">4s4xH", font, 4)
    power = count.bit_length() - 1
    head, body = struct.pack(">4s4H", flavour, count, 16 << power, power, 16 * count - (16 << power)), b""
    for tag, start, stored, size, checksum in struct.iter_unpack(">4s4I", font[44 : 44 + 20 * count]):
        head += struct.pack(">4s3I", tag, checksum, 12 + 16 * count + len(body), size)
        table = font[start : start + stored]
        body += (zlib.decompress(table) if stored < size else table) + bytes(-size % 4)
    return head + body


def characters(font: bytes) -> set[int]:
    """The codepoints in the ranges of the font's `cmap` table, formats 4 and 12."""
    (cmap,) = struct.unpack_from(">I", font, font.index(b"cmap") + 8)
    ranges: list[tuple[int, ...]] = []
    for record in range(struct.unpack_from(">H", font, cmap + 2)[0]):
        at = cmap + struct.unpack_from(">I", font, cmap + 8 + 8 * record)[0]
        form, size, groups = struct.unpack_from(">H4xH4xI", font, at)
        if form == 4:
            ends, starts = (struct.unpack_from(f">{size // 2}H", font, at + it) for it in (14, 16 + size))
            ranges += zip(starts, ends, strict=True)
        elif form == 12:
            ranges += struct.iter_unpack(">2I4x", font[at + 16 : at + 16 + 12 * groups])
    return {code for start, end in ranges for code in range(start, end + 1)}


def codepoints(table: str, present: set[int]) -> dict[str, list[int]]:
    """Reads a JSON glyph map or a style sheet. These can name glyphs that the font lacks."""
    if table.startswith("{"):
        pairs = list(json.loads(table).items())
    else:
        pairs = [(name, int(code, 16)) for name, code in CSS_RULE.findall(table)]
    names: dict[str, set[int]] = {}
    for name, code in pairs:
        if code in present:
            names.setdefault(STYLES.sub("", name.lower().replace("_", "-")), set()).add(code)
    return {name: sorted(codes) for name, codes in sorted(names.items())}


def download(package: str, folder: str) -> Path:
    command = ["npm", "pack", "--loglevel=error", package]
    return Path(
        folder, subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    )


def read(archive: Path, path: str) -> bytes:
    with tarfile.open(archive) as files:
        file = files.extractfile(f"package/{path}")
        assert file, f"{path} is not a file"
        return file.read()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="the folder for the fonts")
    out = parser.parse_args().out
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        archives = {package: download(package, folder) for package in {it.package for it in SETS.values()}}
        for name, it in SETS.items():
            font = unwrap(read(archives[it.package], it.font))
            names = codepoints(read(archives[it.package], it.names).decode(), characters(font))
            (out / f"{name}.ttf").write_bytes(font)
            (out / f"{name}.json").write_text(json.dumps(names))
            print(f"{name}: {len(names)} names, by {it.makers}, {it.licence}")


if __name__ == "__main__":
    main()
