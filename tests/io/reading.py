"""Read a whole table back, to check what was written or parsed."""

from pairlens._io import Rows, open_table


def read_table(source):
    with open_table(source) as table:
        return next(table.chunks(None), None) or Rows({name: [] for name in table.columns}, [])
