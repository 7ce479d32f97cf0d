//! A picture as a vector PDF, with its fonts embedded and its text selectable.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use flate2::write::ZlibEncoder;
use pdf_writer::types::{
    CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap,
};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use resvg::usvg::layout::PositionedGlyph;
use resvg::usvg::tiny_skia_path::{PathSegment, Point};
use resvg::usvg::{self, FontKey, Node};
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider, Tag};
use subsetter::GlyphRemapper;

use super::font::Fonts;
use crate::error::{Error, Result};

const POINTS_PER_PIXEL: f32 = 72.0 / 96.0;
/// Declares that a font's character codes are its glyph IDs.
const IDENTITY_SYSTEM_INFO: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

fn pdf_error(cause: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "cannot turn a chart into PDF: {cause}; try another `font`, or outlines = true"
    ))
}

pub fn from_tree(tree: &usvg::Tree, fonts: &Fonts) -> Result<Vec<u8>> {
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|it| it * POINTS_PER_PIXEL);
    let mut page_content = PageContent {
        content: Content::new(),
        opacities: BTreeSet::new(),
        glyphs: BTreeMap::new(),
    };
    page_content.content.transform([POINTS_PER_PIXEL, 0.0, 0.0, -POINTS_PER_PIXEL, 0.0, height]);
    page_content.draw_group(tree.root(), 1.0);

    let mut file = PdfFile { pdf: Pdf::new(), next_id: Ref::new(1) };
    // pdfLaTeX warns of anything later.
    file.pdf.set_version(1, 4);
    let mut embedded = Vec::new();
    for (&key, glyphs) in &page_content.glyphs {
        let data = fonts.data(FontKey(key)).ok_or_else(|| pdf_error("a font is missing"))?;
        embedded.push((format!("F{key}"), file.embed_font((*data).as_ref(), glyphs)?));
    }
    let content = file.write_stream(&page_content.content.finish(), None)?;
    let [catalog, pages, page] = [(); 3].map(|()| file.next_id.bump());
    file.pdf.catalog(catalog).pages(pages);
    file.pdf.pages(pages).kids([page]).count(1);
    let mut page = file.pdf.page(page);
    page.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(content);
    let mut resources = page.resources();
    resources.fonts().pairs(embedded.iter().map(|(name, font)| (Name(name.as_bytes()), font)));
    let mut states = resources.ext_g_states();
    for opacity in page_content.opacities {
        let [fill, stroke] = opacity.0.map(|level| f32::from(level) / 255.0);
        let mut state = states
            .insert(Name(opacity.name().as_bytes()))
            .start::<pdf_writer::writers::ExtGraphicsState>();
        state.non_stroking_alpha(fill).stroking_alpha(stroke);
    }
    states.finish();
    resources.finish();
    page.finish();
    Ok(file.pdf.finish())
}

/// The alpha of a fill and of a stroke, from 0 to 255.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Opacity([u8; 2]);

impl Opacity {
    fn name(self) -> String {
        format!("O{}-{}", self.0[0], self.0[1])
    }
}

/// The glyphs of one font that are drawn, renumbered for its subset.
#[derive(Default)]
struct GlyphSubset {
    remapper: GlyphRemapper,
    texts: BTreeMap<u16, String>,
}

/// The page's content stream, and the resources that it uses.
struct PageContent {
    content: Content,
    opacities: BTreeSet<Opacity>,
    glyphs: BTreeMap<u64, GlyphSubset>,
}

/// Charts have only plain colours.
fn rgb(paint: &usvg::Paint) -> [f32; 3] {
    let usvg::Paint::Color(colour) = paint else { return [0.0; 3] };
    [colour.red, colour.green, colour.blue].map(|level| f32::from(level) / 255.0)
}

impl PageContent {
    /// A group's opacity is applied to each of its shapes, which avoids a transparency group.
    fn draw_group(&mut self, group: &usvg::Group, opacity: f32) {
        let (opacity, matrix) = (opacity * group.opacity().get(), group.transform());
        self.content
            .save_state()
            .transform([matrix.sx, matrix.ky, matrix.kx, matrix.sy, matrix.tx, matrix.ty]);
        for node in group.children() {
            match node {
                Node::Group(inner) => self.draw_group(inner, opacity),
                Node::Path(path) if path.fill().is_some() || path.stroke().is_some() => {
                    self.set_paint(path.fill(), path.stroke(), opacity);
                    self.draw_path(path);
                }
                Node::Text(text) => {
                    for span in text.layouted() {
                        self.set_paint(span.fill.as_ref(), None, opacity);
                        span.positioned_glyphs
                            .chunk_by(|a, b| a.font == b.font)
                            .for_each(|run| self.draw_glyphs(run));
                    }
                }
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        self.content.restore_state();
    }

    fn set_paint(
        &mut self,
        fill: Option<&usvg::Fill>,
        stroke: Option<&usvg::Stroke>,
        opacity: f32,
    ) {
        let alpha = [fill.map(usvg::Fill::opacity), stroke.map(usvg::Stroke::opacity)];
        let opacity = Opacity(
            alpha.map(|alpha| (alpha.map_or(1.0, |it| it.get() * opacity) * 255.0).round() as u8),
        );
        self.opacities.insert(opacity);
        self.content.set_parameters(Name(opacity.name().as_bytes()));
        if let Some([red, green, blue]) = fill.map(|fill| rgb(fill.paint())) {
            self.content.set_fill_rgb(red, green, blue);
        }
        let Some(stroke) = stroke else { return };
        let [red, green, blue] = rgb(stroke.paint());
        let cap = if stroke.linecap() == usvg::LineCap::Round {
            LineCapStyle::RoundCap
        } else {
            LineCapStyle::ButtCap
        };
        let join = if stroke.linejoin() == usvg::LineJoin::Round {
            LineJoinStyle::RoundJoin
        } else {
            LineJoinStyle::MiterJoin
        };
        self.content.set_stroke_rgb(red, green, blue).set_line_width(stroke.width().get());
        self.content.set_line_cap(cap).set_line_join(join);
        self.content.set_dash_pattern(stroke.dasharray().unwrap_or_default().iter().copied(), 0.0);
    }

    fn draw_path(&mut self, path: &usvg::Path) {
        let mut last = Point::zero();
        for segment in path.data().segments() {
            match segment {
                PathSegment::MoveTo(to) => self.content.move_to(to.x, to.y),
                PathSegment::LineTo(to) => self.content.line_to(to.x, to.y),
                PathSegment::QuadTo(via, to) => {
                    // PDF has only cubic curves.
                    let [a, b] = [last, to]
                        .map(|end| [end.x + 2.0 * via.x, end.y + 2.0 * via.y].map(|it| it / 3.0));
                    self.content.cubic_to(a[0], a[1], b[0], b[1], to.x, to.y)
                }
                PathSegment::CubicTo(a, b, to) => {
                    self.content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y)
                }
                PathSegment::Close => self.content.close_path(),
            };
            if let PathSegment::MoveTo(to)
            | PathSegment::LineTo(to)
            | PathSegment::QuadTo(_, to)
            | PathSegment::CubicTo(.., to) = segment
            {
                last = to;
            }
        }
        match (path.fill(), path.stroke()) {
            (Some(_), Some(_)) => self.content.fill_nonzero_and_stroke(),
            (Some(_), None) => self.content.fill_nonzero(),
            (None, _) => self.content.stroke(),
        };
    }

    /// Draws glyphs of one font as one text object, at the positions that usvg gave them.
    fn draw_glyphs(&mut self, run: &[PositionedGlyph]) {
        let FontKey(key) = run[0].font;
        let glyphs = self.glyphs.entry(key).or_default();
        self.content.begin_text().set_font(Name(format!("F{key}").as_bytes()), run[0].font_size());
        // The last glyph of a cluster, such as a letter and its accent, has the text of them all.
        for cluster in run.split_inclusive(|glyph| !glyph.text.is_empty()) {
            let text = &cluster[cluster.len() - 1].text;
            let letters: Vec<String> = text.chars().map(String::from).collect();
            // `ToUnicode` maps a glyph to one text everywhere, so a cluster needs `ActualText`.
            let is_compound = cluster.len() > 1 || letters.len() != 1;
            if is_compound {
                let mut span = self.content.begin_marked_content_with_properties(Name(b"Span"));
                span.properties().actual_text(TextStr(text));
            }
            for (index, glyph) in cluster.iter().enumerate() {
                let (number, at) = (glyphs.remapper.remap(glyph.id.0 as u16), glyph.transform());
                let glyph_text =
                    if letters.len() == cluster.len() { &letters[index] } else { &glyph.text };
                if !glyph_text.is_empty() && (!is_compound || !glyphs.texts.contains_key(&number)) {
                    glyphs.texts.insert(number, glyph_text.clone());
                }
                self.content
                    .set_text_matrix([1.0, 0.0, 0.0, -1.0, at.tx, at.ty])
                    .show(Str(&number.to_be_bytes()));
            }
            if is_compound {
                self.content.end_marked_content();
            }
        }
        self.content.end_text();
    }
}

struct PdfFile {
    pdf: Pdf,
    next_id: Ref,
}

impl PdfFile {
    fn write_stream(&mut self, bytes: &[u8], subtype: Option<Name>) -> Result<Ref> {
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        let compressed =
            encoder.write_all(bytes).and_then(|()| encoder.finish()).map_err(pdf_error)?;
        let id = self.next_id.bump();
        self.pdf
            .stream(id, &compressed)
            .filter(Filter::FlateDecode)
            .pairs(subtype.map(|it| (Name(b"Subtype"), it)));
        Ok(id)
    }

    /// Embeds just the glyphs that are drawn.
    fn embed_font(&mut self, data: &[u8], glyphs: &GlyphSubset) -> Result<Ref> {
        let face = FontRef::from_index(data, 0).map_err(pdf_error)?;
        let subset = subsetter::subset(data, 0, &glyphs.remapper).map_err(pdf_error)?;
        let postscript_outlines =
            FontRef::new(&subset).map_err(pdf_error)?.table_data(Tag::new(b"CFF "));
        let (kind, file_key, outlines) = match postscript_outlines {
            Some(table) => (
                CidFontType::Type0,
                "FontFile3",
                self.write_stream(table.as_bytes(), Some(Name(b"CIDFontType0C")))?,
            ),
            None => (CidFontType::Type2, "FontFile2", self.write_stream(&subset, None)?),
        };
        let mut texts = UnicodeCmap::new(Name(b"Text"), IDENTITY_SYSTEM_INFO);
        glyphs
            .texts
            .iter()
            .for_each(|(&number, text)| texts.pair_with_multiple(number, text.chars()));
        let texts = self.write_stream(&texts.finish(), None)?;

        // Six capitals distinguish this subset from others of the same font in a document.
        let tag = xxhash_rust::xxh3::xxh3_64(&subset)
            .to_le_bytes()
            .map(|byte| char::from(b'A' + byte % 26));
        let postscript_name = face.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first();
        let name = format!(
            "{}+{}",
            tag[..6].iter().collect::<String>(),
            postscript_name.map_or("Font".into(), |it| it.to_string())
        );
        let name = Name(name.as_bytes());
        let (size, location) = (Size::new(1_000.0), LocationRef::default());
        let (metrics, advances) =
            (face.metrics(size, location), face.glyph_metrics(size, location));
        let widths = glyphs
            .remapper
            .remapped_gids()
            .map(|id| advances.advance_width(id.into()).unwrap_or(0.0));
        let bounds = metrics.bounds.unwrap_or_default();

        let [font, cid_font, descriptor] = [(); 3].map(|()| self.next_id.bump());
        self.pdf
            .type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(cid_font)
            .to_unicode(texts);
        let mut cid_font = self.pdf.cid_font(cid_font);
        cid_font
            .subtype(kind)
            .base_font(name)
            .system_info(IDENTITY_SYSTEM_INFO)
            .font_descriptor(descriptor);
        if kind == CidFontType::Type2 {
            cid_font.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        cid_font.widths().consecutive(0, widths);
        cid_font.finish();
        self.pdf
            .font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max))
            .italic_angle(metrics.italic_angle)
            .ascent(metrics.ascent)
            .descent(metrics.descent)
            .cap_height(metrics.cap_height.unwrap_or(metrics.ascent))
            // Required, but used only by a reader that lacks the font.
            .stem_v(80.0)
            .pair(Name(file_key.as_bytes()), outlines);
        Ok(font)
    }
}
