"""The patterns, rectangles and constants that scripts get from `glife`.

There is no `__all__`, because scripts expect `from glife import *` to give them `golly` too.
"""

from __future__ import annotations

import pkgutil
import re
from typing import Any, Iterable, List, Sequence, Tuple

import golly as golly

# Submodules such as `glife.base` and `glife.text` come from an installed Golly, which is later on `sys.path`.
__path__ = pkgutil.extend_path(__path__, __name__)

_Matrix = Sequence[int]
_Transformation = Tuple[int, int, _Matrix]

inside, outside = 0, 1
left_right, top_bottom, up_down = 0, 1, 1
clockwise, anticlockwise = 0, 1

draw, pick, select, move, zoomin, zoomout = "Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"

# A matrix is (axx, axy, ayx, ayy), and y grows downwards.
identity = (1, 0, 0, 1)
flip = (-1, 0, 0, -1)
flip_x = (-1, 0, 0, 1)
flip_y = (1, 0, 0, -1)
swap_xy = (0, 1, 1, 0)
swap_xy_flip = (0, -1, -1, 0)
rcw = (0, -1, 1, 0)
rccw = (0, 1, -1, 0)


class rect(List[int]):
    """The list `[x, y, width, height]` with names for its edges, or an empty list that has only `empty`."""

    def __init__(self, box: Iterable[int] = ()) -> None:
        super().__init__(box)
        self.empty = not self
        if self.empty:
            return
        if len(self) != 4:
            raise TypeError("rect needs [] or [x, y, width, height]")
        self.x, self.y, self.wd, self.ht = self
        self.left, self.top, self.width, self.height = self
        if self.wd <= 0 or self.ht <= 0:
            raise ValueError("rect needs a positive width and height")
        self.right = self.x + self.wd - 1
        self.bottom = self.y + self.ht - 1

    def visible(self) -> bool:
        """Tells whether all of the rectangle is in view."""
        return bool(golly.visrect(self))


class pattern(List[int]):
    """A cell list for which `a + b` joins, `a[n]` runs n generations, and `a(x, y, A)` transforms."""

    def __init__(self, source: str | Iterable[int] = (), x0: int = 0, y0: int = 0, A: _Matrix = identity) -> None:
        """Takes RLE, a drawing or cells. As in Golly, only text is moved by the other arguments."""
        super().__init__(golly.parse(source, x0, y0, *A) if isinstance(source, str) else source)

    def __add__(self, other: Sequence[int]) -> pattern:  # type: ignore[override]
        return pattern(self).__iadd__(other)

    # `typing.Self` needs Python 3.11.
    def __iadd__(self, other: Sequence[int]) -> pattern:  # type: ignore[override]  # noqa: PYI034
        # Two lists of pairs need no conversion, which saves sending a growing pattern to the program each time.
        if len(self) % 2 == 0 and len(other) % 2 == 0:
            self.extend(other)
        else:
            self[:] = golly.join(list(self), list(other))
        return self

    def __getitem__(self, key: Any) -> Any:
        """A number runs the pattern, while a slice gives part of the plain list."""
        return super().__getitem__(key) if isinstance(key, slice) else self.evolve(key)

    def __call__(self, x: int = 0, y: int = 0, A: _Matrix = identity) -> pattern:
        """Applies the matrix and then the offset."""
        return pattern(golly.transform(self, x, y, *A))

    def translate(self, x: int, y: int) -> pattern:
        return self(x, y)

    def apply(self, A: _Matrix) -> pattern:
        return self(0, 0, A)

    def evolve(self, generations: int) -> pattern:
        """Returns the pattern as it is that much later under the current rule."""
        return pattern(golly.evolve(self, generations))

    def put(self, x: int = 0, y: int = 0, A: _Matrix = identity) -> None:
        """Adds the pattern to the board."""
        golly.putcells(self, x, y, *A)

    def display(self, title: str = "untitled", x: int = 0, y: int = 0, A: _Matrix = identity) -> None:
        """Replaces the board with the pattern, and fits the view to it."""
        golly.new(title)
        self.put(x, y, A)
        golly.fit()

    def save(self, path: str, desc: str | None = None) -> None:
        """Writes the pattern as RLE. Old scripts pass a description, which is ignored."""
        golly.store(self, path)


def load(path: str) -> pattern:
    """Reads a pattern file without changing the board."""
    return pattern(golly.load(path))


def getminbox(cells: Iterable[int]) -> rect:
    """Returns the smallest rectangle that holds a cell list or a pattern."""
    numbers = list(cells)
    stride = 2 + len(numbers) % 2
    # The last number is never an x, but may be padding.
    xs, ys = numbers[:-1:stride], numbers[1::stride]
    if not xs:
        return rect()
    left, top = min(xs), min(ys)
    return rect([left, top, max(xs) - left + 1, max(ys) - top + 1])


def compose(first: _Transformation, second: _Transformation) -> _Transformation:
    """Returns the transformation `(x, y, matrix)` that does `first` and then `second`."""
    x, y, (p, q, r, s) = first
    dx, dy, (a, b, c, d) = second
    return a * x + b * y + dx, c * x + d * y + dy, (a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s)


def rule(name: str = "B3/S23") -> None:
    """Sets the rule, which is Life unless another is given."""
    golly.setrule(name)


def description(text: str) -> None:
    """Prints the text, because a script cannot set a board's comments."""
    print(text)


def validint(text: str) -> bool:
    """Tells whether the text is a whole number. Commas are allowed, because `setgen` and `setpos` take them."""
    return re.fullmatch(r"[+-]?[0-9][0-9,]*", text) is not None


def getposint() -> tuple[int, int]:
    """Returns the cell in the middle of the view."""
    x, y = golly.getpos()
    return int(x), int(y)


def setposint(x: int, y: int) -> None:
    """Puts the cell in the middle of the view."""
    golly.setpos(str(x), str(y))


def getstring(prompt: str, initial: str = "", title: str = "") -> str:
    """Asks the user for a line of text."""
    return str(golly.getstring(prompt, initial, title))
