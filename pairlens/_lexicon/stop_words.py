"""The words that carry grammar rather than content."""

STOP_WORDS = frozenset(
    """
    a an the this that these those some any each every either neither another such
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    be am is are was were been being have has had having do does did doing
    will would shall should can could may might must
    's 're 'm 've 'll 'd n't ca wo sha not no nor
    and or but so if then than as because while although though whether
    of in on at to for from by with about into onto upon through
    also just very too
    """.split()  # noqa: SIM905
)
