// Arithmetic on the four words of a texel.

fn sum(words: vec4u) -> u32 {
    return words.x + words.y + words.z + words.w;
}

fn any_set(words: vec4u) -> bool {
    return (words.x | words.y | words.z | words.w) != 0u;
}

fn unpack_bytes(packed: u32) -> vec4u {
    return (vec4u(packed) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}
