//! What an incoming address is aimed at, with OSC's patterns `*`, `?`, `[a-c]` and `{ada,bo}`.

use percent_encoding::{CONTROLS, utf8_percent_encode};
use reflexa_runtime::Model;
use rosc::address::{Matcher, OscAddress};

use super::{escape, unescape};

/// An address in its parts.
pub struct Aim {
    /// `None` for everyone.
    pub members: Option<Vec<String>>,
    /// Such as `input/amplitude` or `set`.
    pub method: String,
}

/// Letters outside ASCII are written as in a URL, on both sides of a match.
fn ascii(text: &str) -> String {
    format!("/{}", utf8_percent_encode(text, CONTROLS))
}

/// Tells whether an escaped name fits a part of an address.
fn matcher(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let matcher = Matcher::new(&ascii(pattern)).ok();
    move |name| match (&matcher, OscAddress::new(ascii(name))) {
        (Some(matcher), Ok(address)) => matcher.match_address(&address),
        _ => false,
    }
}

/// The address as it stands.
pub fn literal(address: &str) -> Option<Aim> {
    let path = address.strip_prefix("/reflexa/")?;
    Some(match path.strip_prefix("member/").and_then(|rest| rest.split_once('/')) {
        Some((member, method)) => Aim { members: Some(vec![unescape(member)]), method: method.to_owned() },
        None => Aim { members: None, method: path.to_owned() },
    })
}

/// All that the address matches as a pattern. None if it has no pattern.
pub fn matches(address: &str, model: &Model) -> Vec<Aim> {
    let Some((root, path)) = address.strip_prefix('/').and_then(|address| address.split_once('/')) else {
        return Vec::new();
    };
    if !address.contains(['*', '?', '[', '{']) || !matcher(root)("reflexa") {
        return Vec::new();
    }
    let mut aims: Vec<Aim> =
        methods(path, model).into_iter().map(|method| Aim { members: None, method }).collect();
    let parts: Vec<&str> = path.splitn(3, '/').collect();
    if let [word, member, method] = parts[..]
        && matcher(word)("member")
    {
        let members = members(member, model);
        let mut methods = methods(method, model);
        if methods.is_empty() {
            // It may name an element, as `input/source[0]` does.
            methods.push(method.to_owned());
        }
        if !members.is_empty() {
            aims.extend(methods.into_iter().map(|method| Aim { members: Some(members.clone()), method }));
        }
    }
    aims
}

fn members(pattern: &str, model: &Model) -> Vec<String> {
    let name = unescape(pattern);
    if model.find_members(&name).is_ok() {
        return vec![name];
    }
    let fits = matcher(pattern);
    model.members().filter(|member| fits(&escape(member))).map(str::to_owned).collect()
}

fn methods(pattern: &str, model: &Model) -> Vec<String> {
    let inputs = model.inputs().map(|input| format!("input/{}", input.name()));
    let params = model.params().map(|param| format!("param/{}", param.short_name()));
    let fits = matcher(pattern);
    inputs.chain(params).chain(["set".to_owned()]).filter(|method| fits(method)).collect()
}
