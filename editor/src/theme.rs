//! The colours as a style for egui.

use egui::{Context, CornerRadius, Stroke, TextStyle, Theme, Visuals};
pub use reflexa_drafting::colours::*;

pub fn colours(context: &Context) -> Colours {
    if context.theme() == Theme::Dark { DARK } else { LIGHT }
}

fn visuals(colours: Colours, mut visuals: Visuals) -> Visuals {
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.extreme_bg_color = colours.paper;
    visuals.faint_bg_color = colours.panel.lerp_to_gamma(colours.line, 0.25);
    visuals.selection.bg_fill = colours.panel.lerp_to_gamma(colours.accent, 0.35);
    visuals.selection.stroke.color = colours.text;
    visuals.weak_text_color = Some(colours.faint);
    visuals.error_fg_color = colours.error;
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.line);
    for (state, share) in [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.7),
        (&mut widgets.hovered, 1.0),
        (&mut widgets.open, 1.0),
    ] {
        state.bg_fill = colours.panel.lerp_to_gamma(colours.line, share);
        state.weak_bg_fill = state.bg_fill;
        state.fg_stroke.color = colours.text;
        state.corner_radius = CornerRadius::same(4);
    }
    visuals
}

pub fn install(context: &Context) {
    context.set_visuals_of(Theme::Dark, visuals(DARK, Visuals::dark()));
    context.set_visuals_of(Theme::Light, visuals(LIGHT, Visuals::light()));
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 2.0);
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, egui::FontId::proportional(16.0));
    });
}
