//! Pictures of diagrams and of results, as SVG or PNG.

mod chart;
pub mod diagram;
pub mod fit;
pub mod sensitivity;
pub mod sweep;
pub mod talk;
pub mod trace;

use std::fmt::{Arguments, Write};
use std::path::Path;

use ecolor::Color32;
use emath::{Pos2, Rect, Vec2};
use reflexa_source::atomic_file::{check_folder, write_file};
use reflexa_source::text::{has_ending, xml};
use resvg::{tiny_skia, usvg};

pub use self::chart::USUAL_WIDTH;

/// Pixels to a point of the picture, as far as the limit allows.
const PNG_SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 64e6;

#[derive(Clone)]
pub struct Picture {
    area: Rect,
    svg: String,
}

#[derive(Clone, Copy)]
enum Anchor {
    Start,
    Middle,
    End,
}

fn paint(colour: Color32) -> String {
    format!("#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b())
}

fn cut_short(text: &str, letters: usize) -> String {
    if text.chars().count() <= letters {
        text.to_owned()
    } else {
        text.chars().take(letters.saturating_sub(1)).chain(['…']).collect()
    }
}

/// False for SVG.
fn is_png(path: &Path) -> Result<bool, String> {
    if has_ending(path, "png") {
        Ok(true)
    } else if has_ending(path, "svg") || path == Path::new("-") {
        Ok(false)
    } else {
        Err(format!("cannot write {}: a picture's name must end in .svg or .png", path.display()))
    }
}

/// For finding out before a long job that its picture could not be written.
pub fn check_path(path: &Path) -> Result<(), String> {
    is_png(path)?;
    check_folder(path)
}

impl Picture {
    fn new(area: Rect, title: &str) -> Self {
        let Pos2 { x, y } = area.min;
        let Vec2 { x: width, y: height } = area.size();
        let size = format!(r#"width="{width}" height="{height}" viewBox="{x} {y} {width} {height}""#);
        let font = r#"font-family="DejaVu Sans, Arial, sans-serif""#;
        let mut picture = Self { area, svg: String::new() };
        picture.add(format_args!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#));
        picture.add(format_args!("<title>{}</title>", xml::escape(title)));
        picture.rect(area, 0.0, Color32::WHITE, None);
        picture
    }

    fn add(&mut self, element: Arguments) {
        _ = writeln!(self.svg, "{element}");
    }

    fn rect(&mut self, rect: Rect, radius: f32, fill: Color32, outline: Option<Color32>) {
        let Pos2 { x, y } = rect.min;
        let Vec2 { x: width, y: height } = rect.size();
        let shape = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#);
        let stroke = outline.map_or("none".to_owned(), paint);
        self.add(format_args!(r#"<rect {shape} fill="{}" stroke="{stroke}"/>"#, paint(fill)));
    }

    fn dot(&mut self, Pos2 { x, y }: Pos2, radius: f32, fill: Color32) {
        self.add(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{}"/>"#, paint(fill)));
    }

    /// With a width of 0, it is filled instead.
    fn line(&mut self, points: impl IntoIterator<Item = Pos2>, width: f32, colour: Color32) {
        let points: Vec<String> = points.into_iter().map(|Pos2 { x, y }| format!("{x:.1},{y:.1}")).collect();
        let colour = paint(colour);
        let style = if width == 0.0 {
            format!(r#"fill="{colour}""#)
        } else {
            let rounded = r#"stroke-linejoin="round" stroke-linecap="round""#;
            format!(r#"fill="none" stroke="{colour}" stroke-width="{width}" {rounded}"#)
        };
        self.add(format_args!(r#"<polyline points="{}" {style}/>"#, points.join(" ")));
    }

    /// `at` is at half the height of the letters.
    fn text(&mut self, at: Pos2, anchor: Anchor, text: &str, size: f32, colour: Color32) {
        let x = at.x;
        let y = at.y + 0.35 * size;
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" font-size="{size}" fill="{}">{}</text>"#,
            paint(colour),
            xml::escape(text)
        ));
    }

    pub fn svg(&self) -> String {
        format!("{}</svg>\n", self.svg)
    }

    /// Its own font makes them the same on every machine. `None` if it is too large.
    pub fn pixels(&self) -> Option<tiny_skia::Pixmap> {
        let mut options = usvg::Options::default();
        options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
        let tree = usvg::Tree::from_str(&self.svg(), &options).ok()?;
        let scale = PNG_SCALE.min((MOST_PIXELS / self.area.area()).sqrt());
        let mut pixels =
            tiny_skia::Pixmap::new((self.area.width() * scale) as u32, (self.area.height() * scale) as u32)?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Some(pixels)
    }

    pub fn save(self, path: &Path) -> Result<(), String> {
        let bytes = if is_png(path)? {
            let png = self.pixels().and_then(|pixels| pixels.encode_png().ok());
            png.ok_or("the picture is too large for a PNG; use .svg")?
        } else {
            self.svg().into_bytes()
        };
        write_file(path, &bytes).map_err(|error| error.to_string())
    }
}
