//! Runs the program on `tests/mock/vulkan.rs`, a driver that fails on demand.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{json, lifescope, parse};

/// The folder that holds the mock under the loader's name.
fn mock() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mock-vulkan");
        std::fs::create_dir_all(&folder).unwrap();
        // Renamed into place, since another run of the tests may be using the last one.
        let draft = tempfile::tempdir_in(&folder).unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings", "--out-dir"]).arg(draft.path());
        // It must stay loaded, or the next device would come straight from the real loader.
        rustc.arg("-Clink-arg=-Wl,-z,nodelete");
        assert!(rustc.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock/vulkan.rs")).status().unwrap().success());
        std::fs::rename(draft.path().join("libvulkan.so"), folder.join("libvulkan.so.1")).unwrap();
        folder
    });
    &FOLDER
}

fn real_loader() -> String {
    let cache = Command::new("/sbin/ldconfig").arg("-p").output().unwrap().stdout;
    let cache = String::from_utf8(cache).unwrap();
    let line = cache.lines().find(|line| line.contains("libvulkan.so.1 (libc6,")).expect("this test needs Vulkan");
    line.rsplit(" => ").next().unwrap().into()
}

/// Its faults are then switched on by files in `folder`: `lose-device`, `no-swapchain` and `memory`.
pub fn use_faulty_driver<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.env("LD_LIBRARY_PATH", mock()).env("MOCK_VULKAN_LOADER", real_loader()).env("MOCK_VULKAN_FOLDER", folder)
}

#[test]
fn a_run_lets_go_of_a_lost_device_before_it_opens_the_next() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lose-device"), "").unwrap();
    let mut command = lifescope(folder.path(), "run r-pentomino -g 1103 --engine gpu --json");
    let output = use_faulty_driver(&mut command, folder.path()).output().unwrap();
    let report = json(&output);
    assert_eq!((report["population"].as_u64(), report["engine"].as_str()), (Some(116), Some("gpu")));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("rebuilding it").count(), 1);
    assert!(!folder.path().join("refused-a-device").exists());
}

/// Runs on the GPU engine, with so many MiB on the device. Gives the exit status and the one line of any refusal.
fn run_with_memory(folder: &Path, mebibytes: u64, arguments: &str) -> (Option<i32>, String) {
    std::fs::write(folder.join("memory"), mebibytes.to_string()).unwrap();
    let mut command = lifescope(folder, &format!("run {arguments} --engine gpu --kernel preset=software -o out.mc"));
    let output = use_faulty_driver(&mut command, folder).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!message.contains("lost") && message.lines().count() <= 1, "{mebibytes} MiB: {message}");
    (output.status.code(), message)
}

/// Ships at the speed of light, each in the middle of a tile of its own.
fn write_ships(folder: &Path, count: i64) {
    let ship = |n: i64| [(0, 0), (0, 1), (-1, -1), (-1, 2)].map(|(x, y)| format!("{} {}\n", x + 30, y + 30 + 512 * n));
    std::fs::write(folder.join("ships.lif"), format!("#Life 1.06\n{}", (0..count).flat_map(ship).collect::<String>()))
        .unwrap();
}

#[test]
fn a_device_that_is_nearly_full_refuses_and_keeps_its_cells() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.mc");
    write_ships(folder.path(), 3000);
    for rule in ["B2/S", "R1,C0,S,B2"] {
        let source = format!("ships.lif --rule {rule}");
        let mut stops = 0;
        // From too little to load the ships, by steps that are smaller than an upload, to enough to run them.
        let has_enough = (24..200).step_by(4).any(|mebibytes| {
            std::fs::remove_file(&out).ok();
            let (status, message) = run_with_memory(folder.path(), mebibytes, &format!("{source} -g 112"));
            let is_refused = status == Some(1) && message.contains("more memory than this device can give");
            assert!(is_refused || status == Some(0), "{mebibytes} MiB: {message}");
            if is_refused && message.contains("generation") {
                let saved = parse(std::fs::read(&out).expect(&message));
                let start = parse(std::fs::read(folder.path().join("ships.lif")).unwrap()).cells;
                assert_eq!(Some(saved.cells), start.moved(saved.generation as i64, 0), "{mebibytes} MiB");
                stops += 1;
            }
            !is_refused
        });
        assert!(has_enough && stops > 0, "{rule}: {stops} runs were stopped");
    }
}
