//! Percentiles and margins of error, shared by the summaries and the SQL functions.

use std::f64::consts::FRAC_PI_2;
use std::sync::OnceLock;

use num_bigint::BigUint;

/// Where a percentile lies among sorted values, as for a spreadsheet's `PERCENTILE.INC`.
pub struct PercentileRank {
    /// The zero-based indices of the values on either side of it. They may be equal.
    pub indices: [u64; 2],
    /// The interpolation weight of the second value.
    pub fraction: f64,
}

impl PercentileRank {
    pub fn of(percent: f64, count: u64) -> Option<Self> {
        let last = count.checked_sub(1)?;
        let position = last as f64 * percent / 100.0;
        let indices = [position.floor(), position.ceil()].map(|position| last.min(position as u64));
        Some(Self { indices, fraction: position.fract() })
    }
}

/// The sum of the squared deviations of `count` integers from their mean, times `count`.
pub fn scaled_sum_of_squares(count: u64, sum: u128, squares: &BigUint) -> f64 {
    // The subtraction is exact, so large counts with a small spread lose nothing.
    (squares * count - BigUint::from(sum).pow(2)).to_string().parse().unwrap_or(f64::NAN)
}

/// The half-width of the 95% confidence interval of a mean, by Student's t, given the sample's
/// [`scaled_sum_of_squares`].
pub fn margin_of_error(count: u64, scaled_squares: f64) -> Option<f64> {
    let degrees = count.checked_sub(1).filter(|&degrees| degrees > 0)?;
    Some(t_quantile(degrees) * (scaled_squares / degrees as f64).sqrt() / count as f64)
}

/// The two-sided 95% critical value of Student's t, for these `degrees` of freedom. `libm` gives
/// the same bits on every platform.
fn t_quantile(degrees: u64) -> f64 {
    static CACHE: [OnceLock<f64>; 2_001] = [const { OnceLock::new() }; 2_001];
    if let Some(cached) = CACHE.get(degrees as usize) {
        return *cached.get_or_init(|| bisect_t_quantile(degrees));
    }
    // The Cornish-Fisher expansion about the normal quantile; the next term is below 1e-12.
    const Z: f64 = 1.959_963_984_540_054;
    let (n, s) = (degrees as f64, Z * Z);
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
    ];
    Z * (1.0 + (terms[0] + (terms[1] + terms[2] / n) / n) / n)
}

fn bisect_t_quantile(degrees: u64) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if probability_within(middle, degrees) < 0.95 {
            low = middle;
        } else {
            high = middle;
        }
    }
    (degrees as f64).sqrt() * libm::tan(low)
}

/// The probability that |t| is below `√degrees · tan(angle)`, which is a finite series.
fn probability_within(angle: f64, degrees: u64) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let is_odd = degrees % 2 == 1;
    let mut term = if is_odd { cosine } else { 1.0 };
    let mut sum = 0.0;
    for power in (degrees % 2..degrees - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sine * sum) / FRAC_PI_2 } else { sine * sum }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_tables() {
        for (degrees, t) in [
            (1, 12.706_205),
            (2, 4.302_653),
            (5, 2.570_582),
            (29, 2.045_230),
            (1_000, 1.962_339),
            (10_000, 1.960_201),
        ] {
            assert!((t_quantile(degrees) - t).abs() < 1e-6, "{degrees}");
        }
    }

    #[test]
    fn the_margin_of_one_two_three_is_t_over_root_three() {
        assert_eq!(
            format!(
                "{:.4}",
                margin_of_error(3, scaled_sum_of_squares(3, 6, &14u32.into())).unwrap()
            ),
            "2.4841"
        );
        assert_eq!(margin_of_error(1, 0.0), None);
    }
}
