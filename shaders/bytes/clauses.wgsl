// A rule file that has no small tree. ASKED has the places, in reading order, of the QUESTIONS cells that it asks for.
//
// The rule's entries are masks: for each group of 128 clauses, each of those cells and each state, the clauses that
// allow that state there. Each clause's new state follows. The rule has a tap for each group and each cell of a texel.

#import constants
#import bytes/rule
#import common/words

fn allowed(group: u32, question: u32, state: u32) -> vec4u {
    if question >= QUESTIONS {
        return vec4u(~0u);
    }
    return rule_entry((group * QUESTIONS + question) * (rule().last_state + 1u) + state);
}

// Written out, so that every index is a constant.
fn next_state(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    let cells = array(above.x, above.y, above.z, level.x, level.y, level.z, below.x, below.y, below.z);
    let groups = rule().tap_count / 16u;
    var group = 0u;
    var matching = vec4u();
    loop {
        matching = allowed(group, 0u, cells[ASKED[0]]) & allowed(group, 1u, cells[ASKED[1]]) & allowed(group, 2u, cells[ASKED[2]])
            & allowed(group, 3u, cells[ASKED[3]]) & allowed(group, 4u, cells[ASKED[4]]) & allowed(group, 5u, cells[ASKED[5]])
            & allowed(group, 6u, cells[ASKED[6]]) & allowed(group, 7u, cells[ASKED[7]]) & allowed(group, 8u, cells[ASKED[8]]);
        continuing {
            group++;
            break if any_set(matching) || group >= groups;
        }
    }
    let firsts = select(firstTrailingBit(matching) + vec4u(0u, 32u, 64u, 96u), vec4u(127u), matching == vec4u());
    let clause = 128u * (group - 1u) + min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
    return rule_entry(groups * QUESTIONS * (rule().last_state + 1u) + clause).x;
}
