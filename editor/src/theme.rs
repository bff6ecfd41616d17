//! The colours as a style for egui.

use egui::{Context, CornerRadius, Stroke, TextStyle, Theme, Visuals};
pub use reflexa_drafting::colours::*;

pub fn colours(context: &Context) -> Colours {
    if context.theme() == Theme::Dark { DARK } else { LIGHT }
}

pub fn install(context: &Context) {
    for (theme, colours, mut visuals) in
        [(Theme::Dark, DARK, Visuals::dark()), (Theme::Light, LIGHT, Visuals::light())]
    {
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (colours.panel, colours.panel, colours.paper);
        visuals.faint_bg_color = colours.panel.lerp_to_gamma(colours.line, 0.25);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) =
            (colours.panel.lerp_to_gamma(colours.accent, 0.35), colours.text);
        (visuals.weak_text_color, visuals.error_fg_color, visuals.slider_trailing_fill) =
            (Some(colours.faint), colours.error, true);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.line);
        for (state, share) in [
            (&mut widgets.noninteractive, 0.0),
            (&mut widgets.inactive, 0.7),
            (&mut widgets.hovered, 1.0),
            (&mut widgets.open, 1.0),
        ] {
            let fill = colours.panel.lerp_to_gamma(colours.line, share);
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color, state.corner_radius) =
                (fill, fill, colours.text, CornerRadius::same(4));
        }
        context.set_visuals_of(theme, visuals);
    }
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 2.0);
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, egui::FontId::proportional(16.0));
    });
}
