//! The `grader` command, all of which lives in the library.

fn main() -> std::process::ExitCode {
    grader::command_line()
}
