fn main() -> std::process::ExitCode {
    offload_opt::commands::offload_opt(std::env::args_os().collect())
}
