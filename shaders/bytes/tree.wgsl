// A rule file, as a decision tree whose root is the first node. ASKED has the places, in reading order, of the
// QUESTIONS cells that it asks for. A node takes the states of GROUP of them as the digits of an entry's number.

#import constants
#import bytes/rule

struct Walk {
    // After the last question, the new state.
    node: u32,
    digits: u32,
}

fn answer(walk: Walk, question: u32, state: u32) -> Walk {
    if question >= QUESTIONS {
        return walk;
    }
    let digits = walk.digits * (rule().last_state + 1u) + state;
    if (question + 1u) % GROUP == 0u || question + 1u == QUESTIONS {
        return Walk(rule_entry(walk.node + digits).x, 0u);
    }
    return Walk(walk.node, digits);
}

// Written out, so that every index and every test above is a constant.
fn next_state(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    let cells = array(above.x, above.y, above.z, level.x, level.y, level.z, below.x, below.y, below.z);
    var walk = Walk();
    walk = answer(walk, 0u, cells[ASKED[0]]);
    walk = answer(walk, 1u, cells[ASKED[1]]);
    walk = answer(walk, 2u, cells[ASKED[2]]);
    walk = answer(walk, 3u, cells[ASKED[3]]);
    walk = answer(walk, 4u, cells[ASKED[4]]);
    walk = answer(walk, 5u, cells[ASKED[5]]);
    walk = answer(walk, 6u, cells[ASKED[6]]);
    walk = answer(walk, 7u, cells[ASKED[7]]);
    walk = answer(walk, 8u, cells[ASKED[8]]);
    return walk.node;
}
