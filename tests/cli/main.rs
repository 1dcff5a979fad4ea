//! Tests of the real binary with real programs. They share one executable, which links faster.

mod building;
mod bundled;
mod class;
mod comparing;
mod daily;
mod descriptors;
mod docs;
mod explaining;
mod folders;
mod generating;
mod icpc;
mod languages;
mod library;
mod limits;
mod packages;
mod page;
mod referees;
mod resuming;
mod sandbox;
mod scoring;
mod stored_formats;
mod stressing;
mod world;
