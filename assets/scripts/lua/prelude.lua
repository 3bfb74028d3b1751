-- Gives a script `golly()`, and fits the standard library to a script that shares its process.
-- It runs the script, and returns the message of its error, if any. src/script/lua.rs makes `host`.
local host = ...

-- A script may replace any global.
local error, type, pairs, select, tostring, xpcall, load = error, type, pairs, select, tostring, xpcall, load
local concat, pack, sethook, getinfo = table.concat, table.pack, debug.sethook, debug.getinfo
local ABORT, folder, write = host.abort, host.folder, host.write
local is_windows = package.config:sub(1, 1) == "\\"

-- The API.

local function raise_if_failed(message, ...)
    if message then error(message, message == ABORT and 0 or 2) end
    return ...
end

local api = {}
for name, call in pairs(host.api) do
    api[name] = function(...) return raise_if_failed(call(...)) end
end

local quick_getcell, getcell, quick_setcell, setcell = host.quick_getcell, api.getcell, host.quick_setcell, api.setcell
function api.getcell(x, y)
    local result = quick_getcell(x, y)
    if result == 0 or result == 1 or type(result) == "number" then return result end
    if result then return raise_if_failed(result) end
    return getcell(x, y)
end
function api.setcell(x, y, state)
    local result = quick_setcell(x, y, state)
    if result == 0 then return end
    if result then return raise_if_failed(result) end
    return setcell(x, y, state)
end

function golly()
    local copy = {}
    for name, call in pairs(api) do copy[name] = call end
    return copy
end

-- Files. The working folder belongs to the whole process, so a relative path is completed here.

local function resolve(path)
    if type(path) ~= "string" or path:find("^[/\\]") or (is_windows and path:find("^%a:")) then return path end
    return folder .. package.config:sub(1, 1) .. path
end

local takes_path = {[io] = {"open", "lines", "input", "output"}, [os] = {"remove"}, [_G] = {"dofile", "loadfile"}}
for library, names in pairs(takes_path) do
    for _, name in pairs(names) do
        local call = library[name]
        library[name] = function(path, ...) return call(resolve(path), ...) end
    end
end
local rename = os.rename
function os.rename(from, to) return rename(resolve(from), resolve(to)) end

-- A Lua script that is opened shares this one's globals, and works in its own folder.
local open, dofile = api.open, dofile
local function set_folder(path)
    folder = path
    host.set_folder(path)
end
function api.open(...)
    local path = ...
    if type(path) ~= "string" or not path:lower():find("%.lua$") then return open(...) end
    path = resolve(path)
    local outer = folder
    local restore <close> = setmetatable({}, {__close = function() set_folder(outer) end})
    set_folder(path:match("^(.*)[/\\]"))
    dofile(path)
end

-- Modules are looked for beside the script, then among ours, and then among an installed Golly's.

local function find_module(name, templates)
    local path, places = package.searchpath(name, (templates:gsub("[^;]+", resolve)))
    if not path then return places end
    return assert(loadfile(path)), path
end
package.path = "?.lua;?/init.lua"
package.searchers[2] = function(name) return find_module(name, package.path) end
table.insert(package.searchers, 3, function(name)
    local own = host.modules[name:gsub("/", "."):gsub("%.init$", "")]
    if own then return assert(load(own, "=" .. name)) end
    if host.golly then return find_module(name, host.golly .. "/?.lua;" .. host.golly .. "/?/init.lua") end
    if name:find("^[go]plus") then return "that module comes with Golly, which is not installed" end
end)

-- Output goes to the terminal or the window.

function print(...)
    local texts = pack(...)
    for index = 1, texts.n do texts[index] = tostring(texts[index]) end
    write(false, concat(texts, "\t") .. "\n")
end

local stdout, stderr, output = io.stdout, io.stderr, io.output
local methods = getmetatable(stdout).__index
local write_file = methods.write
function methods.write(file, ...)
    if file ~= stdout and file ~= stderr then return write_file(file, ...) end
    write(file == stderr, concat({...}, "", 1, select("#", ...)))
    return file
end
function io.write(...) return output():write(...) end

-- Other programs.

local function wait_for(child)
    local status = host.wait(child)
    return status == 0 or nil, status and "exit" or "signal", status or 9
end

local function execute(line)
    if line == nil then return true end
    return wait_for(host.start(tostring(line), folder))
end
os.execute = execute

-- A program that the C library starts could not be stopped, so ours is started instead, and talks through a named pipe.
local popen, open_file, remove, close = io.popen, io.open, os.remove, methods.close
local child_of = setmetatable({}, {__mode = "k"})
function io.popen(line, mode)
    if is_windows then return popen('cd /d "' .. folder .. '" && ' .. line, mode) end
    local pipe = host.temporary_folder .. "/.pipe"
    local quoted = "'" .. pipe:gsub("'", "'\\''") .. "'"
    if not execute("mkfifo " .. quoted) then return nil, "no pipe could be made" end
    local child = host.start((mode == "w" and "exec <" or "exec >") .. quoted .. "\n" .. line, folder)
    local file = child and open_file(pipe, mode == "w" and "w" or "r")
    remove(pipe)
    if not file then return nil, line .. ": it could not be started" end
    child_of[file] = child
    return file
end
function methods.close(file)
    local results = pack(close(file))
    if child_of[file] then return wait_for(child_of[file]) end
    return table.unpack(results, 1, results.n)
end
function io.close(file) return (file or output()):close() end

-- Ending.

-- The place in the script, and not in one of our modules, from which the running code was called.
local function place_in_script()
    for level = 2, 200 do
        local frame = getinfo(level, "Sl")
        if not frame then break end
        if frame.source:find("^@") then return frame.short_src .. ":" .. frame.currentline .. ": " end
    end
    return host.name .. ": "
end

local function stop_if_forced()
    if host.is_forced() then
        sethook(stop_if_forced, "", 1)
        error(ABORT, 0)
    end
end

function os.exit(status)
    local has_failed = status ~= nil and status ~= true and status ~= 0
    host.exit(has_failed and place_in_script() .. "os.exit(" .. tostring(status) .. ")" or nil)
    stop_if_forced()
end

-- The hook that Lifescope sets for a stop does not reach a coroutine, so each has one of its own.
for _, name in pairs{"create", "wrap"} do
    local make = coroutine[name]
    coroutine[name] = function(body)
        if type(body) ~= "function" then return make(body) end
        return make(function(...)
            sethook(stop_if_forced, "", 10000)
            return body(...)
        end)
    end
end

local function with_place(message)
    message = tostring(message):gsub("^prelude:%d+: ", "")
    return message:find("^[^\n]*%.lua:%d+:") and message or place_in_script() .. message
end

-- Lua skips a byte-order mark and a first line such as `#!/usr/bin/lua` only when it reads a file itself.
local script, message = load(host.text:gsub("^\xEF\xBB\xBF", ""):gsub("^#", "--"), "@" .. host.name, "t")
if not script then return message end
local has_finished, failure = xpcall(script, with_place)
if not has_finished then return failure end
