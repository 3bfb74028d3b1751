//! Runs the program on `tests/mock/vulkan.rs`, a driver that fails on demand.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{json, lifescope};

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

/// Its faults are then switched on by files in `folder`: `lose-device` and `no-swapchain`.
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
