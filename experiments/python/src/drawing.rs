//! What a result needs in order to draw itself, kept until it is asked to.

use std::sync::Arc;

use parlor_formats::records::Fields;
use parlor_jobs::Result;
use parlor_life::Format;
use parlor_plots::Section;
use parlor_plots::life::PatternPreview;
use parlor_plots::tangram::FigurePreview;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::refuse;
use crate::worker;

pub type Draw = Box<dyn Fn() -> Result<Section> + Send + Sync>;

pub enum Subject {
    Figure(FigurePreview),
    Pattern(PatternPreview),
    /// A whole result, with the first of its records and the number of them all.
    Whole(Draw, Vec<Fields>, usize),
}

impl From<FigurePreview> for Subject {
    fn from(preview: FigurePreview) -> Self {
        Self::Figure(preview)
    }
}

impl From<PatternPreview> for Subject {
    fn from(preview: PatternPreview) -> Self {
        Self::Pattern(preview)
    }
}

/// Each picture's title, extension and bytes.
type Pictures = Vec<(String, &'static str, Vec<u8>)>;

#[pyclass(frozen, module = "parlor._core")]
#[derive(Clone)]
pub struct Drawing(pub Arc<Subject>);

#[pymethods]
impl Drawing {
    /// Its HTML, its pictures, and the other files that go with it.
    #[expect(clippy::type_complexity, reason = "a tuple is what Python gets")]
    fn render(
        &self,
        listener: &Bound<PyAny>,
    ) -> PyResult<(String, Pictures, Vec<(String, Vec<u8>)>)> {
        let subject = self.0.clone();
        worker::run(listener, 0, move |_| {
            let (section, first, count) = match &*subject {
                Subject::Figure(preview) => (preview.section(), &[][..], 0),
                Subject::Pattern(preview) => (preview.section(), &[][..], 0),
                Subject::Whole(draw, first, count) => (draw()?, &first[..], *count),
            };
            let pictures = section.pictures().into_iter();
            let pictures = pictures.map(|it| (it.title, it.kind, it.bytes)).collect();
            Ok((section.embedded(first, count), pictures, section.files))
        })
    }

    /// A Life pattern's first generation, or its last.
    fn pattern(&self, is_end: bool) -> Option<Pattern> {
        let Subject::Pattern(preview) = &*self.0 else {
            return None;
        };
        let (start, end) = preview.evolution.ends();
        if is_end { end } else { Some(start) }.cloned().map(Pattern)
    }
}

#[pyclass(frozen, module = "parlor._core")]
pub struct Pattern(parlor_life::Pattern);

#[pymethods]
impl Pattern {
    fn population(&self) -> u128 {
        self.0.population()
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// Each live cell's x and y, as 64-bit integers.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let cells = py.detach(|| self.0.cells()).map_err(refuse)?;
        let numbers = cells.iter().flat_map(|cell| [cell.x, cell.y]);
        Ok(PyByteArray::new(
            py,
            &Vec::from_iter(numbers.flat_map(i64::to_ne_bytes)),
        ))
    }

    fn write(&self, py: Python, is_macrocell: bool) -> PyResult<String> {
        let format = if is_macrocell {
            Format::Macrocell
        } else {
            Format::Rle
        };
        py.detach(|| self.0.write(format)).map_err(refuse)
    }
}
