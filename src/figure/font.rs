//! The fonts that charts are measured and drawn in: the user's, if any, and then DejaVu Sans, which
//! ships with the program. No system font is needed.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use resvg::usvg::tiny_skia_path::PathSegment;
use resvg::usvg::{self, FontData, FontKey, Node};
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::char::is_combining_mark;

use crate::error::{Error, Result};

/// The weight that the renderer picks from a variable font.
const WEIGHT: f32 = 400.0;
/// The `font-family` of all text.
pub const FAMILY: &str = "DejaVu Sans, sans-serif";
/// The `font-family` of a span that must not use the user's font.
pub const FALLBACK_FAMILY: &str = "DejaVu Sans";
const MAX_BYTES: u64 = 1 << 28;
const EXPONENTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

pub(super) struct FontRun {
    pub range: Range<usize>,
    pub is_fallback: bool,
    /// In ems.
    pub width: f64,
}

pub struct Fonts {
    files: Vec<FontData>,
    /// A cache of each character's advance width in each font, in thousandths of an em.
    widths: Mutex<FxHashMap<char, Vec<Option<f32>>>>,
}

impl Default for Fonts {
    fn default() -> Self {
        Self { files: vec![FontData::new(dejavu::sans::regular(), 0)], widths: Mutex::default() }
    }
}

impl Fonts {
    /// Loads a font file, to be tried before the built-in font.
    pub fn load(path: &Path) -> Result<Self> {
        let font_error = |cause: &str| {
            Error::new(format!("{} {cause}; give a .ttf, .otf or .ttc font file", path.display()))
        };
        let is_file =
            path.metadata().map(|metadata| metadata.is_file() && metadata.len() < MAX_BYTES);
        let bytes =
            match is_file.and_then(|is_file| is_file.then(|| std::fs::read(path)).transpose()) {
                Ok(Some(bytes)) => bytes,
                Ok(None) => return Err(font_error("is not a font")),
                Err(error) => return Err(font_error(&format!("cannot be read: {error}"))),
            };
        let is_intact = |font: FontRef| {
            let mut tables = font.table_directory().table_records().iter();
            tables.all(|table| font.table_data(table.tag()).is_some())
                && font.charmap().has_map()
                && font.outline_glyphs().format().is_some()
                && font.metrics(Size::unscaled(), LocationRef::default()).units_per_em > 0
        };
        let user_font = FontData::new(bytes, 0);
        if !FontRef::from_index(user_font.as_bytes(), 0).is_ok_and(is_intact) {
            return Err(font_error("is not a font, or it is damaged"));
        }
        Ok(Self { files: [vec![user_font], Self::default().files].concat(), ..Self::default() })
    }

    fn faces(&self) -> impl Iterator<Item = FontRef<'_>> {
        self.files.iter().filter_map(|data| FontRef::from_index(data.as_bytes(), 0).ok())
    }

    /// Ignores kerning, which seldom widens text. A missing glyph counts as one em.
    pub fn width(&self, text: &str, size: f64) -> f64 {
        self.runs(text).iter().map(|run| run.width).sum::<f64>() * size
    }

    /// Splits `text` into runs that each use one font.
    pub(super) fn runs(&self, text: &str) -> Vec<FontRun> {
        let measure = |face: FontRef, c: char| {
            let location = face.axes().location([("wght", WEIGHT)]);
            face.glyph_metrics(Size::new(1_000.0), &location).advance_width(face.charmap().map(c)?)
        };
        let has_user_font = self.files.len() > 1;
        let mut widths = self.widths.lock().unwrap_or_else(PoisonError::into_inner);
        for c in text.chars().chain(EXPONENTS.chars().filter(|_| has_user_font)) {
            widths.entry(c).or_insert_with(|| self.faces().map(|face| measure(face, c)).collect());
        }
        let run = |range: Range<usize>, is_fallback: bool| {
            let width = |c: char| {
                let fonts = &widths[&c];
                fonts[usize::from(is_fallback)].or(fonts[fonts.len() - 1]).unwrap_or(1_000.0)
            };
            let width = f64::from(text[range.clone()].chars().map(width).sum::<f32>()) / 1_000.0;
            FontRun { range, is_fallback, width }
        };
        if !has_user_font {
            return vec![run(0..text.len(), false)];
        }
        let has_all =
            |font: usize, letters: &str| letters.chars().all(|c| widths[&c][font].is_some());
        let mut follows_digit = false;
        let choose = |range: Range<usize>| {
            let letters = &text[range.clone()];
            // Many fonts have only ¹, ² and ³, and the powers on an axis must all look alike.
            let is_power = follows_digit && EXPONENTS.contains(letters);
            follows_digit = is_power || letters.ends_with(|c: char| c.is_ascii_digit());
            let needed = if is_power { EXPONENTS } else { letters };
            (range, !has_all(0, needed) && has_all(1, needed))
        };
        let chosen: Vec<_> = font_clusters(text).into_iter().map(choose).collect();
        let same_font = chosen.chunk_by(|a, b| a.1 == b.1);
        same_font
            .map(|clusters| {
                run(clusters[0].0.start..clusters[clusters.len() - 1].0.end, clusters[0].1)
            })
            .collect()
    }

    /// The characters of `text` that no font has.
    pub fn missing_glyphs(&self, text: &str) -> Vec<char> {
        let maps: Vec<_> = self.faces().map(|face| face.charmap()).collect();
        text.chars()
            .filter(|&c| !c.is_ascii() && maps.iter().all(|map| map.map(c).is_none()))
            .collect()
    }

    /// Whether the user's font is variable. A PDF would show its default weight, often the
    /// thinnest.
    pub(super) fn is_variable(&self) -> bool {
        self.faces().any(|face| !face.axes().is_empty())
    }

    pub(super) fn data(&self, key: FontKey) -> Option<Arc<dyn AsRef<[u8]> + Send + Sync>> {
        Some(self.files.get(key.0 as usize)?.data.clone())
    }

    /// Parses an SVG, laying out its text in these fonts.
    pub(super) fn parse(&self, svg: &str) -> Result<usvg::Tree> {
        let resolvers = usvg::Resolvers { font: self, ..usvg::Resolvers::default() };
        usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
            .map_err(|error| Error::new(format!("cannot convert a chart: {error}")))
    }

    /// An SVG that looks the same to a reader who lacks the user's font: its text is invisible, but
    /// can still be searched, and the glyphs' outlines lie on top.
    pub fn portable_svg(&self, svg: &str) -> Result<String> {
        if self.files.len() == 1 {
            return Ok(svg.to_owned());
        }
        Ok(self.with_outlines(svg)?.replace("<text ", "<text fill-opacity=\"0\" "))
    }

    /// Replaces an SVG's text with outlines, so that no file made from it embeds a font.
    pub fn outlined_svg(&self, svg: &str) -> Result<String> {
        let both = self.with_outlines(svg)?;
        let pieces = both.split("</text>\n");
        Ok(pieces.map(|piece| piece.split("<text ").next().unwrap_or_default()).collect())
    }

    fn with_outlines(&self, svg: &str) -> Result<String> {
        let mut outlines = String::new();
        write_outlines(self.parse(svg)?.root(), &mut outlines);
        Ok(svg.replace("</svg>", &(outlines + "</svg>")))
    }
}

/// The ranges of `text` that cannot be split between fonts: a letter with its combining marks, and
/// everything from the first right-to-left letter to the last, which the renderer reorders.
fn font_clusters(text: &str) -> Vec<Range<usize>> {
    let is_right_to_left =
        |c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}');
    let right_to_left = text.find(is_right_to_left).zip(text.rfind(is_right_to_left));
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for (index, c) in text.char_indices() {
        let joins = is_combining_mark(c)
            || matches!(c, '\u{200C}' | '\u{200D}')
            || right_to_left.is_some_and(|(first, last)| first < index && index <= last);
        match pieces.last_mut() {
            Some(piece) if joins => piece.end += c.len_utf8(),
            _ => pieces.push(index..index + c.len_utf8()),
        }
    }
    pieces
}

fn write_outlines(group: &usvg::Group, svg: &mut String) {
    for node in group.children() {
        let Node::Text(text) = node else {
            if let Node::Group(inner) = node {
                write_outlines(inner, svg);
            }
            continue;
        };
        // The only transform of a chart's text is a rotation, for which usvg adds a group.
        let transform = group.transform();
        let is_rotated = transform.kx != 0.0;
        for node in text.flattened().children() {
            let Node::Path(path) = node else { continue };
            let Some(usvg::Paint::Color(colour)) = path.fill().map(usvg::Fill::paint) else {
                continue;
            };
            let outline = path.data().clone();
            let Some(outline) =
                (if is_rotated { outline.transform(transform) } else { Some(outline) })
            else {
                continue;
            };
            let _ = write!(
                svg,
                "<path fill=\"#{:02X}{:02X}{:02X}\" d=\"",
                colour.red, colour.green, colour.blue
            );
            for segment in outline.segments() {
                let (command, points) = match segment {
                    PathSegment::MoveTo(to) => ('M', vec![to]),
                    PathSegment::LineTo(to) => ('L', vec![to]),
                    PathSegment::QuadTo(via, to) => ('Q', vec![via, to]),
                    PathSegment::CubicTo(first, second, to) => ('C', vec![first, second, to]),
                    PathSegment::Close => ('Z', vec![]),
                };
                svg.push(command);
                svg.extend(points.iter().map(|point| format!("{:.1} {:.1} ", point.x, point.y)));
            }
            *svg += "\"/>\n";
        }
    }
}

impl usvg::FontResolver for Fonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let is_fallback =
            matches!(font.families(), [usvg::FontFamily::Named(name)] if name == FALLBACK_FAMILY);
        Some(FontKey(if is_fallback { self.files.len() as u64 - 1 } else { 0 }))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        (0..self.files.len() as u64).map(FontKey).find(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.files.get(key.0 as usize).cloned()
    }
}
