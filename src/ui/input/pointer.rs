//! What the mouse does on the board.

use egui::{CursorIcon, Event, Modifiers, PointerButton};

use crate::editor::{Action, Figure, Gesture, Status, TabId, dab};
use crate::life::{Point, Rect};
use crate::ui::board::{Cursor, Navigator};
use crate::ui::command::Tool;
use crate::ui::intent::Intent;
use crate::ui::scrolling::{Scroll, Scrolling};

/// Doublings of the zoom for one notch of a wheel.
const ZOOM_PER_NOTCH: f64 = 0.5;

/// From so far that a stroke across the window would paint this many cells, a plain drag pans.
const MAX_CELLS_PER_STROKE: f64 = 1e6;

/// Each holds the cell that it began on, or has got to.
#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Pan,
    Paint(Point),
    Line(Point),
    Figure { figure: Figure, anchor: Point, is_solid: bool },
    Label,
    Select { anchor: Point, has_moved: bool },
    Move { last: Point, has_moved: bool },
}

#[derive(Default)]
pub(in crate::ui) struct Pointer {
    pub(in crate::ui) tool: Tool,
    pub(in crate::ui) scrolling: Scrolling,
    /// Whether the next click says where to find a fit, since that was asked for from a control.
    pub(in crate::ui) awaits_place_to_fit: bool,
    /// In the window's points, wherever it is, less `way_to_other`.
    position: egui::Pos2,
    /// Set while it is over the board of another tab, which only pans and zooms.
    way_to_other: Option<egui::Vec2>,
    /// False while it is over a control or outside the window.
    is_over_board: bool,
    /// In the board's pixels.
    pixel: [f64; 2],
    /// The cell that it is over, or was last over.
    cell: Option<Point>,
    drag: Option<(PointerButton, Drag)>,
    /// The tab that was last told where the floating pattern is, and which cell's state to tell.
    told: Option<(TabId, Option<Point>, Option<Point>)>,
}

/// The board as the mouse finds it, and what it asks for there.
struct Board<'a> {
    navigator: &'a mut Navigator,
    status: &'a Status,
    brush: u32,
    intents: Vec<Intent>,
}

impl Board<'_> {
    fn act(&mut self, action: Action) {
        self.intents.push(Intent::Act(action));
    }

    fn paint(&mut self, from: Point, to: Point, gesture: Gesture) {
        self.act(Action::Stroke { from, to, brush: self.brush, gesture });
    }
}

fn is_selected(status: &Status, cell: Point) -> bool {
    status.selection.is_some_and(|area| area.contains(cell))
}

pub(super) fn concerns(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        PointerMoved(_) | PointerButton { .. } | PointerGone | MouseWheel { .. } | Zoom(_) | WindowFocused(false)
    )
}

impl Pointer {
    /// The pixel that it is over, if that is the board's.
    pub(in crate::ui) fn over_board(&self) -> Option<[f64; 2]> {
        self.is_over_board.then_some(self.pixel)
    }

    pub(in crate::ui) fn cell(&self) -> Option<Point> {
        self.cell
    }

    pub(in crate::ui) fn forget_cell(&mut self) {
        self.cell = None;
    }

    pub(in crate::ui) fn end_drag(&mut self) {
        self.drag = None;
    }

    /// Moves the camera, and gives what else is asked for.
    pub(in crate::ui) fn handle(
        &mut self,
        event: &Event,
        is_over_board: bool,
        navigator: &mut Navigator,
        status: &Status,
        brush: u32,
    ) -> Vec<Intent> {
        let mut board = Board { navigator, status, brush, intents: Vec::new() };
        match *event {
            Event::PointerMoved(position) => self.move_to(position, is_over_board, &mut board),
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.move_to(pos, is_over_board, &mut board);
                if pressed && is_over_board && self.drag.is_none() {
                    self.drag = self.press(button, modifiers, &mut board).map(|drag| (button, drag));
                } else if let Some((_, drag)) = self.drag.take_if(|(held, _)| !pressed && *held == button) {
                    self.release(drag, &mut board);
                }
            }
            Event::MouseWheel { unit, delta, modifiers, .. } if is_over_board && delta.is_finite() => {
                match self.scrolling.read(unit, delta, modifiers) {
                    Scroll::Notches(notches) => {
                        board.navigator.zoom(self.over_board(), ZOOM_PER_NOTCH * f64::from(notches))
                    }
                    Scroll::Points(points) => board.navigator.scroll(points),
                }
            }
            Event::Zoom(factor) if is_over_board => board.navigator.zoom(self.over_board(), f64::from(factor).log2()),
            Event::PointerGone => self.is_over_board = false,
            // The release will go to some other window.
            Event::WindowFocused(false) => self.drag = None,
            _ => {}
        }
        board.intents
    }

    /// The chosen tool, unless the view is too far out to draw in.
    fn working_tool(&self, navigator: &Navigator, brush: u32) -> Tool {
        let camera = &navigator.camera;
        let stroke = f64::from(camera.size()[0]) / camera.pixels_per_cell() * f64::from(brush);
        let is_too_far = self.tool == Tool::Draw && stroke >= MAX_CELLS_PER_STROKE;
        if is_too_far || self.way_to_other.is_some() { Tool::Pan } else { self.tool }
    }

    fn press(&mut self, button: PointerButton, modifiers: Modifiers, board: &mut Board<'_>) -> Option<Drag> {
        let cell = board.navigator.camera.cell_at(self.pixel);
        let tool = self.working_tool(board.navigator, board.brush);
        Some(match button {
            PointerButton::Secondary | PointerButton::Middle => Drag::Pan,
            PointerButton::Extra1 | PointerButton::Extra2 => return None,
            _ if self.way_to_other.is_some() => Drag::Pan,
            _ if board.status.floating.is_some() => {
                let place = Action::Place { at: cell, keep_floating: modifiers.shift };
                board.act(if std::mem::take(&mut self.awaits_place_to_fit) { Action::FindFit(cell) } else { place });
                return None;
            }
            _ if tool == Tool::Pick || (modifiers.alt && board.status.rule.states() > 2) => {
                board.act(Action::PickState(cell));
                // Its one job is done, and the state is there to be painted with.
                if tool == Tool::Pick {
                    self.tool = Tool::Draw;
                }
                return None;
            }
            _ if tool == Tool::Label => Drag::Label,
            _ if tool == Tool::Origin => {
                board.act(Action::SetOrigin(cell));
                self.tool = Tool::Draw;
                return None;
            }
            _ if modifiers.shift => Drag::Select { anchor: cell, has_moved: false },
            _ if tool == Tool::Flood => {
                board.act(Action::Flood(cell));
                return None;
            }
            _ if matches!(tool, Tool::Rectangle | Tool::Ellipse) => {
                let figure = if tool == Tool::Rectangle { Figure::Rectangle } else { Figure::Ellipse };
                Drag::Figure { figure, anchor: cell, is_solid: modifiers.command }
            }
            _ if tool == Tool::Line || (modifiers.command && self.tool != Tool::Pan) => Drag::Line(cell),
            _ if tool == Tool::Pan => Drag::Pan,
            _ if is_selected(board.status, cell) => Drag::Move { last: cell, has_moved: false },
            _ if tool == Tool::Select => Drag::Select { anchor: cell, has_moved: false },
            _ => {
                board.paint(cell, cell, Gesture::Begins);
                Drag::Paint(cell)
            }
        })
    }

    fn move_to(&mut self, position: egui::Pos2, is_over_board: bool, board: &mut Board<'_>) {
        let viewport = board.navigator.viewport();
        if self.drag.is_none() {
            self.way_to_other = viewport.way_to_other().filter(|_| position.x >= viewport.place.right());
        }
        let position = position - self.way_to_other.unwrap_or_default();
        let before = board.navigator.pixel_at(self.position);
        self.position = position;
        self.pixel = board.navigator.pixel_at(position);
        self.is_over_board = is_over_board || self.drag.is_some();
        let Some((button, drag)) = self.drag else { return };
        if before == self.pixel {
            return;
        }
        let cell = board.navigator.camera.cell_at(self.pixel);
        let drag = match drag {
            Drag::Pan => return board.navigator.pan([self.pixel[0] - before[0], self.pixel[1] - before[1]]),
            Drag::Paint(last) if last != cell => {
                board.paint(last, cell, Gesture::Continues);
                Drag::Paint(cell)
            }
            Drag::Select { anchor, has_moved } if has_moved || anchor != cell => {
                board.act(Action::Select(Some(Rect::spanning(anchor, cell))));
                Drag::Select { anchor, has_moved: true }
            }
            Drag::Move { last, has_moved } if last != cell => {
                let by = Point::new(cell.x - last.x, cell.y - last.y);
                let gesture = if has_moved { Gesture::Continues } else { Gesture::Begins };
                board.act(Action::MoveSelection { by, gesture });
                Drag::Move { last: cell, has_moved: true }
            }
            unchanged => unchanged,
        };
        self.drag = Some((button, drag));
    }

    fn release(&mut self, drag: Drag, board: &mut Board<'_>) {
        let cell = board.navigator.camera.cell_at(self.pixel);
        match drag {
            Drag::Label => {
                board.intents.push(Intent::AskForLabelAt(cell));
                self.tool = Tool::Draw;
            }
            Drag::Line(from) => board.paint(from, cell, Gesture::Begins),
            Drag::Figure { figure, anchor, is_solid } => {
                let thickness = (!is_solid).then_some(board.brush);
                board.act(Action::Draw { figure, area: Rect::spanning(anchor, cell), thickness });
            }
            Drag::Move { has_moved: false, .. } if self.tool == Tool::Draw => board.paint(cell, cell, Gesture::Begins),
            Drag::Select { has_moved: false, .. } | Drag::Move { has_moved: false, .. } => {
                board.act(Action::SelectObject(cell));
            }
            _ => {}
        }
    }

    /// Follows the cell under the pointer, which also changes when the camera moves. Gives news for the editor.
    pub(in crate::ui) fn track(
        &mut self,
        ctx: &egui::Context,
        tab: TabId,
        navigator: &Navigator,
        status: &Status,
        brush: u32,
    ) -> Vec<Action> {
        self.pixel = navigator.pixel_at(self.position);
        if self.is_over_board {
            let cell = navigator.camera.cell_at(self.pixel);
            self.cell = Some(cell);
            ctx.set_cursor_icon(match (self.drag, self.working_tool(navigator, brush)) {
                (Some((_, Drag::Pan)), _) => CursorIcon::Grabbing,
                _ if status.floating.is_some() => CursorIcon::Crosshair,
                (None, Tool::Label) => CursorIcon::Text,
                (None, Tool::Pan) => CursorIcon::Grab,
                (Some((_, Drag::Move { .. })), _) => CursorIcon::Move,
                (None, Tool::Draw | Tool::Select) if is_selected(status, cell) => CursorIcon::Move,
                _ => CursorIcon::Crosshair,
            });
        }
        self.awaits_place_to_fit &= status.floating.is_some();
        let hover = status.floating.is_some().then(|| self.floating_at(navigator));
        let probed = if status.rule.states() > 2 { self.cell } else { None };
        if self.told.replace((tab, hover, probed)) == Some((tab, hover, probed)) {
            return Vec::new();
        }
        vec![Action::Hover(hover), Action::Probe(probed)]
    }

    /// While the mouse is on the controls, a floating pattern waits in the middle.
    fn floating_at(&self, navigator: &Navigator) -> Point {
        navigator.camera.cell_at(self.over_board().unwrap_or(navigator.camera.middle()))
    }

    /// What to draw for it.
    pub(in crate::ui) fn cursor(&self, navigator: &Navigator, status: &Status, brush: u32) -> Cursor {
        if let Some(floating) = &status.floating {
            let at = floating.snapped(self.floating_at(navigator), &status.rule, status.generation);
            return Cursor::Floating(status.fits.as_ref().map_or(at, |fits| fits.shown().by));
        }
        let cell = navigator.camera.cell_at(self.pixel);
        let under_brush = dab(cell, brush);
        match (self.drag, self.tool) {
            _ if !self.is_over_board => Cursor::Nothing,
            (Some((_, Drag::Line(from))), _) => Cursor::Line(dab(from, brush), under_brush),
            (Some((_, Drag::Figure { figure, anchor, .. })), _) => Cursor::Figure(figure, Rect::spanning(anchor, cell)),
            (_, Tool::Draw | Tool::Line) => Cursor::Brush(under_brush),
            (_, Tool::Rectangle | Tool::Ellipse | Tool::Flood | Tool::Origin) => Cursor::Brush(dab(cell, 1)),
            _ => Cursor::Nothing,
        }
    }
}
