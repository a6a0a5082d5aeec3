//! Figures rendered as people's images are, and read back.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use parlor_tangram::{Generator, Point, Silhouette};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::assert_fits;
use crate::{Sandbox, column, csv_rows};

const STYLES: [&str; 8] = [
    "aliased",
    "smooth",
    "inverted",
    "coloured",
    "transparent",
    "speckled",
    "grainy",
    "jpeg",
];
const MARGIN: f64 = 10.3;

/// `figure`, which is in legs, turned at random and measured in pixels.
fn in_pixels(figure: &Silhouette, leg: f64, rng: &mut ChaCha8Rng) -> Silhouette {
    let (sin, cos) = (rng.random_range(0.0..7.0f64) * f64::from(rng.random_range(0..2))).sin_cos();
    let moved = |figure: &Silhouette, map: &dyn Fn(Point) -> Point| {
        let rings = figure
            .rings()
            .iter()
            .map(|ring| ring.iter().copied().map(map).collect());
        Silhouette::from_rings(rings.collect()).unwrap()
    };
    let turned = moved(figure, &|at| {
        Point::new(at.x * cos - at.y * sin, at.x * sin + at.y * cos) * leg
    });
    let corner = turned.bounds()[0] - Point::new(MARGIN, MARGIN);
    moved(&turned, &|at| at - corner)
}

/// The share of each pixel that is inside, from `samples` points each way.
fn coverage(figure: &Silhouette, [width, height]: [usize; 2], samples: usize) -> Vec<f64> {
    let (mut shares, fine) = (vec![0.0; width * height], samples as f64);
    for row in 0..height * samples {
        let y = (row as f64 + 0.5) / fine;
        let sides = figure
            .rings()
            .iter()
            .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let mut stops: Vec<usize> = (sides.filter(|(a, b)| (a.y > y) != (b.y > y)))
            .map(|(a, b)| ((a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)) * fine).round() as usize)
            .collect();
        stops.sort_unstable();
        for column in stops.chunks(2).flat_map(|span| span[0]..span[1]) {
            shares[row / samples * width + column / samples] += 1.0 / fine / fine;
        }
    }
    shares
}

fn render(figure: &Silhouette, style: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let size = <[f64; 2]>::from(figure.bounds()[1]).map(|end| (end + MARGIN) as usize);
    let shares = coverage(figure, size, if style == "aliased" { 1 } else { 4 });
    let [ink, paper]: [[u8; 4]; 2] = match style {
        "inverted" => [[255; 4], [0, 0, 0, 255]],
        "coloured" => [[250, 200, 40, 255], [90, 170, 220, 255]],
        "transparent" => [[255; 4], [255, 255, 255, 0]],
        _ => [[30, 30, 40, 255], [235, 235, 230, 255]],
    };
    let image = RgbaImage::from_fn(size[0] as u32, size[1] as u32, |x, y| {
        let share = match (style, shares[y as usize * size[0] + x as usize]) {
            ("speckled", share) if rng.random_bool(0.02) => 1.0 - share,
            ("grainy", share) => share + rng.random_range(-0.15..0.15),
            (_, share) => share,
        };
        Rgba([0, 1, 2, 3].map(|at| {
            (f64::from(ink[at]) * share + f64::from(paper[at]) * (1.0 - share)).round() as u8
        }))
    });
    let mut bytes = Cursor::new(Vec::new());
    match style {
        "jpeg" => DynamicImage::from(image)
            .into_rgb8()
            .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 50)),
        _ => image.write_to(&mut bytes, ImageFormat::Png),
    }
    .unwrap();
    bytes.into_inner()
}

/// How many of `figures` are solved in each style, with the pieces on the figure that was drawn.
fn solved_by_style(figures: &[Silhouette], leg: f64) -> [usize; 8] {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    STYLES.map(|style| {
        let sandbox = Sandbox::new();
        let drawn: Vec<_> = figures
            .iter()
            .map(|figure| in_pixels(figure, leg, &mut rng))
            .collect();
        for (number, figure) in drawn.iter().enumerate() {
            let extension = if style == "jpeg" { "jpg" } else { "png" };
            sandbox.write(
                &format!("in/{number:05}.{extension}"),
                render(figure, style, &mut rng),
            );
        }
        let output = sandbox.run("tangram solve in --format json").stdout;
        let records = output
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let solved = records
            .zip(&drawn)
            .filter(|(record, _)| record["verdict"] == "feasible");
        solved
            .inspect(|(record, figure)| assert_fits(record, figure, 1.5 / leg))
            .count()
    })
}

#[test]
fn rendered_figures_are_solved_in_every_style() {
    let figures: Vec<_> = (0..25)
        .map(|number| Generator::new(9).figure(number).unwrap().silhouette)
        .collect();
    assert_eq!(solved_by_style(&figures, 40.0), [25; 8]);
    assert_eq!(solved_by_style(&figures[..2], 250.0), [2; 8]);
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn rendered_corpus_figures_are_solved_in_every_style() {
    let folder = std::env::var_os("PARLOR_CORPUS").expect("PARLOR_CORPUS names the corpus folder");
    let text =
        std::fs::read_to_string(std::path::Path::new(&folder).join("tangram/real.csv")).unwrap();
    let figures: Vec<_> = csv_rows(&text)
        .iter()
        .map(|row| Silhouette::from_wkt(&row["wkt"]).unwrap())
        .collect();
    let solved = solved_by_style(&figures, 40.0);
    println!("{STYLES:?}: {solved:?} of {}", figures.len());
    assert!(
        figures.len() > 1000 && solved.iter().all(|count| count * 100 >= figures.len() * 98),
        "{solved:?}"
    );
}

#[test]
fn pieces_of_several_colours_with_seams_make_one_figure() {
    let sandbox = Sandbox::new();
    let colours = [
        [0, 0, 90],
        [250, 240, 130],
        [200, 30, 30],
        [170, 220, 250],
        [20, 140, 60],
        [250, 160, 200],
        [60, 60, 60],
    ];
    for number in 0..20 {
        let figure = Generator::new(8).figure(number).unwrap();
        let [low, high] = figure.silhouette.bounds();
        let place = |at: &Point| (*at - low) * 50.0 + Point::new(MARGIN, MARGIN);
        let size = <[f64; 2]>::from(place(&high)).map(|end| (end + MARGIN) as usize);
        let mut image =
            image::RgbImage::from_pixel(size[0] as u32, size[1] as u32, [255; 3].into());
        for (placed, colour) in figure.pieces.iter().zip(colours) {
            let piece = Silhouette::from_rings(vec![placed.vertices.iter().map(place).collect()]);
            for (pixel, share) in image.pixels_mut().zip(coverage(&piece.unwrap(), size, 4)) {
                pixel.0 = [0, 1, 2].map(|at| {
                    (f64::from(colour[at]) * share + f64::from(pixel[at]) * (1.0 - share)) as u8
                });
            }
        }
        image.save(sandbox.path(&format!("{number}.png"))).unwrap();
    }
    assert_eq!(
        column(&sandbox.json("tangram solve .", 0), "verdict"),
        ["feasible"; 20]
    );
}

#[test]
fn bad_images_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    RgbaImage::from_pixel(50, 50, [255; 4].into())
        .save(sandbox.path("blank.png"))
        .unwrap();
    RgbaImage::new(1, 1).save(sandbox.path("dot.png")).unwrap();
    let mut png = std::fs::read(sandbox.path("blank.png")).unwrap();
    sandbox
        .write("cut.png", &png[..60])
        .write("other.png", b"\0\0\x01\0\x01\0\x10\x10");
    png[16..24].copy_from_slice([200_000u32.to_be_bytes(); 2].as_flattened());
    let mut checksum = flate2::Crc::new();
    checksum.update(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    let records = sandbox.write("huge.png", png).json("tangram solve .", 1);
    let causes = [
        "blank.png: nothing in",
        "cut.png: the image cannot",
        "dot.png: nothing in",
        "200000 by 200000",
        "ICO image",
    ];
    assert_eq!(records.len(), causes.len());
    for (error, cause) in column(&records, "error").into_iter().zip(causes) {
        assert!(error.contains(cause), "{error}");
    }
}
