//! Keeps out other sites, which the user's browser can reach, and other users of the machine.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use rand::TryRng;
use rand::rngs::SysRng;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The secret is in the path and not in a cookie, which a browser would send to every port of the host.
pub(super) struct Guard {
    port: u16,
    secret: String,
    ticket: String,
    is_ticket_used: AtomicBool,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        Ok(Self { port, secret: random_name()?, ticket: random_name()?, is_ticket_used: false.into() })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    pub fn ticket(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.ticket)
    }

    /// `routes`, under the secret and behind the checks.
    pub fn around(self: Arc<Self>, routes: Router) -> Router {
        Router::new()
            .nest_service(&format!("/{}", self.secret), routes)
            .layer(from_fn_with_state(self, check))
    }

    /// What to answer instead of what was asked for.
    fn diversion(&self, request: &Request) -> Option<Response> {
        let refusal = |cause: &'static str| Some((StatusCode::FORBIDDEN, cause).into_response());
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        // Any port, so that the page works through a forwarded one.
        let is_loopback = |host: &&str| {
            let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
            ["127.0.0.1", "localhost"].contains(&name.map_or(*host, |(name, _)| name))
        };
        let Some(host) = text(header::HOST).filter(is_loopback) else {
            return refusal("lexburst answers only as 127.0.0.1 or localhost");
        };
        if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return refusal("lexburst answers only its own page");
        }
        let mut parts = request.uri().path().split('/').skip(1);
        let (first, has_more) = (parts.next().unwrap_or_default(), parts.next().is_some());
        let home = || Some(Redirect::to(&format!("/{}/", self.secret)).into_response());
        if is_same(first, &self.secret) {
            if has_more { None } else { home() }
        } else if is_same(first, &self.ticket) && !self.is_ticket_used.swap(true, Ordering::Relaxed) {
            home()
        } else {
            refusal("Open the whole address that `lexburst serve` printed. It is new each time.")
        }
    }
}

async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.diversion(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}

/// Takes as long wherever they differ.
fn is_same(given: &str, secret: &str) -> bool {
    given.len() == secret.len() && given.bytes().zip(secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
}

fn random_name() -> io::Result<String> {
    let mut bytes = [0; 16];
    SysRng.try_fill_bytes(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
