//! The `parlor` binary.

fn main() -> std::process::ExitCode {
    parlor::main(&Vec::from_iter(std::env::args_os())).into()
}
