-- Checks the gplus package and gplus.strict.
local g = golly()
local gp = require "gplus"

local function same(found, wanted)
    if gp.equal(found, wanted) then return end
    local words = {}
    for i, value in ipairs(found) do words[i] = tostring(value) end
    error("found {" .. table.concat(words, ", ") .. "}", 2)
end

local function fails(...) return not pcall(...) end
local function board() return g.getcells(g.getrect()) end

do -- Numbers and text
    assert(gp.equal({3, "a"}, {3, "a"}) and not gp.equal({3}, {4}) and not gp.equal({3}, {3, 3}))
    same({gp.int(5.7), gp.int(-5.7), gp.round(1.5), gp.round(-1.5), gp.round(-1.4)}, {5, -5, 2, -2, -1})
    same({math.type(gp.int(5.7)), math.type(gp.round(5.7))}, {"integer", "integer"})
    same({gp.min{3, -8, 1}, gp.max{3, -8, 11}}, {-8, 11})
    same({gp.validint("-12,345"), gp.validint("-"), gp.validint(","), gp.validint("1e3")}, {true, false, false, false})
    same({gp.split("key a none")}, {"key", "a", "none"})
    same({gp.split(";a;;b;", ";")}, {"", "a", "", "b"})
    same({gp.split("gun.rle", "%.")}, {"gun", "rle"})
    assert(fails(gp.split, "text", ""))
end

do -- Errors
    local _, message = xpcall(error, gp.trace, "broken")
    assert(message:find("^broken\nstack traceback"))
    same({gp.trace(""), gp.trace("a.lua:1: GOLLY: ABORT SCRIPT")}, {"", "a.lua:1: GOLLY: ABORT SCRIPT"})
end

do -- The board and the view
    gp.drawline(3, 1, 0, 0)
    same(board(), {0, 0, 1, 0, 2, 1, 3, 1})
    gp.drawline(1, 0, 1, 0, 0)
    gp.drawline(3, -2, 3, 4, 0)
    same(board(), {0, 0, 2, 1})
    gp.setposint(7000, -3)
    same({gp.getposint()}, {7000, -3})
    gp.setrule("B2/S")
    assert(g.getrule() == "B2/S")
    gp.setrule()
    assert(g.getrule() == "B3/S23")
end

do -- Rectangles
    local r = gp.rect{6999, -4, 3, 2}
    same({r.empty, r.left, r.top, r.right, r.bottom, r.wd, r.height}, {false, 6999, -4, 7001, -3, 3, 2})
    assert(r.visible() and not gp.rect{0, 0, 1, 1}.visible())
    assert(gp.rect{}.empty and gp.getminbox{0}.empty and fails(gp.rect, {0, 0, 1, -1}))
    r = gp.getminbox{8, 3, 2, 5, 7, 1, 0}
    same({r.x, r.y, r.wd, r.ht}, {5, 3, 4, 5})
    assert(gp.getminbox(gp.pattern("4o!", 2, 0)).right == 5)
end

do -- Patterns
    local row, dot = gp.pattern("3o!"), gp.pattern{1, 2}
    same(dot.t(10, 20, gp.rcw).array, {8, 21})
    same(dot.translate(1, 1).apply(gp.flip_y).array, {2, -3})
    same(dot.t(gp.compose({3, 0, gp.rccw}, {0, 5, gp.swap_xy})).array, {-1, 10})
    same(row[1].array, {1, -1, 1, 0, 1, 1})
    same(row.evolve(2).array, row.array)
    same((dot + dot.t(1, 0)).array, {1, 2, 2, 2})
    same((dot.state(3) + dot).state(2).array, {1, 2, 2, 1, 2, 2, 0})
    same(gp.pattern().state(2).array, {})
    gp.pattern(dot).array[1] = 99
    same(dot.array, {1, 2})
    assert(fails(gp.pattern, true) and fails(function() return dot.missing end))
    dot.transform = "a script's own field"
    assert(dot.transform)

    row.display("row", 0, 5)
    dot.put()
    dot.put(0, 0, gp.flip)
    same(board(), {-1, -2, 1, 2, 0, 5, 1, 5, 2, 5})
    assert(g.getname() == "row")
    local path = g.getdir("temp") .. "gplus.rle"
    row.save(path)
    same(g.load(path), row.array)
end

do -- Timers
    gp.timerstart("nap")
    g.sleep(10)
    gp.timersave("nap")
    assert(gp.timervalue("nap") >= 9)
    assert(gp.timervalueall(2):find("^nap %d+%.%d%dms$"))
    assert(gp.timervalue("nap") == 0)
    gp.timersave("other")
    gp.timerresetall()
    assert(gp.timervalueall() == "")
end

do -- Strict globals
    require "gplus.strict"
    announced = nil
    assert(pcall(function() announced = announced or 1 end) and announced == 1)
    assert(fails(function() return misspelt end) and fails(function() misspelt = 1 end))
end

print("ok")
