//! The window's icon.

const PNG: &[u8] = include_bytes!("../../assets/lifescope.png");

pub(super) fn icon() -> Option<winit::window::Icon> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(PNG)).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let image = reader.next_frame(&mut rgba).ok()?;
    winit::window::Icon::from_rgba(rgba, image.width, image.height).ok()
}

#[test]
fn the_icon_decodes() {
    assert!(icon().is_some());
}
