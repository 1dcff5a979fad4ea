fn main() -> std::process::ExitCode {
    grader::command_line()
}
