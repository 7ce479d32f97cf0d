//! A picture as a vector PDF, with its fonts embedded and its text selectable.

use krilla::color::rgb;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::{PathBuilder, Point, Transform};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use resvg::usvg::layout::PositionedGlyph;
use resvg::usvg::tiny_skia_path::{self, PathSegment};
use resvg::usvg::{self, FontKey, Node};

use super::font::Fonts;
use crate::failure::{Failure, Result};

const POINTS_PER_PIXEL: f32 = 72.0 / 96.0;

pub fn from_tree(tree: &usvg::Tree, fonts: &Fonts) -> Result<Vec<u8>> {
    let failed = |cause: String| {
        Failure::new(format!("cannot turn a chart into PDF: {cause}; try another `font`"))
    };
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|it| it * POINTS_PER_PIXEL);
    let settings =
        PageSettings::from_wh(width, height).ok_or_else(|| failed("it has no size".into()))?;
    let fonts =
        Vec::from_iter((0..).map_while(|key| Font::new(fonts.data(FontKey(key))?.into(), 0)));
    // pdfLaTeX warns of anything later.
    let configuration = ConfigurationBuilder::new()
        .with_version(PdfVersion::Pdf14)
        .finish()
        .map_err(|error| failed(format!("{error:?}")))?;
    let mut document = krilla::Document::new_with(krilla::SerializeSettings {
        configuration,
        ..Default::default()
    });
    let mut page = document.start_page_with(settings);
    let mut surface = page.surface();
    surface.push_transform(&Transform::from_scale(POINTS_PER_PIXEL, POINTS_PER_PIXEL));
    draw_group(&mut surface, tree.root(), 1.0, &fonts);
    surface.pop();
    surface.finish();
    page.finish();
    document.finish().map_err(|error| failed(error.to_string()))
}

fn converted(it: usvg::Transform) -> Transform {
    Transform::from_row(it.sx, it.ky, it.kx, it.sy, it.tx, it.ty)
}

/// A group's opacity goes to each of its shapes, which spares the PDF a layer.
fn draw_group(surface: &mut Surface, group: &usvg::Group, opacity: f32, fonts: &[Font]) {
    let opacity = opacity * group.opacity().get();
    surface.push_transform(&converted(group.transform()));
    for node in group.children() {
        match node {
            Node::Group(inner) => draw_group(surface, inner, opacity, fonts),
            Node::Path(path) => draw_path(surface, path, opacity),
            Node::Text(text) => {
                for span in text.layouted() {
                    surface.set_stroke(None);
                    surface.set_fill(
                        span.fill.as_ref().map(|it| fill(it.paint(), opacity * it.opacity().get())),
                    );
                    for run in span.positioned_glyphs.chunk_by(|a, b| a.font == b.font) {
                        draw_run(surface, run, &fonts[run[0].font.0 as usize]);
                    }
                }
            }
            Node::Image(_) => {}
        }
    }
    surface.pop();
}

/// Charts have only plain colours.
fn fill(paint: &usvg::Paint, opacity: f32) -> Fill {
    let colour =
        if let usvg::Paint::Color(colour) = paint { *colour } else { usvg::Color::black() };
    Fill {
        paint: rgb::Color::new(colour.red, colour.green, colour.blue).into(),
        opacity: NormalizedF32::new(opacity).unwrap_or(NormalizedF32::ONE),
        ..Fill::default()
    }
}

fn draw_path(surface: &mut Surface, path: &usvg::Path, opacity: f32) {
    let mut outline = PathBuilder::new();
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => outline.move_to(to.x, to.y),
            PathSegment::LineTo(to) => outline.line_to(to.x, to.y),
            PathSegment::QuadTo(via, to) => outline.quad_to(via.x, via.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => outline.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => outline.close(),
        }
    }
    let stroke = |it: &usvg::Stroke| {
        let Fill { paint, opacity, .. } = fill(it.paint(), opacity * it.opacity().get());
        Stroke {
            paint,
            opacity,
            width: it.width().get(),
            line_cap: if it.linecap() == usvg::LineCap::Round {
                LineCap::Round
            } else {
                LineCap::Butt
            },
            line_join: if it.linejoin() == usvg::LineJoin::Round {
                LineJoin::Round
            } else {
                LineJoin::Miter
            },
            dash: it.dasharray().map(|array| StrokeDash { array: array.to_vec(), offset: 0.0 }),
            ..Stroke::default()
        }
    };
    surface.set_fill(path.fill().map(|it| fill(it.paint(), opacity * it.opacity().get())));
    surface.set_stroke(path.stroke().map(stroke));
    if let Some(outline) =
        outline.finish().filter(|_| path.fill().is_some() || path.stroke().is_some())
    {
        surface.draw_path(&outline);
    }
}

/// Glyphs of one font, as one piece of text, each where usvg has put it.
fn draw_run(surface: &mut Surface, run: &[PositionedGlyph], font: &Font) {
    let size = run[0].font_size();
    let origin = |glyph: &PositionedGlyph| {
        tiny_skia_path::Point::from_xy(glyph.transform().tx, glyph.transform().ty)
    };
    let start = origin(&run[0]);
    let mut text = String::new();
    let mut range = 0..0;
    let glyphs = Vec::from_iter(run.iter().enumerate().map(|(place, glyph)| {
        // The later glyphs of a cluster have no text of their own.
        if !glyph.text.is_empty() {
            range = text.len()..text.len() + glyph.text.len();
            text += &glyph.text;
        }
        let at = origin(glyph);
        let advance = run.get(place + 1).map_or(0.0, |next| origin(next).x - at.x);
        KrillaGlyph::new(
            GlyphId::new(glyph.id.0),
            advance / size,
            0.0,
            (start.y - at.y) / size,
            0.0,
            range.clone(),
            None,
        )
    }));
    surface.draw_glyphs(
        Point::from_xy(start.x, start.y),
        &glyphs,
        font.clone(),
        &text,
        size,
        false,
    );
}
