"""The register of faults.

A fault is a function of the scope, a `filler` of correct statements without barriers, and its witnesses: one or two
work-items that are sure to reach it. It returns statements whose faulty lines end in HERE or OTHER.
"""

import dataclasses
from collections.abc import Callable


@dataclasses.dataclass
class Recipe:
    write: Callable
    kind: str
    # The second witness is in the "same" group as the first, in an "other" group, or there is none.
    partner: str | None
    # Whether the statements have a barrier or a copy, so that whole groups must reach them.
    collective: bool
    share: int


RECIPES = []


def fault(kind, partner=None, collective=False, share=1):
    def register(function):
        RECIPES.append(Recipe(function, kind, partner, collective, share))
        return function
    return register


def describe(s, *details, buffer=None):
    """Records the variant that was chosen, and the memory that the finding must name."""
    s.kernel.fault.variant = " ".join([s.kernel.fault.variant, *details])
    s.kernel.fault.buffer = buffer
