//! Where each panel goes.

use egui::{
    Align, Align2, Area, CentralPanel, Context, Frame, Id, Layout, Margin, Panel, Rect, Ui, Vec2, vec2,
};

use crate::canvas::Canvas;
use crate::context::{Cx, Page};
use crate::inspector;
use crate::pages::Pages;
use crate::panels::audience::Audience;
use crate::panels::scopes::Scopes;
use crate::panels::stage::Stage;
use crate::panels::timeline::Timeline;
use crate::panels::{breadcrumb, links, lists, members, palette, toolbar};
use crate::settings::Settings;
use crate::widgets::tabs;

const MESSAGE_SECONDS: f64 = 6.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Below {
    #[default]
    Scopes,
    Timeline,
    States,
    Audience,
    Events,
    Links,
    Problems,
}

#[derive(Clone, Copy)]
struct PanelStyle {
    frame: Frame,
    /// Of the whole window.
    size: Vec2,
    /// It is part of the panels' ids, so that a much larger or smaller window shares out its room anew.
    class: u32,
}

/// What the panels keep from frame to frame.
#[derive(Default)]
pub struct Window {
    pub canvas: Canvas,
    pub scopes: Scopes,
    pub stage: Stage,
    pages: Pages,
    timeline: Timeline,
    audience: Audience,
    links: links::Panel,
    below: Below,
    shows_library: bool,
    query: String,
    fade: f64,
    only_chosen_events: bool,
    /// With the time at which it goes.
    message: Option<(String, f64)>,
    /// A key that ends typing must not also act on the canvas.
    was_typing: bool,
}

impl Window {
    pub fn tell(&mut self, message: String, context: &Context) {
        self.message = Some((message, context.input(|input| input.time) + MESSAGE_SECONDS));
    }

    pub fn forget_diagram(&mut self) {
        self.canvas = Canvas::default();
        self.scopes.forget_diagram();
        self.pages.forget_diagram();
        self.timeline = Timeline::default();
        self.stage.forget_diagram();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, settings: &mut Settings, has_dialog: bool) {
        let size = ui.available_size();
        // A page that is left gets one more frame, in which to take in what was being typed.
        let page = cx.view.page.clone();
        let context = ui.ctx().clone();
        let has_keyboard = !has_dialog
            && !self.was_typing
            && !context.text_edit_focused()
            && !egui::Popup::is_any_open(&context);
        if !has_dialog {
            toolbar::shortcuts(ui, cx, has_keyboard);
        }
        let style = PanelStyle {
            frame: Frame::new().fill(cx.colours.panel).inner_margin(Margin::symmetric(8, 6)),
            size,
            class: (size.x / 500.0) as u32,
        };
        let frame = style.frame;
        Panel::top("toolbar").frame(frame).show(ui, |ui| toolbar::show(ui, cx, &mut self.canvas, settings));
        let [hides_left, hides_below, hides_right] = settings.folded;
        if !hides_left {
            let left = Panel::left("left").frame(Frame::NONE).default_size(196.0).size_range(186.0..=400.0);
            left.show(ui, |ui| self.left(ui, cx, style));
        }
        if !hides_right {
            let right = Panel::right(("right", style.class)).frame(Frame::NONE).size_range(280.0..=900.0);
            right
                .default_size((size.x * 0.25).max(310.0))
                .show(ui, |ui| self.right(ui, cx, style, settings, page != Page::Stage));
        }
        if !hides_below {
            let below = Panel::bottom(("below", style.class)).frame(frame).resizable(true);
            below.default_size(size.y * 0.28).min_size(90.0).show(ui, |ui| self.below(ui, cx, has_keyboard));
        }
        let breadcrumb = Panel::top("breadcrumb").frame(frame.inner_margin(Margin::symmetric(8, 4)));
        breadcrumb.show(ui, |ui| breadcrumb::show(ui, cx));
        let is_bare = page == Page::Canvas;
        let centre = CentralPanel::default().frame(if is_bare { Frame::NONE } else { frame });
        let centre = centre.show(ui, |ui| match page {
            Page::Canvas => self.canvas.show(ui, cx, has_keyboard),
            Page::Stage => self.stage.show(ui, cx, &mut settings.shows_map),
            Page::Sets => self.pages.sets.show(ui, cx),
            Page::Studies => self.pages.studies.show(ui, cx),
            Page::Gallery => self.pages.gallery.show(ui, cx, &settings.recent),
            Page::Help(topic) => self.pages.help.show(ui, cx, topic),
            Page::Chart(block) => self.pages.chart.show(ui, cx, &block, has_keyboard),
            Page::Rules(block) => self.pages.rules.show(ui, cx, &block),
        });
        self.was_typing = context.text_edit_focused();
        self.show_message(&context, centre.response.rect);
    }

    pub fn show_message(&mut self, context: &Context, over: Rect) {
        self.message.take_if(|(_, until)| context.input(|input| input.time) > *until);
        let Some((message, _)) = &self.message else { return };
        let area = Area::new(Id::unique("message"))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(over.center_bottom() - vec2(0.0, 12.0))
            .interactable(false);
        area.show(context, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(message).extend()))
        });
    }

    fn left(&mut self, ui: &mut Ui, cx: &mut Cx, style: PanelStyle) {
        let panel = Panel::bottom(("members", style.class)).frame(style.frame).resizable(true);
        panel.default_size(style.size.y * 0.42).show(ui, |ui| {
            ui.take_available_space();
            members::show(ui, cx, &mut self.fade);
        });
        CentralPanel::default().frame(style.frame).show(ui, |ui| {
            ui.horizontal(|ui| tabs(ui, &mut self.shows_library, &[(false, "Blocks"), (true, "Parts")]));
            if self.shows_library {
                palette::library(ui, cx);
            } else {
                palette::blocks(ui, cx, &self.canvas, &mut self.query);
            }
        });
    }

    fn right(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        style: PanelStyle,
        settings: &mut Settings,
        has_stage: bool,
    ) {
        if has_stage {
            let panel = Panel::top(("stage", style.class)).frame(style.frame).resizable(true);
            panel.default_size(style.size.y * 0.46).min_size(120.0).show(ui, |ui| {
                ui.take_available_space();
                self.stage.show(ui, cx, &mut settings.shows_map);
            });
        }
        CentralPanel::default().frame(style.frame).show(ui, |ui| inspector::show(ui, cx, &mut self.canvas));
    }

    fn below(&mut self, ui: &mut Ui, cx: &mut Cx, has_keyboard: bool) {
        ui.take_available_space();
        // With nothing running, the other tabs have nothing to show.
        if cx.model().is_none() && cx.marks.iter().any(|mark| mark.problem.is_error()) {
            self.below = Below::Problems;
        }
        let problems = if cx.marks.is_empty() {
            "Problems".to_owned()
        } else {
            format!("Problems ({})", cx.marks.len())
        };
        ui.horizontal(|ui| {
            tabs(
                ui,
                &mut self.below,
                &[
                    (Below::Scopes, "Scopes"),
                    (Below::Timeline, "Timeline"),
                    (Below::States, "States"),
                    (Below::Audience, "Audience"),
                    (Below::Events, "Events"),
                    (Below::Links, &links::title(cx)),
                    (Below::Problems, &problems),
                ],
            );
            if matches!(self.below, Below::Scopes | Below::States) {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.scopes.buttons(ui, cx));
            }
        });
        match self.below {
            Below::Scopes => self.scopes.show(ui, cx),
            Below::Timeline => self.timeline.show(ui, cx, has_keyboard),
            Below::States => self.scopes.states(ui, cx),
            Below::Audience => self.audience.show(ui, cx),
            Below::Events => lists::events(ui, cx, &mut self.only_chosen_events),
            Below::Links => self.links.show(ui, cx),
            Below::Problems => lists::problems(ui, cx),
        }
    }
}
