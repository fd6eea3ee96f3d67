"""Reads one sheet of an Excel workbook. calamine gives the cells, but not their number formats."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import parse
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from pairlens._io.cells import tidy
from pairlens._io.messages import listed, quoted
from pairlens._io.readers.grid import read_grid
from pairlens._io.readers.header import has_known_names
from pairlens._io.readers.number_formats import BUILT_IN, as_cell, changes_text
from pairlens._io.readers.records import Content, Options, Record
from pairlens._io.readers.source import Source
from pairlens._runtime.compression import reporting_damage
from pairlens._runtime.errors import InputError

Formats = dict[tuple[int, int], str]  # format codes, by row and column, from 0

_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_SHARED_USE = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})<""")


def read_xlsx(source: Source, archive: ZipFile, options: Options) -> Content:
    """Read the sheet asked for, or the only one with a table. Cells keep their types."""
    with reporting_damage(source.title):
        _check_size(archive, source.title)
        with CalamineWorkbook.from_filelike(source.whole()) as workbook:
            sheet = _choose_sheet(workbook, source.title, options)
        records = _records(sheet, _number_formats(archive, sheet.name))
    content = read_grid(records, source.title, options, "row")
    content.row_count = sheet.end[0] + 1 if sheet.end else 0
    return content


def _check_size(archive: ZipFile, name: str) -> None:
    """Refuse a small file that would fill memory.

    calamine holds a sheet as one dense block, with a copy of a shared text in each of its cells.
    """
    if sum(member.file_size for member in archive.infolist()) > 2 << 30:
        raise InputError(f"{name} unpacks to over 2 GB. Save the sheet as CSV.")
    sizes = [0]  # of what comes before the shared texts, and then of each
    for member in (x for x in archive.namelist() if x.lower().endswith("sharedstrings.xml")):
        for block in _blocks(archive, member):
            continued, *started = map(len, re.split(rb"<(?:\w+:)?si[\s/>]", block))
            sizes[-1:] = [sizes[-1] + continued, *started]
    for member in archive.namelist():
        height, letters, filled, text = 0, {b"A"}, 0, 0
        for block in _blocks(archive, member):
            cells = _CELL.findall(block)
            letters.update(column for column, _ in cells)
            height, filled = max([height, *(int(row) for _, row in cells)]), filled + len(cells)
            text += sum(sum(sizes[i + 1 : i + 2]) for i in map(int, _SHARED_USE.findall(block)))
        width = 1 + max(_place(column + b"1")[1] for column in letters)
        if text > 1 << 30:
            raise InputError(f"{name} unpacks to over 1 GB of text. Save the sheet as CSV.")
        if height * width > max(5_000_000, 10 * filled):
            raise InputError(
                f"{name} has a nearly empty sheet of {height:,} rows by {width:,} columns. "
                "Delete the cells far outside the table, or save the sheet as CSV."
            )


def _blocks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """A member's bytes, cut only before a tag."""
    with archive.open(member) as file:
        tail = b""
        while block := file.read(1 << 20):
            block, bracket, rest = (tail + block).rpartition(b"<")
            tail = (bracket + rest)[: 1 << 20]
            yield block
        yield tail


def _place(reference: bytes) -> tuple[int, int]:
    return xl_cell_to_rowcol(reference.decode().upper())


def _choose_sheet(workbook: CalamineWorkbook, name: str, options: Options) -> CalamineSheet:
    names = workbook.sheet_names
    if options.sheet is not None:
        by_key = {str(number): title for number, title in enumerate(names, 1)}
        by_key |= {tidy(x).casefold(): x for x in names if isinstance(options.sheet, str)}
        if title := by_key.get(tidy(wanted := str(options.sheet)).casefold()):
            return workbook.get_sheet_by_name(title, load_merged_cells=True)
        raise InputError(f"--sheet: {name} has no sheet {quoted(wanted)}, only {listed(names)}.")
    visible = [x.name for x in workbook.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
    sheets = [
        workbook.get_sheet_by_name(title, load_merged_cells=True) for title in visible or names
    ]
    filled = [sheet for sheet in sheets if sheet.end] or sheets[:1]
    # A sheet of notes beside the table is no reason to ask.
    table, *others = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 1] or filled
    has_header = any(has_known_names(row, options.names) for row in table.to_python(nrows=30))
    if others or (len(filled) > 1 and not has_header):
        titles = listed([sheet.name for sheet in filled])
        raise InputError(f"{name} has several sheets: {titles}. Choose one with --sheet.")
    return table


def _number_formats(archive: ZipFile, title: str) -> Formats:
    """The code of each cell of a sheet that has a number format."""

    def find(member: str, path: str) -> list[dict[str, str]]:
        found = parse(archive.open(member)).findall(path) if member in members else []
        return [{key.rpartition("}")[2]: value for key, value in x.items()} for x in found]

    members = archive.namelist()
    own = find("xl/styles.xml", "{*}numFmts/{*}numFmt")
    codes, styles = BUILT_IN | {x["numFmtId"]: x["formatCode"] for x in own}, {}
    for number, style in enumerate(find("xl/styles.xml", "{*}cellXfs/{*}xf")):
        if changes_text(code := codes.get(style.get("numFmtId", ""), "")):
            styles[b"%d" % number] = code
    if not styles:
        return {}
    link = next(x["id"] for x in find("xl/workbook.xml", ".//{*}sheet") if x["name"] == title)
    target = next(x["Target"] for x in find("xl/_rels/workbook.xml.rels", "*") if x["Id"] == link)
    blocks = _blocks(archive, "xl/" + target.lstrip("/").removeprefix("xl/"))
    cells = (cell for block in blocks for cell in _CELL.finditer(block))
    styled = ((cell, n) for cell in cells for n in re.findall(rb"""\ss=["'](\d+)""", cell[0]))
    return {_place(cell[1] + cell[2]): styles[n] for cell, n in styled if n in styles}


def _records(sheet: CalamineSheet, formats: Formats) -> Iterator[Record]:
    """A cell that is merged over several rows stands in each of them that is not empty."""
    left, above = sheet.start[1] if sheet.start else 0, {}
    last_rows = {first: last for first, (last, _) in sheet.merged_cell_ranges or ()}
    for row, values in enumerate(sheet.iter_rows() if sheet.end else ()):
        cells = [as_cell(x, formats.get((row, column))) for column, x in enumerate(values, left)]
        for i, cell in enumerate(cells if last_rows and set(cells) != {None} else ()):
            if (row, left + i) in last_rows:
                above[i] = cell, last_rows[row, left + i]
            elif i in above and row <= above[i][1]:
                cells[i] = above[i][0]
        yield Record(row + 1, cells)
