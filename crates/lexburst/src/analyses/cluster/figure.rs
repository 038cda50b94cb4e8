//! A dendrogram of the documents, of the main branches of their tree, or of the clusters' centres.

use std::collections::HashMap;

use lexburst_index::wording::{counted, thousands};
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};
use lexburst_stats::cluster::{Linkage, Profile, Tree, members, profiles};
use lexburst_stats::sparse::Csr;

use super::found::{Found, NAME_WORDS};

const MOST_LEAVES: usize = 100;
/// A larger tree is drawn as so many branches, unless there are more clusters.
const USUAL_BRANCHES: usize = 40;
const COLOURS: [Colour; 7] =
    [Colour::Blue, Colour::Red, Colour::Green, Colour::Orange, Colour::Pink, Colour::Sky, Colour::Indigo];

/// A row of the figure.
struct Leaf {
    name: String,
    /// Unless it holds several.
    cluster: Option<usize>,
}

pub(super) fn draw(found: &Found, tree: Option<(&Tree, Linkage)>) -> Figure {
    let described = |rows: &[u32], size: usize, profile: &Profile| match size {
        1 => found.id(rows[0]),
        _ => format!("{} ({})", found.keywords(profile, NAME_WORDS), thousands(size as u64)),
    };
    let clusters = found.members.len();
    let Some((tree, linkage)) = tree else {
        let centre = |profile: &Profile| {
            Vec::from_iter(profile.centre.iter().map(|&(term, value)| (term, value.into())))
        };
        let centres =
            Csr::from_rows(found.matrix.width(), found.profiles.iter().take(MOST_LEAVES).map(centre));
        let tree = Tree::grow(&centres, Linkage::Average, &|| true).expect("it is not cancelled");
        let leaf = |cluster: usize| Leaf {
            name: format!(
                "{}: {}",
                cluster + 1,
                described(&found.members[cluster], found.size(cluster), &found.profiles[cluster])
            ),
            cluster: None,
        };
        let leaves = Vec::from_iter(tree.branches(tree.leaves()).into_iter().map(leaf));
        return Figure::new("How the clusters are related")
            .subtitle("Each row is a cluster, with its keywords and size. Those whose centres are alike join first.")
            .caption(if clusters > MOST_LEAVES { format!("The largest {MOST_LEAVES} of {clusters}") } else { String::new() })
            .panel(dendrogram(&tree, &leaves, Linkage::Average));
    };
    let is_whole = tree.leaves() <= MOST_LEAVES;
    let branches = if is_whole { tree.leaves() } else { clusters.clamp(USUAL_BRANCHES, MOST_LEAVES) };
    let members = members(&tree.cut(branches), branches);
    let leaf = |(rows, profile): (&Vec<u32>, Profile)| {
        let cluster = Some(found.cluster(rows[0])).filter(|_| branches >= clusters);
        let number = cluster.map(|cluster| format!("{}: ", cluster + 1)).unwrap_or_default();
        Leaf { name: number + &described(rows, rows.len(), &profile), cluster }
    };
    let leaves = Vec::from_iter(members.iter().zip(profiles(&found.matrix, &members, NAME_WORDS)).map(leaf));
    let row = if is_whole { "a document" } else { "a branch, with its keywords and size" };
    Figure::new(format!("The tree of {}", counted(tree.leaves(), "document")))
        .subtitle(format!(
            "Each row is {row}, after the number of its cluster. Those that are alike join first."
        ))
        .panel(dendrogram(tree, &leaves, linkage))
}

/// The last merges of a tree, which join `leaves`, in the order of [`Tree::branches`].
fn dendrogram(tree: &Tree, leaves: &[Leaf], linkage: Linkage) -> Panel {
    let drawn = tree.0.iter().zip(tree.leaves()..).skip(tree.leaves() - leaves.len());
    // Texts are all far apart, so the axis starts a little before the first merge and not at 0.
    let distances = || drawn.clone().map(|(merge, _)| merge.distance);
    let (least, most) = (distances().reduce(f64::min).unwrap_or(0.0), distances().fold(0.0, f64::max));
    let start = (least - 0.1 * if most > least { most - least } else { most }).max(0.0);
    let mut colours = HashMap::new();
    let mut ends: HashMap<usize, ((f64, f64), Option<usize>)> = HashMap::new();
    for (row, (node, leaf)) in tree.branches(leaves.len()).into_iter().zip(leaves).enumerate() {
        let next = COLOURS[colours.len() % COLOURS.len()];
        colours.entry(leaf.cluster).or_insert(if leaf.cluster.is_some() { next } else { Colour::Blue });
        ends.insert(node, ((start, row as f64), leaf.cluster));
    }
    let mut lines = Vec::new();
    for (merge, node) in drawn {
        let [(first, cluster), (second, other)] = merge.nodes.map(|node| ends[&node]);
        let (shared, x) = (cluster.filter(|_| cluster == other), merge.distance);
        let line = |points: [(f64, f64); 2], cluster| {
            Layer::line(points).colour(colours.get(&cluster).copied().unwrap_or(Colour::Grey))
        };
        lines.push(line([first, (x, first.1)], cluster));
        lines.push(line([second, (x, second.1)], other));
        lines.push(line([(x, first.1), (x, second.1)], shared));
        ends.insert(node, ((x, first.1.midpoint(second.1)), shared));
    }
    let distance = if linkage.is_euclidean() { "Distance (Euclidean)" } else { "Distance (1 − cosine)" };
    Panel::new(Axis::linear(distance).min(start), Axis::categories(leaves.iter().map(|leaf| &leaf.name)))
        .layers(lines)
}
