"""Score how alike two English texts are, or how they relate, and see why.

`pairlens.features` turns a pair into numbers, `pairlens.ensemble` turns numbers into a prediction,
and `pairlens.pipelines` joins the two into jobs. All their names can be imported from here too.
`__init__.pyi` lists them. Each is imported on first use, so that `import pairlens` is quick.
"""

import lazy_loader

from pairlens._migrations import old_modules

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [n for n in _names if n not in ("baselines", "ensemble", "features", "pipelines")]
old_modules.install()
