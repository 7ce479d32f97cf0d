//! The rules for percentiles and margins of error, which summaries and SQL share.

use std::f64::consts::FRAC_PI_2;
use std::sync::OnceLock;

use num_bigint::BigUint;

/// Where a percentile lies among sorted values, as for a spreadsheet's `PERCENTILE.INC`.
pub struct PercentileRank {
    /// Of the values on either side of it, counted from 0. They may be the same.
    pub indices: [u64; 2],
    /// How far it is on the way from the first to the second.
    pub fraction: f64,
}

impl PercentileRank {
    pub fn of(percent: f64, count: u64) -> Option<Self> {
        let last = count.checked_sub(1)?;
        let place = last as f64 * percent / 100.0;
        let places = [place.floor(), place.ceil()].map(|place| last.min(place as u64));
        Some(Self { indices: places, fraction: place.fract() })
    }
}

/// The sum of the squared distances of `count` whole numbers from their mean, times `count`.
pub fn scaled_sum_of_squares(count: u64, sum: u128, squares: &BigUint) -> f64 {
    // The subtraction is exact, so large counts with a small spread lose nothing.
    (squares * count - BigUint::from(sum).pow(2)).to_string().parse().unwrap_or(f64::NAN)
}

/// Half the 95% confidence interval of the mean of `count` numbers with this [`scatter`], by
/// Student's t.
pub fn margin(count: u64, scatter: f64) -> Option<f64> {
    let freedom = count.checked_sub(1).filter(|&freedom| freedom > 0)?;
    Some(t_quantile(freedom) * (scatter / freedom as f64).sqrt() / count as f64)
}

/// The t within which 95% of Student's distribution lies. `libm` gives the same bits everywhere.
fn t_quantile(freedom: u64) -> f64 {
    static SOUGHT: [OnceLock<f64>; 2_001] = [const { OnceLock::new() }; 2_001];
    if let Some(known) = SOUGHT.get(freedom as usize) {
        return *known.get_or_init(|| seek_t_quantile(freedom));
    }
    // The Cornish-Fisher expansion about the normal quantile; the next term is below 1e-12.
    const Z: f64 = 1.959_963_984_540_054;
    let (n, s) = (freedom as f64, Z * Z);
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
    ];
    Z * (1.0 + (terms[0] + (terms[1] + terms[2] / n) / n) / n)
}

fn seek_t_quantile(freedom: u64) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if share_within(middle, freedom) < 0.95 { &mut low } else { &mut high }) = middle;
    }
    (freedom as f64).sqrt() * libm::tan(low)
}

/// The chance that |t| is below `√freedom · tan(angle)`, which is a finite series.
fn share_within(angle: f64, freedom: u64) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let mut term = if is_odd { cosine } else { 1.0 };
    let mut sum = 0.0;
    for power in (freedom % 2..freedom - 1).step_by(2) {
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
        for (freedom, t) in [
            (1, 12.706_205),
            (2, 4.302_653),
            (5, 2.570_582),
            (29, 2.045_230),
            (1_000, 1.962_339),
            (10_000, 1.960_201),
        ] {
            assert!((t_quantile(freedom) - t).abs() < 1e-6, "{freedom}");
        }
    }

    #[test]
    fn the_margin_of_one_two_three_is_t_over_root_three() {
        assert_eq!(
            format!("{:.4}", margin(3, scaled_sum_of_squares(3, 6, &14u32.into())).unwrap()),
            "2.4841"
        );
        assert_eq!(margin(1, 0.0), None);
    }
}
