//! The analyses, one module each. Adding one takes its module and a line in [`COMMANDS`].

pub mod annotate;
pub mod attribute;
pub mod bridges;
pub mod burstiness;
pub mod bursts;
pub mod calibrate;
pub mod classify;
pub mod cluster;
pub mod collocates;
pub mod describe;
pub mod discover;
pub mod distributions;
pub mod events;
pub mod extract;
pub mod freq;
pub mod homogeneity;
pub mod keywords;
pub mod kwic;
pub mod namesakes;
pub mod posterior;
pub mod search;
pub mod similarity;
pub mod stopwords;
pub mod threshold;
pub mod train;
pub mod vectors;
pub mod verify;

use crate::Command;

/// Every analysis, in the order that help lists them.
#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    Command::of::<burstiness::Burstiness>(),
    Command::of::<bursts::Bursts>(),
    Command::of::<distributions::Distributions>(),
    Command::of::<posterior::Posterior>(),
    Command::of::<keywords::Keywords>(),
    Command::of::<calibrate::Calibrate>(),
    Command::of::<threshold::Threshold>(),
    Command::of::<events::Events>(),
    Command::of::<describe::Describe>(),
    Command::of::<freq::Freq>(),
    Command::of::<kwic::Kwic>(),
    Command::of::<collocates::Collocates>(),
    Command::of::<homogeneity::Homogeneity>(),
    Command::of::<similarity::Similarity>(),
    Command::of::<vectors::Vectors>(),
    Command::of::<classify::Classify>(),
    Command::of::<stopwords::Stopwords>(),
    Command::of::<search::Search>(),
    Command::of::<cluster::Cluster>(),
    Command::on_files::<annotate::Annotate>(),
    Command::on_files::<train::Train>(),
    Command::of::<bridges::Bridges>(),
    Command::of::<discover::Discover>(),
    Command::of::<namesakes::Namesakes>(),
    Command::of::<attribute::Attribute>(),
    Command::of::<verify::Verify>(),
    Command::of::<extract::Extract>(),
];
