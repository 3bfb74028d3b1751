//! Runs the program on `tests/mock/vulkan.rs`, a driver that fails on demand.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use lifescope::engine::EngineKind;
use lifescope::life::Rect;

use crate::support::{assert_refused, json, lifescope, loaded, parse, start};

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

#[test]
fn a_device_that_is_nearly_full_refuses_and_keeps_its_cells() {
    let folder = tempfile::tempdir().unwrap();
    // Four ships leave each of these tiles at the speed of light, and soon need several times as many.
    let ship = [(8, 0), (8, 1), (7, -1), (7, 2)].into_iter();
    let ships = ship.flat_map(|(x, y)| [(x, y), (-x, y), (y, x), (y, -x)]);
    let cells = (0..2000).flat_map(|n| ships.clone().map(move |(x, y)| format!("{} {}\n", x + 32 + 1024 * n, y + 32)));
    let source = format!("#Life 1.06\n{}", cells.collect::<String>());
    std::fs::write(folder.path().join("ships.lif"), &source).unwrap();

    for (rule, limits) in [("B2/S", [32, 44, 60, 96]), ("R1,C0,S,B2", [48, 60, 80, 112])] {
        for mebibytes in limits {
            std::fs::write(folder.path().join("memory"), mebibytes.to_string()).unwrap();
            let arguments =
                format!("run ships.lif --rule {rule} -g 112 --engine gpu --kernel preset=software -o {mebibytes}.rle");
            let output = use_faulty_driver(&mut lifescope(folder.path(), &arguments), folder.path()).output().unwrap();
            assert_refused(&output, &["stopped at generation", "more memory than this device can give"]);
            let saved = parse(std::fs::read(folder.path().join(format!("{mebibytes}.rle"))).unwrap());
            let mut oracle = loaded(&Default::default(), EngineKind::HashLife, &start(parse(&source).cells, "B2/S"));
            oracle.advance(saved.generation).unwrap();
            assert!(
                saved.generation > 0 && saved.cells == oracle.cells(Rect::WORLD).unwrap(),
                "{rule} in {mebibytes} MiB"
            );
        }
    }
}
