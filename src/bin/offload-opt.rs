/// It replaces `malloc` too. MLIR makes millions of small objects, and runs faster on large pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    offload_opt::commands::offload_opt(std::env::args_os().collect())
}
