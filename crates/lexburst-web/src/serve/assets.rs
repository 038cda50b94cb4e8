//! The files of the page, which are part of the program.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! included {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../page/", $name))),)*]
    };
}

const FILES: &[(&str, &str)] = included![
    "address.js",
    "api.js",
    "charts.js",
    "dom.js",
    "export.js",
    "files.js",
    "form.js",
    "grid.js",
    "icon.svg",
    "index.html",
    "main.js",
    "panel.js",
    "table.js",
    "views.js",
    "style/base.css",
    "style/charts.css",
    "style/forms.css",
    "style/literatures.css",
    "style/parts.css",
    "style/shell.css",
    "style/tables.css",
    "style/views.css",
    "views/clusters.js",
    "views/command.js",
    "views/compare.js",
    "views/document.js",
    "views/literatures.js",
    "views/literatures/files.js",
    "views/literatures/list.js",
    "views/literatures/titles.js",
    "views/open.js",
    "views/overview.js",
    "views/report.js",
    "views/search.js",
    "views/word.js",
];

pub(super) async fn serve(address: Uri) -> Response {
    let wanted = address.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some((name, text)) = FILES.iter().find(|(name, _)| *name == wanted) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
