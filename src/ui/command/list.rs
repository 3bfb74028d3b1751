//! The declaration of every command.

use egui::{Key, Modifiers};
use strum::VariantArray;

use super::declaration::Focus::{MayMove, WorksInText};
use super::declaration::Mark::{Checkbox, Highlight, Radio};
use super::declaration::Wait::{BrieflyForBoard, BrieflyForStatus, ForStatus};
use super::declaration::{Declaration, Menu, Need, named};
use super::keys::Trigger::{self, Typed};
use super::keys::{ctrl, ctrl_shift, key, shift};
use super::values::{Number, Page, Side, Tool};
use crate::editor::{Marking, PasteMode};
use crate::engine::EngineKind;
use crate::life::Symmetry;
use crate::render::{Theme, ViewMode};
use crate::ui::scrolling::Scrolling;

/// Makes the enum, its list and its declarations from one table, in the sections that the help has.
/// `Name(value: Type = ALL)` is a family with a command for each value in `ALL`.
macro_rules! commands {
    ($($section:literal { $($name:ident $(($value:ident: $type:ty = $all:expr))? => $declaration:expr,)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(in crate::ui) enum Command {
            $($($name $(($type))?,)+)+
        }

        impl Command {
            pub(in crate::ui) fn declaration(self) -> Declaration {
                match self {
                    $($(Self::$name $(($value))? => $declaration,)+)+
                }
            }

            /// Every command of every system, with its section.
            pub(super) fn table() -> Vec<(&'static str, Self)> {
                let mut table = Vec::new();
                $($(
                    let family = [Self::$name];
                    $(let family = $all.iter().copied().map(family[0]);)?
                    table.extend(family.into_iter().map(|command| ($section, command)));
                )+)+
                table
            }
        }
    };
}

const PAST: Need =
    Need { what: "an earlier generation", is_met: |now| now.status.destination > *now.status.timeline().start() };
const UNDO: Need = Need { what: "a step to undo", is_met: |now| now.status.can_undo };
const REDO: Need = Need { what: "a step to redo", is_met: |now| now.status.can_redo };
const SELECTION: Need = Need { what: "a selection", is_met: |now| now.status.selection.is_some() };
const FLOATING: Need = Need { what: "a floating pattern", is_met: |now| now.status.floating.is_some() };
const HELD: Need = Need {
    what: "a selection or a floating pattern",
    is_met: |now| now.status.selection.is_some() || now.status.floating.is_some(),
};
const STATES: Need = Need { what: "more than two states", is_met: |now| now.status.rule.states() > 2 };
const TWO_STATES: Need =
    Need { what: "a two-state rule", is_met: |now| now.status.rule.has_history() || now.status.rule.is_binary() };
const HISTORY: Need = Need { what: "a History or Super rule", is_met: |now| now.status.rule.has_history() };
const FITS: Need = Need { what: "fits that have been found", is_met: |now| now.status.fits.is_some() };
const DEMONSTRATION: Need = Need {
    what: "a floating part from the library",
    is_met: |now| now.status.floating.as_ref().is_some_and(|floating| floating.bare.is_some()),
};
const LANES: Need = Need { what: "a lane", is_met: |now| now.has_lanes };
const ORIGIN: Need = Need { what: "an origin that was set", is_met: |now| now.status.origin != Default::default() };
const SCRIPT: Need = Need { what: "a script", is_met: |now| now.has_run_a_script };
const COMPARISON: Need = Need { what: "a comparison", is_met: |now| now.is_comparing };

const PINNED_ENGINES: [EngineKind; 4] = [EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu];

commands! {
    "Time" {
        RunOrPause => named("Run or pause").words("start stop play go").keys(&[key(Key::Enter)]).menu(Menu::Time, 0),
        NextGeneration => named("Next generation").words("step advance tick")
            .keys(&[key(Key::Space)]).repeats().menu(Menu::Time, 0),
        NextStep => named("Next step").words("advance jump").keys(&[key(Key::Tab)]).repeats().menu(Menu::Time, 0),
        Back => named("Back").words("previous step rewind reverse")
            .keys(&[key(Key::B), key(Key::Backspace)]).repeats().menu(Menu::Time, 0).needs(PAST),
        PreviousGeneration => named("Previous generation").words("back one")
            .keys(&[shift(Key::B)]).repeats().menu(Menu::Time, 0).needs(PAST),
        Reset => named("Reset").words("restart rewind beginning").keys(&[ctrl(Key::R)]).menu(Menu::Time, 0).needs(PAST),
        GoToGeneration => named("Go to generation…").words("jump skip")
            .keys(&[key(Key::G)]).menu(Menu::Time, 0).focus(MayMove),
        SetGeneration => named("Set the generation…").words("make start zero 0 renumber")
            .keys(&[ctrl_shift(Key::G)]).menu(Menu::Time, 0).focus(WorksInText),
        Faster => named("Faster").words("speed up").keys(&[Typed('+'), Typed('=')]).menu(Menu::Time, 1),
        Slower => named("Slower").words("speed down delay").keys(&[Typed('-')]).menu(Menu::Time, 1),
        FlatOut => named("Flat out").words("hyperspeed maximum speed fastest turbo")
            .keys(&[key(Key::M)]).menu(Menu::Time, 1).waits(ForStatus).on(Highlight, |now| now.status.speed.flat_out),
        Pin(kind: EngineKind = PINNED_ENGINES) => match kind {
            EngineKind::Auto => named("Automatic").tip("Whichever is faster just now"),
            EngineKind::Gpu => named("GPU").tip("Best on chaos, and for bounded boards"),
            EngineKind::HashLife => named("HashLife").tip("Best on regular patterns and long jumps"),
            EngineKind::Cpu => named("CPU").tip("For chaos where there is no graphics card, and for small boards"),
            EngineKind::Reference => named("Reference"),
        }
        .words("algorithm pin").menu(Menu::Engine, 0).on(Radio("Engine"), move |now| now.status.pinned == kind),
    }
    "View" {
        ZoomIn => named("Zoom in").words("scale magnify closer").keys(&[Typed(']')]),
        ZoomOut => named("Zoom out").words("scale further").keys(&[Typed('[')]),
        SetZoom => named("Zoom to a scale…").words("1:1 actual pixels")
            .keys(&[key(Key::Z)]).menu(Menu::View, 2).focus(MayMove),
        Pan(side: Side = Side::VARIANTS) => named(format!("Pan {}", name_of(side))).words("scroll")
            .keys(&[key(arrow(side))]).repeats(),
        Fit => named("Fit").words("zoom whole pattern centre center").keys(&[key(Key::F)]).waits(BrieflyForBoard),
        FitSelection => named("Fit the selection").words("zoom")
            .keys(&[shift(Key::F)]).menu(Menu::View, 2).waits(ForStatus).needs(SELECTION),
        KeepInView => named("Keep in view").words("auto fit autofit")
            .keys(&[key(Key::T)]).menu(Menu::View, 2).on(Highlight, |now| now.keeps_in_view),
        Follow => named("Follow spaceship").words("track camera")
            .keys(&[key(Key::W)]).menu(Menu::View, 2).on(Highlight, |now| now.is_following),
        DrawLane => named("Draw a ship's lane").words("path glider track")
            .keys(&[shift(Key::L)]).menu(Menu::Build, 1).waits(ForStatus),
        ClearLanes => named("Clear the lanes").words("remove paths").menu(Menu::Build, 1).needs(LANES),
        GoToCell => named("Go to cell…").words("coordinates position location")
            .keys(&[ctrl(Key::G)]).menu(Menu::View, 2).focus(WorksInText),
        NextView => named("Next view").words("display mode").keys(&[key(Key::V)]),
        ChooseView(view: ViewMode = ViewMode::ALL) => match view {
            ViewMode::Plain => named("Plain").words("normal"),
            ViewMode::Changes => named("Births and deaths").words("changes"),
            ViewMode::Trails => named("Trails").words("fade"),
            ViewMode::Activity => named("Activity").words("heat"),
        }
        .menu(Menu::View, 0).on(Radio("View"), move |now| now.view == view),
        SidePanel => named("Side panel").words("sidebar show hide").keys(&[key(Key::P)])
            .menu(Menu::View, 3).focus(MayMove).on(Highlight, |now| now.settings.side_panel),
        BoardAlone => named("Board alone").words("hide controls toolbars")
            .keys(&[key(Key::H)]).menu(Menu::View, 3).focus(MayMove),
        FullScreen => named("Full screen").words("fullscreen maximise maximize window size")
            .keys(&[key(Key::F11)]).menu(Menu::View, 3),
    }
    "Settings" {
        ChooseTheme(theme: Theme = Theme::ALL) => named(theme.name[..1].to_uppercase() + &theme.name[1..])
            .words(if theme.is_light { "light colours colors appearance" } else { "dark colours colors appearance" })
            .menu(Menu::Theme, 0).on(Radio("Theme"), move |now| now.settings.theme == theme),
        ChooseScrolling(scrolling: Scrolling = Scrolling::VARIANTS) => match scrolling {
            Scrolling::Automatic => {
                named("A wheel zooms, a trackpad pans").tip("Windows and X11 report a trackpad as a wheel")
            }
            Scrolling::Zooms => named("Always zooms"),
            Scrolling::Pans => named("Always pans, and zooms with Ctrl"),
        }
        .words("mouse wheel trackpad touchpad").menu(Menu::Scrolling, 0)
        .on(Radio("Scrolling"), move |now| now.settings.scrolling == scrolling),
        ToggleGrid => named("Grid lines").words("show hide gridlines")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.grid),
        ToggleLabels => named("Labels").words("show hide text annotations")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.labels),
        ToggleRulers => named("Rulers").words("show hide coordinates axes")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.rulers),
        ToggleIcons => named("Icons").words("show hide states").tip("Those of a rule file, when close")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.icons),
        ToggleHexagons => named("Hexagons").words("hexagonal cells").tip("For the cells of a hexagonal rule")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.hexagons),
        ToggleTriangles => named("Triangles").words("triangular cells").tip("For the cells of a triangular rule")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.triangles),
        ToggleBlocks => named("Margolus blocks").words("show hide partition")
            .tip("Outline the blocks that a Margolus rule acts on next")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.blocks),
        ToggleMinimap => named("Minimap").words("show hide overview")
            .tip("Shown while part of the pattern is out of view")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.minimap),
        ToggleStrobing => named("Let B0 rules flash").words("show strobing strobe flicker")
            .tip("Show the odd generations of a strobing rule while it runs")
            .menu(Menu::View, 1).on(Checkbox, |now| now.settings.show_strobing),
        Preferences => named("Preferences…").words("options rebind shortcuts keys colour colours color colors states")
            .keys(&[ctrl(Key::Comma)]).menu(Menu::File, 3).focus(WorksInText),
        AskFor(number: Number = Number::VARIANTS) => match number {
            Number::Step => named("Generations per step…").words("step size"),
            Number::Speed => named("Steps per second…").words("speed rate fps"),
            Number::Brush => named("Brush width…").words("size pen pencil"),
            Number::Density => named("Density of a fill…").words("random percentage").menu(Menu::Edit, 5),
            Number::Preview => named("Generations to preview…").words("placement look ahead foresight"),
        }
        .focus(MayMove),
    }
    "Edit" {
        Undo => named("Undo").keys(&[ctrl(Key::Z)]).repeats().menu(Menu::Edit, 0).needs(UNDO),
        Redo => named("Redo").keys(&[ctrl_shift(Key::Z), ctrl(Key::Y)]).repeats().menu(Menu::Edit, 0).needs(REDO),
        Cut => named("Cut").words("clipboard").keys(&[ctrl(Key::X), key(Key::Cut)]).menu(Menu::Edit, 1).needs(SELECTION),
        Copy => named("Copy").words("clipboard rle").keys(&[ctrl(Key::C), key(Key::Copy)]).menu(Menu::Edit, 1),
        Paste => named("Paste").words("clipboard").keys(&[ctrl(Key::V), key(Key::Paste), shift(Key::Insert)])
            .menu(Menu::Edit, 1).waits(ForStatus),
        PasteIntoSelection => named("Paste into the selection").words("clipboard corner")
            .keys(&[ctrl_shift(Key::V)]).menu(Menu::Edit, 1).waits(ForStatus).needs(SELECTION),
        SelectAll => named("Select all").words("everything").keys(&[ctrl(Key::A)]).menu(Menu::Edit, 1),
        ShrinkSelection => named("Shrink the selection").words("trim bounds")
            .keys(&[shift(Key::S)]).menu(Menu::Edit, 1).needs(SELECTION),
        Drop => named("Put away, or deselect").words("cancel remove selection")
            .keys(&[key(Key::Escape)]).waits(ForStatus).needs(HELD),
        Use(tool: Tool = Tool::VARIANTS) => match tool {
            Tool::Draw => named("Draw").words("tool pencil paint").keys(&[key(Key::F2)]),
            Tool::Line => named("Line").words("tool straight").keys(&[key(Key::F3)]),
            Tool::Rectangle => named("Draw rectangles").words("tool box square")
                .keys(&[key(Key::U)]).menu(Menu::Shapes, 0),
            Tool::Ellipse => named("Draw ellipses").words("tool circle oval").keys(&[shift(Key::U)]).menu(Menu::Shapes, 0),
            Tool::Flood => named("Flood fill").words("tool bucket region").keys(&[key(Key::K)]).menu(Menu::Shapes, 0),
            Tool::Select => named("Select").words("tool rectangle").keys(&[key(Key::F4)]),
            Tool::Pan => named("Pan").words("tool hand move").keys(&[key(Key::F5)]),
            Tool::Label => named("Add a label").words("tool text annotate").keys(&[key(Key::A)]).menu(Menu::Edit, 3),
            Tool::Pick => named("Pick a state").words("tool eyedropper pipette").keys(&[key(Key::E)]).needs(STATES),
            Tool::Origin => named("Set the origin").words("tool coordinates measure")
                .keys(&[key(Key::O)]).menu(Menu::Build, 4),
        }
        .on(Highlight, move |now| now.tool == tool),
        RestoreOrigin => named("Restore the origin").words("coordinates")
            .keys(&[shift(Key::O)]).menu(Menu::Build, 4).needs(ORIGIN),
        PaintWith(symmetry: Symmetry = Symmetry::ALL) => match symmetry {
            Symmetry::C1 => named("Paint with no symmetry"),
            Symmetry::C2 => named("Paint with half turns (C2)"),
            Symmetry::C4 => named("Paint with quarter turns (C4)"),
            Symmetry::D2 => named("Paint with one mirror (D2)"),
            Symmetry::D4 => named("Paint with two mirrors (D4)"),
            Symmetry::D8 => named("Paint with four mirrors (D8)"),
        }
        .words("symmetry symmetric kaleidoscope").menu(Menu::Symmetry, 0)
        .on(Highlight, move |now| now.status.mirror.map(|mirror| mirror.symmetry).unwrap_or_default() == symmetry),
    }
    "Selection" {
        Nudge(side: Side = Side::VARIANTS) => named(format!("Move {}", name_of(side))).words("nudge shift selection")
            .keys(&[shift(arrow(side))]).repeats().needs(HELD),
        ShiftBy => named("Shift by…").words("move offset translate")
            .keys(&[key(Key::J)]).menu(Menu::Build, 2).focus(MayMove).needs(HELD),
        Tile => named("Tile the selection…").words("repeat copies array agar")
            .menu(Menu::Build, 2).focus(MayMove).needs(SELECTION),
        WrapSelection => named("Make a torus of the selection").words("wrap agar board")
            .menu(Menu::Build, 2).needs(SELECTION),
        RotateRight => named("Rotate right").words("turn clockwise")
            .keys(&[Typed('>')]).menu(Menu::Edit, 2).needs(HELD),
        RotateLeft => named("Rotate left").words("turn anticlockwise counterclockwise")
            .keys(&[Typed('<')]).menu(Menu::Edit, 2).needs(HELD),
        FlipX => named("Flip left to right").words("mirror reflect horizontal")
            .keys(&[key(Key::X)]).menu(Menu::Edit, 2).needs(HELD),
        FlipY => named("Flip top to bottom").words("mirror reflect vertical")
            .keys(&[key(Key::Y)]).menu(Menu::Edit, 2).needs(HELD),
        // With Control on macOS too, where Cmd+Space is the system's.
        AdvanceInside => named("Advance the selection").words("step inside")
            .keys(&[Trigger::Key(Modifiers::CTRL, Key::Space)]).repeats().menu(Menu::Edit, 2).needs(SELECTION),
        AdvanceOutside => named("Advance all but the selection").words("step outside")
            .keys(&[shift(Key::Space)]).repeats().menu(Menu::Edit, 2).needs(SELECTION),
        ClearInside => named("Clear inside").words("delete erase selection")
            .keys(&[key(Key::Delete)]).menu(Menu::Edit, 4).needs(SELECTION),
        ClearOutside => named("Clear outside").words("delete erase crop")
            .keys(&[shift(Key::Delete)]).menu(Menu::Edit, 4).needs(SELECTION),
        Invert => named("Invert").words("toggle negate").keys(&[ctrl(Key::I)]).menu(Menu::Edit, 4).needs(SELECTION),
        Fill => named("Fill at random").words("randomise randomize noise")
            .keys(&[ctrl(Key::Num5)]).menu(Menu::Edit, 4).needs(SELECTION),
    }
    "States" {
        NextState => named("Paint with the next state").words("colour color")
            .keys(&[Typed('.')]).waits(ForStatus).needs(STATES),
        PreviousState => named("Paint with the previous state").words("colour color")
            .keys(&[Typed(',')]).waits(ForStatus).needs(STATES),
        ToggleHistory => named("History rule and envelope").words("lifehistory marks").keys(&[key(Key::F9)])
            .menu(Menu::Analyse, 1).needs(TWO_STATES).on(Highlight, |now| now.status.rule.has_history()),
        ChangeMarks(marking: Marking = Marking::VARIANTS) => match marking {
            Marking::Mark => named("Mark the live cells").words("lifehistory selection"),
            Marking::Unmark => named("Unmark the cells").words("lifehistory selection"),
            Marking::ClearEnvelope => named("Clear the envelope").words("lifehistory blue trail"),
        }
        .menu(Menu::Build, 3).needs(HISTORY),
        EditRuleFile => named("Edit the rule file").words("table workshop text").menu(Menu::Build, 5).waits(ForStatus),
        NewRuleFile => named("New rule file").words("table write invent").menu(Menu::Build, 5),
    }
    "Floating pattern" {
        FindFit => named("Find a fit").words("snap align lane reflector eater catalyst")
            .tip("Tries each place, turn and phase near the mouse, for those where it meets something and survives")
            .keys(&[ctrl(Key::F)]).menu(Menu::Build, 0).waits(ForStatus).needs(FLOATING),
        NextFit => named("Next fit").keys(&[key(Key::PageDown)]).repeats().menu(Menu::Build, 0).needs(FITS),
        PreviousFit => named("Previous fit").keys(&[key(Key::PageUp)]).repeats().menu(Menu::Build, 0).needs(FITS),
        DropDemonstration => named("Leave out its demonstration").words("without glider bare part")
            .keys(&[shift(Key::D)]).menu(Menu::Build, 0).needs(DEMONSTRATION),
        NextPhase => named("Next phase").words("advance").keys(&[key(Key::N)]).repeats().needs(FLOATING),
        PreviousPhase => named("Previous phase").words("rewind").keys(&[shift(Key::N)]).repeats().needs(FLOATING),
        PasteWith(mode: PasteMode = PasteMode::ALL) => match mode {
            PasteMode::Or => named("Or").tip("Add its live cells"),
            PasteMode::Xor => named("Xor").tip("Toggle the cells under its live ones"),
            PasteMode::And => named("And").tip("In its rectangle, keep only the cells under its live ones"),
            PasteMode::Replace => named("Replace").words("copy").tip("Clear its rectangle first"),
        }
        .on(Radio("Paste mode"), move |now| now.status.paste_mode == mode),
    }
    "Tabs" {
        NewTab => named("New tab").words("empty blank pattern layer")
            .keys(&[ctrl(Key::T), ctrl(Key::N)]).menu(Menu::File, 0).waits(BrieflyForStatus).focus(WorksInText),
        DuplicateTab => named("Duplicate the tab").words("clone copy layer")
            .keys(&[ctrl(Key::D)]).menu(Menu::File, 0).waits(BrieflyForStatus),
        Compare => named("Compare with a tab…").words("diff side by side overlay").keys(&[key(Key::C)])
            .menu(Menu::Analyse, 2).waits(BrieflyForStatus).focus(MayMove).on(Highlight, |now| now.is_comparing),
        FindDifference => named("Find the first difference").words("diverge")
            .keys(&[key(Key::D)]).menu(Menu::Analyse, 2).waits(BrieflyForBoard).needs(COMPARISON),
        CloseTab => named("Close tab").words("delete layer")
            .keys(&[ctrl(Key::W)]).menu(Menu::File, 3).waits(ForStatus).focus(WorksInText),
        // With Control on macOS too, where Cmd+Tab goes to another program.
        NextTab => named("Next tab").words("switch layer")
            .keys(&[Trigger::Key(Modifiers::CTRL, Key::Tab), ctrl(Key::PageDown)])
            .waits(BrieflyForStatus).focus(WorksInText),
        PreviousTab => named("Previous tab").words("switch layer")
            .keys(&[Trigger::Key(Modifiers::CTRL | Modifiers::SHIFT, Key::Tab), ctrl(Key::PageUp)])
            .waits(BrieflyForStatus).focus(WorksInText),
        MoveTabLeft => named("Move the tab left").words("reorder").keys(&[ctrl_shift(Key::PageUp)]),
        MoveTabRight => named("Move the tab right").words("reorder").keys(&[ctrl_shift(Key::PageDown)]),
    }
    "File" {
        NewSoup => named("Random soup…").words("new seed size density symmetry")
            .keys(&[ctrl_shift(Key::N)]).menu(Menu::File, 0).focus(WorksInText),
        NextSoup => named("Next soup").words("random seed")
            .keys(&[key(Key::S)]).menu(Menu::File, 0).waits(BrieflyForBoard),
        Open => named("Open…").words("load file import").keys(&[ctrl(Key::O)]).menu(Menu::File, 1).focus(WorksInText),
        OpenClipboard => named("Open the clipboard").words("paste rle")
            .keys(&[ctrl_shift(Key::O)]).menu(Menu::File, 1).waits(ForStatus).focus(WorksInText),
        Save => named("Save").words("write file").keys(&[ctrl(Key::S)]).menu(Menu::File, 2).focus(WorksInText),
        SaveAs => named("Save as…").words("write file rle macrocell")
            .keys(&[ctrl_shift(Key::S)]).menu(Menu::File, 2).waits(BrieflyForBoard).focus(WorksInText),
        EditAbout => named("Name, author and comments…").words("rename description credit user")
            .keys(&[ctrl_shift(Key::I)]).menu(Menu::Edit, 3).waits(BrieflyForBoard).focus(WorksInText),
        SaveToLibrary => named("Save to my patterns…").words("library bookmark favourite")
            .keys(&[ctrl(Key::L)]).menu(Menu::File, 2).waits(BrieflyForBoard).focus(WorksInText),
        AddFolder => named("Add a folder to the library…").words("collection folders directory").focus(MayMove),
        ExportPng => named("Export PNG…").words("screenshot picture image")
            .keys(&[ctrl(Key::E)]).menu(Menu::File, 2).waits(BrieflyForBoard).focus(WorksInText),
        ExportGif => named("Export GIF…").words("animation record movie")
            .keys(&[ctrl_shift(Key::E)]).menu(Menu::File, 2).waits(BrieflyForBoard).focus(WorksInText),
        // Quitting without a question loses nothing, since the work comes back at the next start.
        Quit => named("Quit").words("exit close")
            .keys(&[ctrl(Key::Q)]).menu(Menu::File, 3).waits(BrieflyForBoard).focus(WorksInText),
        Hide => named("Hide Lifescope")
            .keys(&[Trigger::Key(Modifiers::MAC_CMD, Key::H)]).focus(WorksInText).only_for_mac(),
        HideOthers => named("Hide others")
            .keys(&[Trigger::Key(Modifiers::MAC_CMD | Modifiers::ALT, Key::H)]).focus(WorksInText).only_for_mac(),
        Minimise => named("Minimise").words("minimize")
            .keys(&[Trigger::Key(Modifiers::MAC_CMD, Key::M)]).focus(WorksInText).only_for_mac(),
    }
    "Scripts" {
        RunScriptFile => named("Run a script…").words("lua python golly file").menu(Menu::Build, 3).focus(MayMove),
        RunClipboard => named("Run the clipboard").words("script lua python").menu(Menu::Build, 3).waits(ForStatus),
        RunScriptAgain => named("Run the last script again").words("repeat lua python")
            .keys(&[ctrl_shift(Key::R)]).menu(Menu::Build, 3).waits(BrieflyForStatus).focus(WorksInText),
        StopScript => named("Stop the script").words("abort cancel").tip("Esc does the same").needs(SCRIPT),
        // The `Keymap` makes one of these for each script that the user has given a key.
        ScriptOnKey(_index: usize = [0; 0]) => named("Run a script by its key").waits(BrieflyForStatus),
    }
    "Panels" {
        Lesson => named("First lesson").words("tutorial learn guide beginner").menu(Menu::Help, 0),
        Manual => named("Manual").words("documentation docs read").keys(&[shift(Key::F1)]).menu(Menu::Help, 0).focus(MayMove),
        Help => named("Keys and mouse").words("help shortcuts keyboard")
            .keys(&[key(Key::F1), Typed('?')]).menu(Menu::Help, 0).focus(MayMove),
        Search => named("Search everything…").words("command palette find")
            .keys(&[ctrl(Key::K)]).menu(Menu::Help, 0).focus(WorksInText),
        Identify => named("Identify").words("period speed velocity apgcode oscillator spaceship oscar")
            .keys(&[key(Key::F6)]).menu(Menu::Analyse, 0),
        Census => named("Take a census").words("count objects ash")
            .keys(&[key(Key::F7)]).menu(Menu::Analyse, 0).waits(BrieflyForBoard),
        SearchSoups => named("Search soups in this rule").words("apgsearch catagolue haul discover")
            .keys(&[ctrl_shift(Key::F)]).menu(Menu::Analyse, 0).waits(BrieflyForStatus).focus(WorksInText)
            .on(Highlight, |now| now.is_searching_soups),
        Show(page: Page = Page::VARIANTS) => match page {
            Page::Library => named("Search the library").words("patterns lexicon browse")
                .keys(&[key(Key::L)]).menu(Menu::File, 1),
            Page::Pattern => named("About this pattern").words("information comments bounding box")
                .keys(&[key(Key::I)]).menu(Menu::Analyse, 1),
            Page::Rule => named("Rule and board").words("set change notation isotropic transitions hensel").keys(&[key(Key::R)]),
            Page::Analysis => named("Population graph").words("plot chart analysis")
                .keys(&[key(Key::F8)]).menu(Menu::Analyse, 1),
            Page::Soups => named("Finds of the soup search").words("gallery results").menu(Menu::Analyse, 1),
            Page::Scripts => named("Scripts").words("lua python golly output").menu(Menu::Build, 3),
        }
        .focus(MayMove),
        ChooseBoard => named("Board shape and size…").focus(MayMove)
            .words("torus wrap bounded grid walls box plane klein bottle sphere cross-surface tube topology edges"),
    }
}

fn name_of(side: Side) -> String {
    format!("{side:?}").to_lowercase()
}

fn arrow(side: Side) -> Key {
    match side {
        Side::Left => Key::ArrowLeft,
        Side::Right => Key::ArrowRight,
        Side::Up => Key::ArrowUp,
        Side::Down => Key::ArrowDown,
    }
}

impl Command {
    /// The commands that this system has, each with its section, in the order of their declarations.
    pub(in crate::ui) fn by_section() -> impl Iterator<Item = (&'static str, Self)> {
        Self::table().into_iter().filter(|(_, command)| command.is_on_this_system())
    }

    pub(super) fn is_on_this_system(self) -> bool {
        cfg!(target_os = "macos") || !self.declaration().is_only_for_mac
    }

    pub(in crate::ui) fn all() -> impl Iterator<Item = Self> {
        Self::by_section().map(|(_, command)| command)
    }

    /// Whether it leaves alone the cells and the tabs, which a running script has.
    pub(in crate::ui) fn goes_beside_script(self) -> bool {
        use Command::*;
        let is_for_looking =
            Self::table().iter().any(|&(section, own)| own == self && matches!(section, "View" | "Settings"));
        let is_for_window = matches!(self, Show(_) | Help | Manual | Search | Hide | HideOthers | Minimise | Quit);
        (is_for_looking && self != DrawLane) || is_for_window || matches!(self, Drop | StopScript)
    }

    pub(in crate::ui) fn label(self) -> String {
        self.declaration().label
    }
}
