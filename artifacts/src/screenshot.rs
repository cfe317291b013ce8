//! Redaction, annotation and pixel comparison of screenshots.

use std::io::Cursor;
use std::ops::Range;

use image::{ImageFormat, ImageReader, Rgb, RgbImage, imageops};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Screenshot};

const HIGHLIGHT_COLOR: Rgb<u8> = Rgb([230, 0, 90]);
const MASK_COLOR: Rgb<u8> = Rgb([205, 222, 245]);
const OUTLINE_WIDTH: f64 = 3.0;

/// A rectangle, from the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
}

/// The size of the browser's viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Viewport {
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Rect {
    /// The columns and rows that it covers after scaling by `scale`, clamped to `width` and `height`.
    fn to_pixel_ranges(self, scale: f64, (width, height): (u32, u32)) -> (Range<u32>, Range<u32>) {
        let to_range = |start: f64, length: f64, limit: u32| {
            ((start * scale).floor() as u32).min(limit)..(((start + length) * scale).ceil() as u32).min(limit)
        };
        (to_range(self.x, self.width, width), to_range(self.y, self.height, height))
    }

    /// The four rectangles that form its outline.
    fn to_outline_edges(self) -> [Self; 4] {
        let thickness = OUTLINE_WIDTH;
        let outer = Self {
            x: self.x - thickness,
            y: self.y - thickness,
            width: self.width + 2.0 * thickness,
            height: self.height + 2.0 * thickness,
        };
        [
            Self { height: thickness, ..outer },
            Self { y: self.y + self.height, height: thickness, ..outer },
            Self { width: thickness, ..outer },
            Self { x: self.x + self.width, width: thickness, ..outer },
        ]
    }
}

/// How a screenshot differs from its baseline.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The fraction of unmasked pixels that differ, from 0 to 1. A pixel that is in only one image differs.
    pub ratio: f64,
    /// The faded screenshot as a PNG, with masks in blue and differing pixels in red; `None` if no pixel differs.
    pub png: Option<Vec<u8>>,
}

/// Compares two PNGs outside `masks`, which are in image pixels.
///
/// A pixel differs when one of its channels is more than `tolerance` away from the baseline's.
pub fn compare_pngs(png: &[u8], baseline: &[u8], masks: &[Rect], tolerance: u8) -> Result<Difference, Error> {
    if png == baseline {
        return Ok(Difference { ratio: 0.0, png: None });
    }
    let (bitmap, baseline) = (decode_png(png)?, decode_png(baseline)?);
    let size = (bitmap.width().max(baseline.width()), bitmap.height().max(baseline.height()));
    let masks: Vec<_> = masks.iter().map(|mask| mask.to_pixel_ranges(1.0, size)).collect();
    let mut compared_count = 0;
    let mut differing = Vec::new();
    for y in 0..size.1 {
        let mut masked = vec![false; size.0 as usize];
        for (columns, _) in masks.iter().filter(|(columns, rows)| rows.contains(&y) && !columns.is_empty()) {
            masked[columns.start as usize..columns.end as usize].fill(true);
        }
        compared_count += masked.iter().filter(|masked| !**masked).count();
        let (new, old) = (get_row(&bitmap, y), get_row(&baseline, y));
        if new != old {
            let is_within_tolerance = |x: usize| match (new.get(3 * x..3 * x + 3), old.get(3 * x..3 * x + 3)) {
                (Some(new), Some(old)) => new.iter().zip(old).all(|(new, old)| new.abs_diff(*old) <= tolerance),
                (new, old) => new == old,
            };
            differing.extend(
                (0..size.0).filter(|&x| !masked[x as usize] && !is_within_tolerance(x as usize)).map(|x| (x, y)),
            );
        }
    }
    if differing.is_empty() {
        return Ok(Difference { ratio: 0.0, png: None });
    }
    let mut marked = RgbImage::new(size.0, size.1);
    imageops::replace(&mut marked, &bitmap, 0, 0);
    marked.iter_mut().for_each(|channel| *channel = 192 + *channel / 4);
    masks.into_iter().for_each(|mask| fill_region(&mut marked, mask, MASK_COLOR));
    differing.iter().for_each(|&(x, y)| marked.put_pixel(x, y, HIGHLIGHT_COLOR));
    Ok(Difference { ratio: differing.len() as f64 / compared_count as f64, png: Some(encode_png(&marked)?) })
}

impl Screenshot {
    /// Returns the PNG with its secrets blacked out, for storage outside a record.
    pub fn to_redacted_png(&self) -> Result<Vec<u8>, Error> {
        take_processed_png(&mut self.clone())
    }
}

/// Takes `screenshot.png` and applies `outline`, `blackout` and `crop`. Converts `screenshot.ignore` to image pixels.
pub(crate) fn take_processed_png(screenshot: &mut Screenshot) -> Result<Vec<u8>, Error> {
    let png = std::mem::take(&mut screenshot.png);
    let size = ImageReader::with_format(Cursor::new(&png), ImageFormat::Png).into_dimensions()?;
    let scale =
        if screenshot.viewport.width == 0 { 1.0 } else { f64::from(size.0) / f64::from(screenshot.viewport.width) };
    let crop =
        screenshot.crop.map(|crop| crop.to_pixel_ranges(scale, size)).filter(|(x, y)| !x.is_empty() && !y.is_empty());
    let (left, top) = crop.as_ref().map_or((0, 0), |(columns, rows)| (columns.start, rows.start));
    let ignored = screenshot.ignore.iter().chain(&screenshot.blackout).map(|rect| rect.to_pixel_ranges(scale, size));
    screenshot.ignore = ignored
        .filter(|(columns, rows)| !columns.is_empty() && !rows.is_empty())
        .map(|(columns, rows)| Rect {
            x: f64::from(columns.start) - f64::from(left),
            y: f64::from(rows.start) - f64::from(top),
            width: columns.len() as f64,
            height: rows.len() as f64,
        })
        .collect();
    if screenshot.blackout.is_empty() && screenshot.outline.is_empty() && crop.is_none() {
        return Ok(png);
    }
    let mut bitmap = decode_png(&png)?;
    for edge in screenshot.outline.iter().flat_map(|rect| rect.to_outline_edges()) {
        fill_region(&mut bitmap, edge.to_pixel_ranges(scale, size), HIGHLIGHT_COLOR);
    }
    for secret in &screenshot.blackout {
        fill_region(&mut bitmap, secret.to_pixel_ranges(scale, size), Rgb([0; 3]));
    }
    if let Some((columns, rows)) = crop {
        bitmap = imageops::crop_imm(&bitmap, left, top, columns.end - left, rows.end - top).to_image();
    }
    encode_png(&bitmap)
}

fn get_row(bitmap: &RgbImage, y: u32) -> &[u8] {
    let length = 3 * bitmap.width() as usize;
    bitmap.as_raw().get(y as usize * length..(y as usize + 1) * length).unwrap_or_default()
}

fn fill_region(bitmap: &mut RgbImage, (columns, rows): (Range<u32>, Range<u32>), colour: Rgb<u8>) {
    for y in rows {
        columns.clone().for_each(|x| bitmap.put_pixel(x, y, colour));
    }
}

fn decode_png(png: &[u8]) -> Result<RgbImage, Error> {
    Ok(image::load_from_memory_with_format(png, ImageFormat::Png)?.into_rgb8())
}

fn encode_png(bitmap: &RgbImage) -> Result<Vec<u8>, Error> {
    let mut png = Cursor::new(Vec::new());
    bitmap.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}
