//! Rasterises a picture as a PNG that records its physical size.

use std::io::Write;

use resvg::{tiny_skia, usvg};

use crate::error::{Error, Result};

/// usvg measures in the pixels of CSS.
pub const MILLIMETRES_PER_PIXEL: f64 = 25.4 / 96.0;

/// At 305 dpi, which makes a slide full HD, or at twice that if the picture is small.
pub fn pixels(millimetres: [f64; 2]) -> [f64; 2] {
    let per_millimetre = if millimetres[0] * millimetres[1] <= 10_000.0 { 24.0 } else { 12.0 };
    millimetres.map(|length| (length * per_millimetre).round())
}

fn png_error(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot turn a chart into PNG: {cause}"))
}

pub fn from_tree(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let size = [tree.size().width(), tree.size().height()];
    let millimetres = size.map(|length| f64::from(length) * MILLIMETRES_PER_PIXEL);
    let [width, height] = pixels(millimetres);
    let mut pixmap = tiny_skia::Pixmap::new(width as u32, height as u32)
        .ok_or_else(|| png_error("no room for its pixels"))?;
    pixmap.fill(tiny_skia::Color::WHITE);
    let scale = tiny_skia::Transform::from_scale(width as f32 / size[0], height as f32 / size[1]);
    resvg::render(tree, scale, &mut pixmap.as_mut());
    let per_metre = (width / millimetres[0] * 1_000.0).round() as u32;
    encode(pixmap, per_metre).map_err(png_error)
}

/// The picture is opaque, so it needs no alpha.
fn encode(pixmap: tiny_skia::Pixmap, per_metre: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    // Most rows of pixels repeat the row above. Stronger compression takes longer than rendering.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut line = vec![[0; 3]; pixmap.width() as usize];
    for row in pixmap.data().as_chunks::<4>().0.chunks(line.len()) {
        line.iter_mut().zip(row).for_each(|(rgb, &[r, g, b, _])| *rgb = [r, g, b]);
        stream.write_all(line.as_flattened())?;
    }
    stream.finish()?;
    writer.finish().map(|()| file)
}

/// Encodes a PNG chunk: its length, type, data and CRC.
pub fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let checked = [kind, data].concat();
    [&(data.len() as u32).to_be_bytes(), &checked[..], &crc32fast::hash(&checked).to_be_bytes()]
        .concat()
}
