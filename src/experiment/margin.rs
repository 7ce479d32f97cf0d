//! Half the 95% confidence interval of a sample's mean, by Student's t.

use std::f64::consts::FRAC_PI_2;

use num_bigint::BigUint;

use crate::store::Decimal;

/// The margin of `count` numbers with this sum and sum of squares, each multiplied by `scale`.
pub fn margin(count: u64, sum: u128, squares: &BigUint, scale: f64) -> Option<Decimal> {
    let freedom = count.checked_sub(1).filter(|&freedom| freedom > 0)?;
    // The subtraction is exact, so large counts with a small spread lose nothing.
    let spread: f64 = (squares * count - BigUint::from(sum).pow(2)).to_string().parse().ok()?;
    let margin = t_quantile(freedom) * (spread / freedom as f64).sqrt() / count as f64 * scale;
    let scaled = (margin * 10_000.0).round();
    (scaled < u128::MAX as f64).then(|| Decimal::from_ten_thousandths(scaled as u128))
}

/// The t within which 95% of Student's distribution lies. `libm` gives the same bits everywhere.
fn t_quantile(freedom: u64) -> f64 {
    let n = freedom as f64;
    if freedom > 2_000 {
        // The Cornish-Fisher expansion about the normal quantile; the next term is below 1e-12.
        const Z: f64 = 1.959_963_984_540_054;
        let s = Z * Z;
        let terms = [
            (s + 1.0) / 4.0,
            ((5.0 * s + 16.0) * s + 3.0) / 96.0,
            (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ];
        return Z * (1.0 + (terms[0] + (terms[1] + terms[2] / n) / n) / n);
    }
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if share_within(middle, freedom) < 0.95 { &mut low } else { &mut high }) = middle;
    }
    n.sqrt() * libm::tan(low)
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
        assert_eq!(margin(3, 6, &14u32.into(), 1.0).unwrap().to_string(), "2.4841");
        assert_eq!(margin(1, 5, &25u32.into(), 1.0), None);
    }
}
