//! Divisors.

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Each prime that divides the number, once, in rising order.
pub(super) fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut primes = Vec::new();
    let mut trial = 2;
    while trial <= number / trial {
        if number.is_multiple_of(trial) {
            primes.push(trial);
        }
        while number.is_multiple_of(trial) {
            number /= trial;
        }
        trial += 1;
    }
    primes.extend((number > 1).then_some(number));
    primes
}
