//! Rasterising a chart's SVG, with no need of system fonts.

use ab_glyph::{Font, FontRef};
use resvg::{tiny_skia, usvg};

use crate::failure::{Failure, Result};

/// The size of a full-HD slide.
const PIXELS: (u32, u32) = (1920, 1080);

/// The characters of an SVG that the embedded font cannot draw.
pub fn missing_glyphs(svg: &str) -> impl Iterator<Item = char> {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).ok();
    let is_missing = move |&c: &char| font.as_ref().is_some_and(|font| font.glyph_id(c).0 == 0);
    svg.chars().filter(|c| !c.is_ascii()).filter(is_missing)
}

pub fn to_png(svg: &str) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("cannot turn a chart into PNG: {cause}"))
    };
    let fonts = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(
            dejavu::sans::regular(),
        )));
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(|error| failed(&error))?;
    let mut picture = tiny_skia::Pixmap::new(PIXELS.0, PIXELS.1)
        .ok_or_else(|| failed(&"no room for its pixels"))?;
    let scale = PIXELS.0 as f32 / tree.size().width();
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut picture.as_mut());
    picture.encode_png().map_err(|error| failed(&error))
}
