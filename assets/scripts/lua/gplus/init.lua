-- The helpers, constants and pattern objects that scripts get from `require "gplus"`.

local g = golly()

local gp = {
    inside = 0, outside = 1,
    left_right = 0, top_bottom = 1, up_down = 1,
    clockwise = 0, anticlockwise = 1,

    draw = "Draw", pick = "Pick", select = "Select", move = "Move", zoomin = "Zoom In", zoomout = "Zoom Out",

    -- A matrix is {axx, axy, ayx, ayy}, and y grows downwards.
    identity = {1, 0, 0, 1},
    flip = {-1, 0, 0, -1},
    flip_x = {-1, 0, 0, 1},
    flip_y = {1, 0, 0, -1},
    swap_xy = {0, 1, 1, 0},
    swap_xy_flip = {0, -1, -1, 0},
    rcw = {0, -1, 1, 0},
    rccw = {0, 1, -1, 0},
}

-- Numbers and text

-- Rounds towards zero.
function gp.int(x)
    return (math.modf(x))
end

-- Rounds halves away from zero.
function gp.round(x)
    return x < 0 and math.ceil(x - 0.5) or math.floor(x + 0.5)
end

-- A loop takes arrays of any length, where `table.unpack` would overflow the stack.
local function extreme(pick, values)
    local best = values[1]
    for i = 2, #values do best = pick(best, values[i]) end
    return best
end

function gp.min(values) return extreme(math.min, values) end
function gp.max(values) return extreme(math.max, values) end

function gp.equal(a, b)
    if #a ~= #b then return false end
    for i = 1, #a do
        if a[i] ~= b[i] then return false end
    end
    return true
end

-- Commas are allowed, because `setgen` and `setpos` take them.
function gp.validint(text)
    return string.find(text, "^[+-]?%d[%d,]*$") ~= nil
end

-- Returns the parts as separate values, without an empty one after a final separator.
-- The separator is plain text, but some scripts write "%." for a dot, so such escapes are removed.
function gp.split(text, separator)
    separator = string.gsub(separator or " ", "%%(%p)", "%1")
    if separator == "" then error("split needs a separator that is not empty", 2) end
    local parts, start = {}, 1
    repeat
        local stop = string.find(text, separator, start, true) or #text + 1
        parts[#parts + 1] = string.sub(text, start, stop - 1)
        start = stop + #separator
    until start > #text
    return table.unpack(parts)
end

-- A message handler for `xpcall`. The text of an abort stays as it is, so that `continue` still recognises it.
function gp.trace(message)
    if type(message) ~= "string" or message == "" or message:find("GOLLY: ABORT SCRIPT", 1, true) then
        return message
    end
    return debug.traceback(message, 2)
end

-- The board and the view

function gp.setrule(rule)
    g.setrule(rule or "B3/S23")
end

function gp.getposint()
    local x, y = g.getpos()
    return tonumber(x), tonumber(y)
end

function gp.setposint(x, y)
    g.setpos(string.format("%d", x), string.format("%d", y))
end

function gp.drawline(x1, y1, x2, y2, state)
    local dx, dy = x2 - x1, y2 - y1
    local steps = math.max(math.abs(dx), math.abs(dy))
    for i = 0, steps do
        local along = i / math.max(steps, 1)
        g.setcell(x1 + gp.round(dx * along), y1 + gp.round(dy * along), state or 1)
    end
end

-- Rectangles

-- Returns left, top, right and bottom, all inclusive.
function gp.getedges(box)
    return box[1], box[2], box[1] + box[3] - 1, box[2] + box[4] - 1
end

function gp.rect(box)
    if #box == 0 then return {empty = true} end
    if #box ~= 4 then error("rect needs {} or {x, y, width, height}", 2) end
    local x, y, width, height = table.unpack(box)
    if width <= 0 or height <= 0 then error("rect needs a positive width and height", 2) end
    local r = {empty = false, x = x, y = y, wd = width, ht = height, width = width, height = height}
    r.left, r.top, r.right, r.bottom = gp.getedges(box)
    function r.visible() return g.visrect{r.x, r.y, r.wd, r.ht} end
    return r
end

-- Returns the index of the last cell's x and the count of numbers in a cell, which leaves out any padding.
local function layout(cells)
    local stride = 2 + #cells % 2
    return #cells - stride + 1, stride
end

-- Takes a cell array or a pattern.
function gp.getminbox(source)
    local cells = source.array or source
    local last, stride = layout(cells)
    if last < 1 then return gp.rect{} end
    local left, top, right, bottom = cells[1], cells[2], cells[1], cells[2]
    for i = 1, last, stride do
        local x, y = cells[i], cells[i + 1]
        if x < left then left = x elseif x > right then right = x end
        if y < top then top = y elseif y > bottom then bottom = y end
    end
    return gp.rect{left, top, right - left + 1, bottom - top + 1}
end

-- Patterns

-- Returns the transformation {x, y, matrix} that does `first` and then `second`.
function gp.compose(first, second)
    local x, y, m = table.unpack(first)
    local a, b, c, d = table.unpack(second[3])
    return {
        a * x + b * y + second[1],
        c * x + d * y + second[2],
        {a * m[1] + b * m[3], a * m[2] + b * m[4], c * m[1] + d * m[3], c * m[2] + d * m[4]},
    }
end

-- Turns an optional x, y and matrix, or one table of the three, into the six numbers that the commands take.
local function placement(x, y, matrix)
    if type(x) == "table" then x, y, matrix = table.unpack(x) end
    return x or 0, y or 0, table.unpack(matrix or gp.identity)
end

local Pattern, methods = {}, {}

local function wrap(cells)
    return setmetatable({array = cells}, Pattern)
end

function methods.t(cells, ...) return wrap(g.transform(cells, placement(...))) end
function methods.translate(cells, x, y) return methods.t(cells, x, y) end
function methods.apply(cells, matrix) return methods.t(cells, 0, 0, matrix) end
function methods.evolve(cells, generations) return wrap(g.evolve(cells, generations)) end
function methods.put(cells, ...) g.putcells(cells, placement(...)) end
function methods.save(cells, path) g.store(cells, path) end

function methods.display(cells, title, ...)
    g.new(title or "untitled")
    methods.put(cells, ...)
    g.fit()
end

-- Returns a pattern with the same cells, all in the given state.
function methods.state(cells, state)
    local last, stride = layout(cells)
    local result, n = {}, 0
    for i = 1, last, stride do
        result[n + 1], result[n + 2], result[n + 3] = cells[i], cells[i + 1], state
        n = n + 3
    end
    if n > 0 and n % 2 == 0 then result[n + 1] = 0 end
    return wrap(result)
end

function Pattern.__add(a, b)
    return wrap(g.join(a.array or a, b.array or b))
end

-- Scripts call methods with a dot, so each is bound to its pattern when it is looked up.
function Pattern.__index(self, key)
    if type(key) == "number" then return methods.evolve(self.array, key) end
    local method = methods[key] or error("a pattern has no field " .. tostring(key), 2)
    return function(...) return method(self.array, ...) end
end

-- Takes nothing, RLE or a drawing, a cell array, or a pattern. As in Golly, only text is moved by the other arguments.
function gp.pattern(source, ...)
    if source == nil then return wrap{} end
    if type(source) == "string" then return wrap(g.parse(source, placement(...))) end
    if type(source) ~= "table" then error("pattern needs text, a cell array or a pattern", 2) end
    local cells = source.array or source
    return wrap(table.move(cells, 1, #cells, 1, {}))
end

-- Timers

local started, saved, saved_names = {}, {}, {}

function gp.timerstart(name)
    started[name] = g.millisecs()
end

-- A timer that was never started reads 0.
function gp.timersave(name)
    local now = g.millisecs()
    if not saved[name] then saved_names[#saved_names + 1] = name end
    saved[name] = now - (started[name] or now)
    return saved[name]
end

function gp.timervalue(name)
    return saved[name] or 0
end

function gp.timerresetall()
    started, saved, saved_names = {}, {}, {}
end

-- Lists the timers in the order of their first saving, with `precision` decimals, and resets them.
function gp.timervalueall(precision)
    local format, parts = "%s %." .. (precision or 1) .. "fms", {}
    for i, name in ipairs(saved_names) do parts[i] = format:format(name, saved[name]) end
    gp.timerresetall()
    return table.concat(parts, " ")
end

return gp
