"""Calls every command and checks its effect. The dialogs expect the answers typed, =, .../in.rle and .../out.rle."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Callable

import golly as g

TEMP = g.getdir("temp")
ELL = [0, 0, 0, 1, 0, 2, 1, 2]
GLIDER = [0, 0, 1, 0, 2, 0, 0, 1, 1, 2]  # It flies up and to the left.


def same(found: object, wanted: object) -> None:
    assert found == wanted, f"found {found!r}, expected {wanted!r}"


def refused(command: Callable[..., Any], *arguments: object, kind: type[BaseException] = RuntimeError) -> str:
    try:
        command(*arguments)
    except kind as error:
        return str(error)
    raise AssertionError(f"expected {kind.__name__}")


def board() -> Any:
    return g.getcells(g.getrect())


def start(cells: list[int], rule: str = "B3/S23") -> None:
    g.new("test")
    g.setrule(rule)
    g.putcells(cells)


def cells() -> None:
    same([g.empty(), g.getrect(), g.getrule(), g.numstates(), g.getpath()], [True, [], "B3/S23", 2, ""])
    g.setcell(-4, 7, 1)
    g.setcell(2, 5, 1)
    same([g.getcell(-4, 7), g.getcell(7, -4), g.empty(), g.getpop()], [1, 0, False, "2"])
    same([g.getrect(), board(), g.getcells([0, 0, 9, 9]), g.getcells([])], [[-4, 5, 7, 3], [2, 5, -4, 7], [2, 5], []])
    refused(g.setcell, 0, 0, 2)
    refused(g.getcells, [0, 0, 0, 1])
    start([])
    same(g.getcell(10, 20), 0)
    g.putcells(ELL, 10, 20, 0, 1, 1, 0)
    same([g.getcell(10, 20), board()], [1, [10, 20, 11, 20, 12, 20, 12, 21]])
    g.putcells([10, 20, 13, 21], 0, 0, 1, 0, 0, 1, "xor")
    g.putcells([11, 20], 0, 0, 1, 0, 0, 1, "not")
    same(board(), [12, 20, 12, 21, 13, 21])
    refused(g.putcells, ELL, 0, 0, 1, 0, 0, 1, "nand")
    start([3, 4])
    unwrapped = ((31415962 * 1000003) ^ 3) * 1000003 ^ 2
    same(g.hash([1, 1, 5, 5]), (unwrapped + 2**31) % 2**32 - 2**31)
    refused(g.hash, [])


def cell_lists() -> None:
    start([3, 4])
    same(g.parse("o$o$2o!"), ELL)
    same(g.parse("*.*", 1, 2, 0, -1, 1, 0), [1, 2, 1, 4])
    same(g.parse("C.pA!"), [0, 0, 3, 2, 0, 25, 0])
    same(g.transform([2, 3], 10, 20, 0, -1, 1, 0), [7, 22])
    same(g.transform([2, 3, 4], 1, 1), [3, 4, 4])
    same([g.join([5, 6], [1, 2]), g.join([5, 6], [1, 2, 3])], [[5, 6, 1, 2], [5, 6, 1, 1, 2, 3, 0]])
    same(g.join([], [0]), [])
    same(g.evolve(ELL, 1), [-1, 1, 0, 1, 0, 2, 1, 2])
    same(g.evolve(GLIDER, 40), g.transform(GLIDER, -10, -10))
    same(board(), [3, 4])


def selection() -> None:
    start(ELL)
    for command in (g.cut, g.copy, g.shrink, g.fitsel):
        refused(command)
    for command in (g.clear, g.flip, g.rotate, g.randfill):
        refused(command, 1)
    g.select([-5, -5, 20, 20])
    g.shrink()
    same(g.getselrect(), [0, 0, 2, 3])
    g.flip(0)
    same(board(), [1, 0, 1, 1, 0, 2, 1, 2])
    g.flip(1)
    same(board(), [0, 0, 1, 0, 1, 1, 1, 2])
    g.select([0, 0, 3, 3])
    g.rotate(0)
    same(board(), [2, 0, 0, 1, 1, 1, 2, 1])
    g.rotate(1)
    g.select([1, 0, 1, 2])
    g.clear(0)
    same(board(), [0, 0, 1, 2])
    g.shrink(True)
    same(g.getselrect(), [])
    g.select([0, 0, 1, 1])
    g.clear(1)
    same(board(), [0, 0])
    g.select([0, 0, 50, 40])
    g.randfill(25)
    assert abs(int(g.getpop()) - 500) < 200
    g.randfill(100)
    same([g.getpop(), g.getpop(",")], ["2000", "2,000"])
    refused(g.randfill, 0)
    g.select([])
    same(g.getselrect(), [])


def clipboard() -> None:
    start(ELL)
    g.select([-1, 0, 4, 3])
    g.copy()
    same(g.getclip(), [4, 3, 1, 0, 1, 1, 1, 2, 2, 2])
    assert "bo$bo$b2o!" in g.getclipstr()
    g.select([0, 2, 2, 1])
    g.cut()
    same(board(), [0, 0, 0, 1])
    g.paste(0, 1, "xor")
    same(board(), [0, 0, 1, 1])
    g.setclipstr("x = 2, y = 2\nbo!")
    same(g.getclipstr(), "x = 2, y = 2\nbo!")
    g.paste(0, 0, "or")
    same(board(), [0, 0, 1, 0, 1, 1])
    g.paste(-1, 0, "and")
    same(board(), [0, 0, 1, 0, 1, 1])
    g.paste(0, 0, "copy")
    same(board(), [1, 0])
    refused(g.paste, 0, 0, "nand")


def running() -> None:
    start(GLIDER)
    same(g.getcell(0, 0), 1)
    g.run(12)
    same([g.getgen(), g.getrect(), g.getcell(0, 0)], ["12", [-3, -3, 3, 3], 0])
    g.setbase(4)
    g.setstep(5)
    g.step()
    same([g.getbase(), g.getstep(), g.getgen(","), g.getrect()], [4, 5, "1,036", [-259, -259, 3, 3]])
    g.reset()
    same([g.getgen(), board()], ["0", GLIDER])
    g.setgen("2,000")
    g.setgen("-1")
    same(g.getgen(), "1999")
    refused(g.setgen, "soon")
    start(g.join(GLIDER, g.transform(GLIDER, 50, 0)))
    g.select([-10, -10, 20, 20])
    g.advance(0, 4)
    same([g.getgen(), g.getrect()], ["0", [-1, -1, 54, 4]])
    g.advance(1, 1)
    same([g.getcells([-10, -10, 20, 20]), g.getcell(51, -1)], [g.transform(GLIDER, -1, -1), 1])
    start([])
    g.run(5)
    same(g.getgen(), "0")
    g.setalgo("HashLife")
    same([g.getalgo(), g.getalgo(0)], ["HashLife", "QuickLife"])
    assert g.getalgo(g.numalgos() - 1)
    refused(g.getalgo, g.numalgos())
    refused(g.setalgo, "Abacus")


def rules() -> None:
    g.setrule("b63/s32")
    refused(g.setrule, "no such rule")
    same(g.getrule(), "B36/S23")
    start([0, 0, 1, 5, 0, 3, 0], "/2/5")
    same([g.numstates(), g.getcell(5, 0)], [5, 3])
    refused(g.setcell, 0, 0, 5)
    g.run(1)
    same(board(), [0, 0, 2, 5, 0, 4, 0])
    same(g.evolve(board(), 1), [0, 0, 3])
    g.setrule("/2/3")
    same(board(), [0, 0, 2, 5, 0, 2, 0])
    start(GLIDER, "B3/S23:T8,8")
    g.run(32)
    same(board(), GLIDER)
    start([-4, -3, 4, 2], "B3/S23:P9,6")
    same([g.getwidth(), g.getheight(), g.getrect()], [9, 6, [-4, -3, 9, 6]])
    refused(g.setcell, 0, 3, 1)
    refused(g.getcell, -5, 0)
    refused(g.select, [0, 0, 6, 1])
    start([])
    same([g.getwidth(), g.getheight()], [0, 0])


def files() -> None:
    path = TEMP + "api-python.rle"
    start(g.transform(GLIDER, 7, -9), "B38/S23")
    g.run(4)
    g.save(path, "rle")
    assert "B38/S23" in Path(path).read_text()
    refused(g.save, path, "bmp")
    start([])
    g.open(path)
    same([g.getrule(), g.getgen(), g.getrect(), g.getpath()], ["B38/S23", "4", [6, -10, 3, 3], path])
    same([g.getname(), g.load(path)], ["api-python.rle", GLIDER])
    g.store(g.transform(ELL, -3, 8), path)
    same(g.load(path), ELL)
    Path(path).write_text("#C a remark\nx = 1, y = 1\no!\n")
    g.open(path)
    assert "a remark" in g.getinfo()
    assert "api-python.rle" in g.getfiles(TEMP)
    refused(g.open, TEMP + "absent.rle")
    refused(g.load, TEMP + "absent.rle")
    g.setdir("download", TEMP)
    same(g.getdir("download"), TEMP)
    refused(g.setdir, "temp", TEMP)
    refused(g.getdir, "attic")


def view() -> None:
    start(g.transform(ELL, 9000, 0))
    g.setpos("-1,500", "25")
    g.setmag(2)
    same([g.getpos(), g.getpos(","), g.getmag(), g.getview()], [("-1500", "25"), ("-1,500", "25"), 2, (800, 600)])
    same([g.visrect([-1550, 0, 100, 50]), g.visrect([-1650, 0, 300, 50]), g.visrect(g.getrect())], [True, False, False])
    g.fit()
    assert g.visrect(g.getrect())
    g.select([-3000, 0, 2000, 10])
    g.fitsel()
    same([g.visrect(g.getselrect()), g.visrect(g.getrect())], [True, False])
    refused(g.setpos, "left", "0")
    g.autoupdate(True)
    g.update()
    # Scripts often give 0 and 1 as flags.
    g.autoupdate(0)
    g.setcursor("Move")
    same([g.setcursor("Pick"), g.getcursor()], ["Move", "Pick"])
    refused(g.setcursor, "Lasso")
    g.setoption("boldspacing", 7)
    same([g.setoption("boldspacing", 12), g.getoption("boldspacing")], [7, 12])
    refused(g.setoption, "volume", 1)
    g.setcolor("select", 1, 2, 3)
    same([g.setcolor("select", 4, 5, 6), g.getcolor("select")], [(1, 2, 3), (4, 5, 6)])
    refused(g.getcolor, "ceiling")
    g.setrule("/2/3")
    g.setcolors([0, 9, 8, 7, -1, 1, 2, 3])
    same(g.getcolors(), [0, 9, 8, 7, 1, 1, 2, 3, 2, 1, 2, 3])
    g.setcolors([200, 0, 0, 0, 0, 100])
    same([g.getcolors(1), g.getcolors(2)], [[1, 200, 0, 0], [2, 0, 0, 100]])
    refused(g.getcolors, 3)


def layers() -> None:
    start(ELL, "B36/S23")
    g.setname("first")
    same([g.duplicate(), board()], [1, ELL])
    g.setname("copy")
    g.setcell(9, 9, 1)
    same([g.addlayer(), g.empty(), g.getcell(9, 9), g.getrule(), g.numlayers()], [2, True, 0, "B36/S23", 3])
    g.movelayer(0, 2)
    same([g.getlayer(), g.getname(), g.getname(0), board()], [2, "first", "copy", ELL])
    g.setlayer(1)
    g.dellayer()
    same([g.getlayer(), g.numlayers(), g.getpop()], [0, 2, "5"])
    refused(g.setlayer, 2)
    for _ in range(g.maxlayers() - 2):
        g.addlayer()
    same(g.numlayers(), 10)
    refused(g.addlayer)
    for _ in range(g.maxlayers() - 1):
        g.dellayer()
    refused(g.dellayer)


def dialogs_and_events() -> None:
    same([g.getstring("Type"), g.getstring("Accept", "offered", "Title")], ["typed", "offered"])
    assert g.opendialog().endswith("in.rle")
    assert g.savedialog("Save", "RLE (*.rle)|*.rle", TEMP, "x.rle").endswith("out.rle")
    same([g.opendialog(), g.savedialog(), g.savechanges("Save?", "It has changed.")], ["", "", "cancel"])
    for say in (g.settitle, g.error, g.warn, g.note, g.show):
        say("a message")
    g.check(False)
    g.check(True)
    g.dokey("f")
    same([g.getevent(), g.getxy(), g.getkey()], ["", "", ""])
    g.doevent("")
    g.getevent(False)
    before = g.millisecs()
    g.sleep(20)
    assert g.millisecs() - before >= 19
    assert g.os() in ("Linux", "Mac", "Windows")
    for name in ("overlay", "ovtable", "sound", "clone", "setview"):
        assert name in refused(getattr(g, name)), name
    refused(g.getstring, "No answer is left", kind=KeyboardInterrupt)
    refused(g.exit, kind=KeyboardInterrupt)


for part in (cells, cell_lists, selection, clipboard, running, rules, files, view, layers, dialogs_and_events):
    part()
print("ok")
