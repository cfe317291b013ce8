//! Hiding secrets in screenshots, and comparing them.

use image::{Rgb, RgbImage};
use understudy_artifacts::*;

use crate::run::*;

#[test]
fn secrets_are_blacked_out_at_the_image_scale_before_cropping() {
    let screenshot = Screenshot {
        viewport: Viewport { width: 20, height: 10 },
        blackout: vec![create_rect(5.2, 2.0, 1.6, 2.0), create_rect(-50.0, 500.0, 1e9, 1e9)],
        crop: Some(create_rect(4.0, 1.0, 100.0, 6.0)),
        ..create_screenshot("x", &[(10, 4)])
    };
    let record = record_events([EventKind::Screenshot(screenshot)]);
    let image =
        image::load_from_memory(&record.evidence.read_file("screenshots/a-x.png").unwrap()).unwrap().into_rgb8();
    let hidden = |x, y| (2..6).contains(&x) && (2..6).contains(&y);
    assert_eq!(image, RgbImage::from_fn(32, 12, |x, y| Rgb([if hidden(x, y) { 0 } else { 255 }; 3])));
    let masked = |event: &Event| matches!(&event.kind, EventKind::Screenshot(create_screenshot) if create_screenshot.ignore == [create_rect(2.0, 2.0, 4.0, 4.0)]);
    assert!(record.evidence.read_events().unwrap().iter().any(masked));
}

#[test]
fn screenshots_with_the_same_name_are_all_kept() {
    let record = record_events(["x", "X"].map(|name| EventKind::Screenshot(create_screenshot(name, &[]))));
    assert_eq!(record.checks[0].evidence, ["screenshots/a-x.png", "screenshots/a-X-2.png"]);
}

#[test]
fn the_difference_ratio_excludes_masks_and_small_changes() {
    let plain = create_png(&[]);
    let marked = create_png(&[(0, 0), (30, 10)]);
    let share = |masks: &[Rect], tolerance| compare_pngs(&marked, &plain, masks, tolerance).unwrap().ratio;
    assert_eq!(share(&[], 0), 32.0 / 800.0);
    assert_eq!(share(&[create_rect(-5.0, 0.0, 25.0, 20.0)], 0), 16.0 / 400.0);
    assert_eq!(share(&[], 255), 0.0);

    let difference = compare_pngs(&marked, &plain, &[], 0).unwrap().png.unwrap();
    let difference = image::load_from_memory(&difference).unwrap().into_rgb8();
    assert_eq!(difference.pixels().filter(|pixel| **pixel != Rgb([255; 3])).count(), 32);
}

#[test]
fn an_image_of_another_size_differs_and_invalid_bytes_are_rejected() {
    let half = encode_png(&RgbImage::from_pixel(20, 20, Rgb([255; 3])));
    assert_eq!(compare_pngs(&half, &create_png(&[]), &[], 255).unwrap().ratio, 0.5);
    assert!(matches!(compare_pngs(b"text", &half, &[], 0), Err(Error::Image(_))));
}
