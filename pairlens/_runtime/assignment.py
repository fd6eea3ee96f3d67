"""Match the rows of a table of scores with its columns, one to one."""

import numpy as np

from pairlens._runtime.compiling import kernel


@kernel
def match_greedily(scores: np.ndarray, floor: float) -> np.ndarray:
    """Each row's column, or -1, taking scores above `floor` from the highest down.

    Of equal scores the earlier row wins, then the earlier column. A row and a column that are
    each other's best would be matched whenever their turn came, so following "my best" from
    side to side until it comes back finds the same matches without sorting all the scores.
    """
    n_rows, n_columns = scores.shape
    partner = np.full(n_rows, -1, np.int64)
    taken = np.zeros(n_columns, np.bool_)
    chain = np.empty(n_rows + n_columns + 1, np.int64)  # row, column, row, ...
    for start in range(n_rows):
        chain[0], size = start, int(partner[start] < 0)
        while size > 0:
            last, best, top = chain[size - 1], -1, floor
            if size % 2:
                for j in range(n_columns):
                    if scores[last, j] > top and not taken[j]:
                        best, top = j, scores[last, j]
            else:
                for i in range(n_rows):
                    if scores[i, last] > top and partner[i] < 0:
                        best, top = i, scores[i, last]
            if best < 0:
                break
            if size > 1 and best == chain[size - 2]:
                row, column = (last, best) if size % 2 else (best, last)
                partner[row], taken[column] = column, True
                size -= 2
            else:
                chain[size] = best
                size += 1
    return partner
