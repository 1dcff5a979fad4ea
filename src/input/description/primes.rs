//! Telling primes, and finding one near a number.

/// With these bases, the Miller-Rabin test is exact for 64 bits.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

pub(crate) fn is_prime(number: i64) -> bool {
    let Ok(number @ 2..) = u64::try_from(number) else { return false };
    if let Some(&base) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == base;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&square| Some(times(square, square)));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

/// The next prime in the range from `number` on, or else the last one before it.
pub(super) fn near(number: i64, (low, high): (i64, i64)) -> Option<i64> {
    let (above, below) = (number.max(low).max(2)..=high, low.max(2)..=number.min(high));
    above.chain(below.rev()).find(|&candidate| is_prime(candidate))
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn it_agrees_with_trial_division_and_sees_through_pseudoprimes() {
        for number in -3..5000 {
            let has_no_factor = (2..number).all(|factor| number % factor != 0);
            assert_eq!(is_prime(number), number > 1 && has_no_factor, "{number}");
        }
        assert!(is_prime((1 << 61) - 1) && is_prime(998_244_353));
        assert!(!is_prime(151 * 751 * 28351) && !is_prime(149_491 * 747_451 * 34_233_211));
    }
}
