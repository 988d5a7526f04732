#[test]
fn a_process_with_a_second_thread_does_not_fork() {
    let refusal = std::thread::spawn(|| dialects::process::contain(|| 0)).join().unwrap().unwrap_err();
    assert!(refusal.to_string().contains("threads"));
}
