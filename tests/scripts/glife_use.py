"""Checks the glife package through the star import that most scripts use."""

from glife import *

assert (inside, outside, left_right, top_bottom, up_down, clockwise, anticlockwise) == (0, 1, 0, 1, 1, 0, 1)
for cursor in (draw, pick, select, move, zoomin, zoomout):
    golly.setcursor(cursor)
assert validint("-12,345")
assert not any(validint(text) for text in ("", "-", ",", "1e3", "4\n"))

rule("B2/S")
assert golly.getrule() == "B2/S"
rule()
assert golly.getrule() == "B3/S23"
setposint(7000, -3)
assert getposint() == (7000, -3)

box = rect([6999, -4, 3, 2])
assert box == [6999, -4, 3, 2]
assert (box.empty, box.left, box.top, box.right, box.bottom, box.wd, box.height) == (False, 6999, -4, 7001, -3, 3, 2)
assert box.visible() and not rect([0, 0, 1, 1]).visible()
assert rect([]).empty and getminbox([]).empty and getminbox([0]).empty
assert getminbox([8, 3, 2, 5, 7, 1, 0]) == [5, 3, 4, 5]
assert getminbox([8, 3, 2]) == [8, 3, 1, 1]
assert getminbox(pattern("4o!", 2, 0, rcw)) == [2, 0, 1, 4]
for bad in ([1, 2], [0, 0, 1, 0]):
    try:
        rect(bad)
    except (TypeError, ValueError):
        continue
    raise AssertionError(f"rect took {bad}")

row, dot = pattern("3o!"), pattern([1, 2])
turned = [dot.apply(matrix) for matrix in (identity, flip, flip_x, flip_y, swap_xy, swap_xy_flip, rcw, rccw)]
assert turned == [[1, 2], [-1, -2], [-1, 2], [1, -2], [2, 1], [-2, -1], [-2, 1], [2, -1]]
assert dot(10, 20, rcw) == [8, 21]
assert dot.translate(1, 1) == [2, 3]
assert dot(*compose((3, 0, rccw), (0, 5, swap_xy))) == [-1, 10]
assert row[1] == [1, -1, 1, 0, 1, 1]
assert row.evolve(2) == row
assert row[::2] == [0, 1, 2]
assert (dot + [5, 6])(1, 0) == [2, 2, 6, 6]

total = pattern(dot)
total += pattern("C!")
assert total == [1, 2, 1, 0, 0, 3, 0] and isinstance(total, pattern)
assert dot == [1, 2]
total.transform = "a script's own field"

row.display("row", 0, 5)
dot.put(0, 0, flip)
# Indexing a pattern runs it, so the commands must read one without indexing.
golly.putcells(dot)
assert golly.getcells(golly.getrect()) == [-1, -2, 1, 2, 0, 5, 1, 5, 2, 5]
assert golly.getname() == "row"
path = golly.getdir("temp") + "glife.rle"
row.save(path)
assert load(path)[2] == row

description("ok")
