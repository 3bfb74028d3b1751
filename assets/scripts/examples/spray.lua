-- Sprays random cells around the pointer while the left button is held, until you press Esc.
local g = golly()
local gp = require "gplus"
local RADIUS, DROPS = 8, 6

local function spray(x, y)
    for _ = 1, DROPS do
        local angle, distance = 2 * math.pi * math.random(), RADIUS * math.sqrt(math.random())
        local dx, dy = gp.round(distance * math.cos(angle)), gp.round(distance * math.sin(angle))
        -- A drop beyond the edge of a bounded board is refused, which should not end the script.
        pcall(g.setcell, x + dx, y + dy, g.getoption("drawingstate"))
    end
    g.update()
end

g.show("Hold the left button to spray. Press Esc to stop.")
local held = false
while true do
    local event = g.getevent()
    if event:find("^click %S+ %S+ left") then
        held = true
    elseif event == "mup left" and held then
        held = false
    else
        g.doevent(event)
    end
    local x, y = gp.split(g.getxy())
    if held and y then spray(tonumber(x), tonumber(y)) end
    if event == "" then g.sleep(10) end
end
