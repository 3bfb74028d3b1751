-- After `require "gplus.strict"`, using a global that no file's top level has assigned is an error.

-- A global that holds nil is absent from _G, so the names are kept here too.
local known = {}
for name in pairs(_G) do known[name] = true end

-- Tells where the code that used the global is: "main" for a file's top level, "Lua" for a function, or "C".
local function user()
    local info = debug.getinfo(3, "S")
    return info and info.what or "C"
end

setmetatable(_G, {
    __index = function(_, name)
        if not known[name] and user() ~= "C" then
            error(string.format("the global '%s' is read but was never declared", name), 2)
        end
    end,
    __newindex = function(globals, name, value)
        if not known[name] and user() == "Lua" then
            error(string.format("the global '%s' must be declared outside a function", name), 2)
        end
        known[name] = true
        rawset(globals, name, value)
    end,
})
