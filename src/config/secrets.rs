//! Which configured values are secrets.

use understudy_artifacts::{is_secret_name, list_possible_secrets};
use understudy_driver::{Config, expand_variables, get_typed_text};
use understudy_scenarios::{PageStep, Step, StepKind};

const VARIABLE_PREFIX: &str = "${env:";

/// Returns the configured values that must not reach the record: cookies, values with a secret's name,
/// environment variables that are passed to the page, and those passed to the app that are not ordinary settings.
pub fn collect_secrets(config: &Config) -> Vec<String> {
    let app = &config.app;
    let open_steps = &config.open;
    let named = app.env.iter().chain(&app.storage).filter(|(name, _)| is_secret_name(name));
    let cookies = app.cookies.iter().filter(|(name, _)| !is_preference_cookie(name));
    let passwords = open_steps.iter().filter(|step| fills_secret_field(step)).filter_map(get_typed_text);
    let templates = cookies.chain(named).map(|(_, value)| value.as_str()).chain(passwords);

    let page_inputs = app.cookies.values().chain(app.storage.values()).map(String::as_str);
    let page_inputs =
        page_inputs.chain(open_steps.iter().filter_map(get_typed_text)).chain(split_private_url_parts(&app.url));
    let mut secrets: Vec<_> = templates.filter_map(|template| expand_variables(template, |_| None).ok()).collect();
    secrets.extend(page_inputs.flat_map(read_variables).map(|(_, value)| value));

    for (app_name, template) in &app.env {
        for (name, value) in read_variables(template) {
            if is_secret_name(app_name) || is_secret_name(name) {
                secrets.push(value);
            } else {
                secrets.extend(list_possible_secrets(&value).into_iter().map(str::to_owned));
            }
        }
    }
    // A variable in the position of the origin may hold a whole URL.
    for (_, url) in read_variables(&app.url).filter(|(_, value)| value.contains("://")) {
        secrets.extend(list_possible_secrets(&url).into_iter().map(str::to_owned));
    }
    secrets
}

/// Returns the name and the value of each `${env:NAME}` in `template` that is set.
fn read_variables(template: &str) -> impl Iterator<Item = (&str, String)> {
    list_variable_names(template).filter_map(|name| Some((name, std::env::var(name).ok()?)))
}

/// Returns whether the cookie `name` holds a display setting, whose value is ordinary text.
fn is_preference_cookie(name: &str) -> bool {
    let name = name.to_lowercase();
    let suffixes =
        ["consent", "lang", "language", "layout", "locale", "mode", "scheme", "sidebar", "theme", "timezone"];
    suffixes.iter().any(|suffix| name.ends_with(suffix))
}

/// Returns the `NAME` of each `${env:NAME}` in `template`.
fn list_variable_names(template: &str) -> impl Iterator<Item = &str> {
    template.split(VARIABLE_PREFIX).skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// Returns the user information of `url`, and everything after its authority. Scheme, host and port are not secret.
fn split_private_url_parts(url: &str) -> [&str; 2] {
    let after_scheme = url.split_once("://").filter(|(scheme, _)| !scheme.contains('?')).map_or(url, |(_, rest)| rest);
    let (authority, rest) = after_scheme.split_once(['/', '?', '#']).unwrap_or((after_scheme, ""));
    [authority.rsplit_once('@').map_or("", |(user_information, _)| user_information), rest]
}

fn fills_secret_field(step: &Step) -> bool {
    let StepKind::Page(PageStep::Type(typing)) = &step.kind else { return false };
    let names = typing.into.iter().flat_map(|target| [&target.field, &target.text, &target.css]).flatten();
    names
        .map(|name| name.trim_end_matches([']', '"', '\'', ':', '*', ' ']).replace(' ', "_"))
        .any(|name| is_secret_name(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn url_variables_are_secret_except_in_the_origin() {
        let list_names =
            |url| split_private_url_parts(url).into_iter().flat_map(list_variable_names).collect::<Vec<_>>();
        assert_eq!(
            list_names("http://${env:A}@${env:HOST}:${env:PORT}/${env:B}?q=${env:C}#${env:D}"),
            ["A", "B", "C", "D"]
        );
        assert_eq!(list_names("${env:ORIGIN}?q=${env:A}&next=http://host"), ["A"]);
    }
}
