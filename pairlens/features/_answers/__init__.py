"""Look for a reference in an answer, given the question.

`rows` is the input. `markup`, `clauses`, `refusals` and `settling` find what the answer settles on.
`rulings` decides what is certain, through `choices`, `yes_no` and `results`, which compares
`amounts` and `formulas`. For the rest, `statements` and `evidence` read the judge's links between
the two texts, and the family `answer` sums them up.
"""
