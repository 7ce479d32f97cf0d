//! Jewels that differ in shape as well as colour, so that they survive a grey print.

/// The side of a jewel's cell.
pub const CELL: i32 = 14;

/// An outline round the origin, and its fill. The first three are a diamond, a ruby and an emerald.
const JEWELS: [(&str, &str); 9] = [
    ("M0-6.2 6.2 0 0 6.2-6.2 0Z", "#BFE6FA"),
    ("M-5.4 0a5.4 5.4 0 1 0 10.8 0 5.4 5.4 0 1 0-10.8 0Z", "#B3122E"),
    ("M-4.8-4.8H4.8V4.8H-4.8Z", "#1FB589"),
    ("M0-5.8 6 5H-6Z", "#F0C020"),
    ("M-2-6H2V-2H6V2H2V6H-2V2H-6V-2H-2Z", "#332288"),
    ("M0 5.8 6-5H-6Z", "#CC79A7"),
    ("M0-6.4 1.7-2 6.3-1.8 2.7 1.1 3.9 5.6 0 3-3.9 5.6-2.7 1.1-6.3-1.8-1.7-2Z", "#D55E00"),
    ("M-6-2.4H6V2.4H-6Z", "#222222"),
    ("M-5-5.5H5L-5 5.5H5Z", "#999933"),
];

/// The definitions that [`jewel`] refers to.
pub fn definitions(jewels: usize) -> String {
    let define = |(number, (outline, fill)): (usize, &(&str, &str))| {
        format!(
            r##"<path id="j{number}" d="{outline}" fill="{fill}" stroke="#222222" stroke-width="0.8"/>"##
        )
    };
    format!(
        "<defs>{}</defs>\n",
        String::from_iter(JEWELS.iter().take(jewels).enumerate().map(define))
    )
}

/// The jewel at this place in the cycle, centred on a point.
pub fn jewel(number: usize, x: i32, y: i32) -> String {
    format!(r##"<use xlink:href="#j{number}" x="{x}" y="{y}"/>"##)
}
