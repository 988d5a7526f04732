fn main() -> std::process::ExitCode {
    offload_opt::commands::offload_flang(std::env::args_os().skip(1).collect())
}
