-- Tries up to 2,000 random 5x5 seeds in a new layer, and leaves the one that takes longest to settle.
local g = golly()
local SEEDS, SECONDS, STRIDE, LIMIT = 2000, 4, 30, 30000

-- Common ash has a period that divides STRIDE, so a population that repeats three times has very likely settled.
local function lifespan(cells)
    g.new("methuselah")
    g.putcells(cells)
    local age, repeats, population = 0, 0, g.getpop()
    while repeats < 3 and age < LIMIT do
        g.run(STRIDE)
        local now = g.getpop()
        age, repeats, population = age + STRIDE, now == population and repeats + 1 or 0, now
    end
    return age - repeats * STRIDE
end

g.addlayer()
g.setrule("B3/S23")
local best, record, tried, deadline = {}, -1, 0, g.millisecs() + SECONDS * 1000
repeat
    g.new("methuselah")
    g.select{0, 0, 5, 5}
    g.randfill(50)
    local seed = g.getcells{0, 0, 5, 5}
    local age = lifespan(seed)
    if age > record then best, record = seed, age end
    tried = tried + 1
    if tried % 20 == 0 then g.show(("Tried %d seeds. The best lasts about %d generations."):format(tried, record)) end
until tried == SEEDS or g.millisecs() > deadline

g.new("methuselah")
g.putcells(best)
g.fit()
g.show(("The best of %d seeds settles after about %d generations."):format(tried, record))
