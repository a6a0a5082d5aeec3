//! The binary's readers, compiled in as they are, for the fuzz targets.

#[path = "../../experiments/input/mod.rs"]
pub mod input;

use input::{Contents, Reader, Reading};

/// The little of the binary that its readers use.
pub mod cli {
    pub struct Common {
        pub out: Option<std::path::PathBuf>,
        pub reading: crate::input::Reading,
    }
}

mod output {
    pub fn tell(_: &str) {}

    pub struct Folder;

    impl Folder {
        pub fn create(_: &std::path::Path) -> anyhow::Result<Self> {
            Ok(Self)
        }

        pub fn has_written(&self, _: &str) -> bool {
            false
        }
    }
}

/// Reads `bytes` as a file, and every item in it. Errors are fine; a panic or a hang is not.
pub fn read(reader: &impl Reader, bytes: &[u8]) {
    let contents = Contents {
        source: "input",
        bytes: bytes.to_vec(),
        reading: Reading::default(),
    };
    for mut item in reader.split(contents).into_iter().flatten() {
        _ = item.raw.map(|raw| reader.interpret(raw, &mut item.name));
    }
}
