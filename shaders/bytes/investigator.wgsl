// Investigator, in which the states from 2 up stand still and act on the cells round them.

#import bytes/marks

const ALIVE: u32 =
    (1u << 1u) | (1u << 2u) | (1u << 4u) | (1u << 6u) | (1u << 8u) | (1u << 10u) | (1u << 12u) | (1u << 15u) | (1u << 16u);
const ALIVE_ROUND_0: u32 = ALIVE | (1u << 17u) | (1u << 19u);
const ALIVE_ROUND_1: u32 = ALIVE | (1u << 18u) | (1u << 20u);
const KILLING: u32 = (1u << 2u) | (1u << 3u) | (1u << 6u) | (1u << 7u) | (1u << 14u) | (1u << 16u);
const BEARING: u32 = (1u << 8u) | (1u << 9u) | (1u << 12u) | (1u << 13u) | (1u << 14u);
const BARREN_ALONE: u32 = (1u << 15u) | (1u << 16u);
// Each of these swaps with the state above it.
const SWAPPING: u32 = (1u << 6u) | (1u << 10u) | (1u << 12u) | (1u << 19u);

fn next_state(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    let state = level.y;
    let near = states_near(above, level, below);
    let is_alive = lives_counting(select(ALIVE_ROUND_1, ALIVE_ROUND_0, state == 0u), above, level, below);
    let is_barren = (near & BARREN_ALONE) != 0u && !holds(near, 1u);
    let is_born = (near & BEARING) != 0u || (is_alive && !is_barren);
    let survives = is_alive && (near & KILLING) == 0u;
    let swapped = state + u32(holds(SWAPPING, state)) - u32(holds(SWAPPING << 1u, state));
    return select(swapped, u32(select(survives, is_born, state == 0u)), state <= 1u);
}
