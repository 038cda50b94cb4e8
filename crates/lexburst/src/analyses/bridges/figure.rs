//! Each bridge's records on the two sides.

use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};

use super::Bridge;
use crate::Source;
use crate::literature::name_of;

const NAMED: usize = 30;

pub(super) fn draw(bridges: &[Bridge], against: &[Source]) -> Figure {
    let other = Vec::from_iter(against.iter().map(name_of)).join(", ");
    let place = |bridge: &Bridge| (bridge.records[0] as f64, bridge.records[1] as f64);
    let (best, rest) = bridges.split_at(NAMED.min(bridges.len()));
    let names = best.iter().map(|bridge| (place(bridge).0, place(bridge).1, bridge.term.name.as_str()));
    let panel =
        Panel::new(Axis::log("Records in the first literature"), Axis::log(format!("Records in {other}")))
            .layer(Layer::points(rest.iter().map(place)).colour(Colour::Grey))
            .layer(Layer::markers(best.iter().map(place)).colour(Colour::Red))
            .layer(Layer::labels(names));
    Figure::new("Terms that link the two literatures")
        .subtitle("Each dot is a shared term; the most promising are named")
        .panel(panel)
}
